"""What charts show, which is the same whatever the user has told matplotlib."""

from pathlib import Path

import pytest

from tests.helpers import shell
from yakcli.views.plots import moving_means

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


def test_a_trend_line_is_a_centred_mean():
    assert moving_means([3, 9, 0, 6], 3) == [6, 4, 5, 3]
    assert moving_means([3, 9], 1) == [3, 9]


@pytest.mark.parametrize(("rules", "has_length"), [("zazz", True), ("crag", False)])
def test_balance_draws_the_length_only_if_it_varies(yak, rules, has_length):
    yak(f"balance -r {rules} --games 40 --seed 1 --jobs 1 --plot a.svg")
    chart = Path("a.svg").read_text()
    assert ("Length (turns)" in chart, "an equal share" in chart) == (has_length, True)
