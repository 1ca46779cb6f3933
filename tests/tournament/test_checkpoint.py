import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from tests.bots.helpers import command, log_of
from tests.helpers import Yak
from tests.tournament.helpers import slow
from yakcli.tournament.log import DECODER

CHECKPOINT, LOG = Path("t/checkpoint"), Path("t/results.jsonl")
REPORT = "tournament report t --json --html page.html --sample 1"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Play one league for all the tests, with frequent checkpoints and a few forfeits."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("yakcli.tournament.log.CHECKPOINT_INTERVAL", 50)
        folder = tmp_path_factory.mktemp("league")
        with chdir(folder):
            bad = command("move = 'dance' if count == 70 else move")
            run = f"tournament run greedy random {bad} --games 42 --set throws=2"
            run += " --seed 1 --jobs 1 --out t --json"
            assert any(bot["forfeits"] for bot in Yak()(run).json["standings"])
        yield folder / "t"


@pytest.fixture
def league(played):
    shutil.copytree(played, "t")


def report(yak):
    return yak(REPORT).json, Path("page.html").read_text()


@pytest.mark.parametrize(
    "change",
    ["report t", *slow("drop t bad", "add t optimal --jobs 1", "resume t --games 90 --jobs 1")],
)
def test_a_checkpoint_changes_nothing_but_what_is_decoded(yak, league, monkeypatch, change):
    yak(f"tournament {change}")
    decoded = []

    class Counting:
        def decode_lines(self, data):
            decoded.append(data.count(b"\n"))
            return DECODER.decode_lines(data)

    monkeypatch.setattr("yakcli.tournament.log.DECODER", Counting())
    yak("tournament report t --json")
    assert sum(decoded) < 50
    quick = report(yak)
    CHECKPOINT.unlink()
    assert report(yak) == quick


@pytest.mark.slow
def test_a_checkpoint_hides_no_change_to_the_log(yak, league):
    whole = log_of("t")
    LOG.write_bytes(whole.replace(b'{"game":2,', b'{"game":3,'))
    yak.refuses("tournament report t", 4, "line 2")
    LOG.write_bytes(whole.replace(b'{"game":126,', b'{"game":127,'))
    yak.refuses("tournament report t", 4, "line 126")
    LOG.write_bytes(b"".join(whole.splitlines(True)[:30]))
    assert yak("tournament report t --json").json["games"] == 30
    yak("tournament resume t --jobs 1")
    assert log_of("t") == whole


@pytest.mark.slow
def test_a_damaged_checkpoint_is_ignored(yak, league):
    whole, stored = report(yak), CHECKPOINT.read_bytes()
    for damaged in b"", stored[:-9], stored[:200] + b"\xff" + stored[201:]:
        CHECKPOINT.write_bytes(damaged)
        assert report(yak) == whole
