from pathlib import Path

import pytest

from tests.bots.helpers import command, log_of
from yakcli.tournament.log import DECODER

CHECKPOINT, LOG = Path("t/checkpoint"), Path("t/results.jsonl")
REPORT = "tournament report t --json --html page.html --sample 1"


@pytest.fixture
def league(yak, monkeypatch):
    monkeypatch.setattr("yakcli.tournament.log.CHECKPOINT_INTERVAL", 50)
    bad = command("move = 'dance' if count == 70 else move")
    yak(f"tournament run greedy random {bad} --games 42 --seed 1 --jobs 1 --out t")


def report(yak):
    return yak(REPORT).json, Path("page.html").read_text()


@pytest.mark.parametrize(
    "change", ["report t", "add t optimal", "drop t bad", "resume t --games 90"]
)
def test_a_checkpoint_changes_nothing_but_what_is_decoded(yak, league, monkeypatch, change):
    yak(f"tournament {change}" + " --jobs 1" * change.startswith(("add", "resume")))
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


def test_a_damaged_checkpoint_is_passed_over(yak, league):
    whole, stored = report(yak), CHECKPOINT.read_bytes()
    for damaged in b"", stored[:-9], stored[:200] + b"\xff" + stored[201:]:
        CHECKPOINT.write_bytes(damaged)
        assert report(yak) == whole
