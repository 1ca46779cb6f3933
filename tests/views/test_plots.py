"""A chart is the same whatever the user has told matplotlib."""

from pathlib import Path

import pytest

from tests.helpers import shell

SETTINGS = """\
text.usetex: True
axes.formatter.use_mathtext: True
figure.facecolor: black
savefig.facecolor: black
savefig.bbox: tight
text.color: white
font.family: No Such Font
backend: module://no_such_backend
no.such.key: 1
lines.linewidth: wide
"""
NOT_UTF_8 = b"# r\xe9glages\n"


@pytest.mark.slow
@pytest.mark.parametrize("command", ["solve -r zazz", "tournament report t"])
def test_the_settings_of_the_user_change_nothing(yak, command):
    yak("tournament run greedy random --games 4 --seed 1 --jobs 1 --out t")
    yak(f"{command} --plot plain.png")
    Path("matplotlibrc").write_text(SETTINGS)
    result = shell(
        f"MPLBACKEND=module://matplotlib_inline.backend_inline yak {command} --plot a.png"
    )
    assert (result.code, result.err) == (0, "")
    assert Path("a.png").read_bytes() == Path("plain.png").read_bytes()


@pytest.mark.slow
def test_settings_that_matplotlib_cannot_read():
    Path("settings").write_bytes(NOT_UTF_8)
    result = shell("MPLBACKEND=nonsense MATPLOTLIBRC=settings yak solve -r zazz --plot a.svg")
    assert (result.code, result.err) == (0, "")
    Path("matplotlibrc").write_bytes(NOT_UTF_8)
    result = shell("yak solve -r zazz --plot a.svg")
    assert result.code == 4
    assert result.err == "yak: cannot plot: ./matplotlibrc is not UTF-8.\nFix it, or move it\n"
