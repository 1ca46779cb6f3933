"""What each release answered, which every later version must answer too."""

import json
import re
from pathlib import Path

import pytest

from tests.contract.comparing import contains, csv_rows, json_values
from tests.contract.record_release import ENVIRONMENT
from tests.contract.stored_files import environment
from tests.helpers import ROOT
from yakcli.core.family import TotalRange
from yakcli.games.scorecard.ruleset import ScorecardRuleset

RECORDINGS = sorted(ROOT.glob("tests/fixtures/release-*/*.jsonl"))
# A sample of each release and both families. The other recordings are slow tests.
QUICK = {
    "release-1.0.0": {"zazz"},
    "release-1.1.0": {"yakzee", "history", "lessons", "library", "maxi-yatzy", "pad"},
    "release-1.2.0": {"own-dice", "screens", "imports", "whole-library"},
    "release-2.0.0": {"titles", "unclear-sheets", "corrected-sheets", "typed-library"},
}
CATALOGUES = ["rules --json", "rules --csv", "bot list --json", "bot list --csv"]


def parsed(text, asked):
    if "--csv" in asked:
        return csv_rows(text)
    return json_values(text) if "--json" in asked or asked.endswith((".json", ".jsonl")) else text


def agrees(new, old, asked):
    new, old = parsed(new, asked), parsed(old, asked)
    if asked in CATALOGUES:  # These may gain rulesets and bots.
        new, old = (new, old) if "--csv" in asked else (new[0], old[0])
        return all(any(contains(each, entry) for each in new) for entry in old)
    return contains(new, old)


def without_the_last_bots_figures(out):
    """A simulation of several bots repeated the last one's figures, as if they were the whole's."""
    if out.startswith("score,games,"):
        return re.sub(r"(?m)^(\w+),\w+", r"\1", out)
    figures = "mean", "standard_error", "turns", "sd", "median", "percentiles", "histogram"
    old = json.loads(out)
    del old["bot"]
    old["bots"][-1] |= {key: old.pop(key) for key in (*figures, "turns_histogram") if key in old}
    return json.dumps(old)


@pytest.fixture
def as_recorded():
    with environment(ENVIRONMENT):
        yield


def as_case(path):
    release = path.parent.name
    marks = () if path.stem in QUICK.get(release, ()) else pytest.mark.slow
    return pytest.param(path, id=f"{release}-{path.stem}", marks=marks)


@pytest.mark.parametrize("path", [as_case(path) for path in RECORDINGS])
def test_the_answers_of_a_release(yak, as_recorded, capsys, monkeypatch, request, path):
    if path.stem == "strategies":
        request.getfixturevalue("own_cache")
    if path.stem == "imports":  # Its sheet has totals that its rules cannot give, now an error.
        monkeypatch.setattr(ScorecardRuleset, "total_range", TotalRange(0, 1000, 100))
    for number, line in enumerate(
        map(json.loads, path.read_text(encoding="utf-8").splitlines()), 1
    ):
        if "write" in line:
            Path(line["write"]).write_text(line["text"], encoding="utf-8")
            continue
        if path.stem == "class-league" and number == 14:  # A reseeding now stores no seed.
            line["out"] = line["out"].replace("[3, ", "[1, ")
        if path.stem == "whole-library" and number == 3:  # The manual showed only `game`.
            line["out"] = line["out"].replace('"position": true, ', "")
        if path.stem == "balance" and number == 7:  # A lone seat's share is exact, with no error.
            lone_seat = '"figure":"seats","of":"1","value":0.0,"standard_error":'
            line["out"] = line["out"].replace(f"{lone_seat}0.001", f"{lone_seat}0.0")
        if path.stem == "measuring-bots" and number in (5, 6, 7):
            line["out"] = without_the_last_bots_figures(line["out"])
        if "python" in line:
            exec(line["python"], {})
            asked, out = "Python that prints --json", capsys.readouterr().out
        elif "file" in line:
            asked, out = line["file"], Path(line["file"]).read_text(encoding="utf-8")
        else:
            result = yak.attempt(line["command"], line["stdin"].encode())
            asked, out = line["command"], result.out
            assert result.code == line["code"], f"line {number}, {asked}: {result.err}"
        assert "out" not in line or agrees(out, line["out"], asked), f"line {number}, {asked}"


@pytest.mark.parametrize(
    ("release", "sessions"), [("1.0.0", 8), ("1.1.0", 17), ("1.2.0", 9), ("2.0.0", 9)]
)
def test_each_release_is_recorded(release, sessions):
    assert sum(path.parent.name == f"release-{release}" for path in RECORDINGS) == sessions


@pytest.mark.parametrize(
    ("form", "old", "new", "is_allowed"),
    [
        ("--json", '{"a": [{"b": 1}]}', '{"c": 2, "a": [{"b": 1, "d": 3}]}', True),
        ("--json", '{"a": 1, "b": 2}', '{"a": 1}', False),
        ("--json", '{"a": [1]}', '{"a": [1, 2]}', False),
        ("--json", '{"a": 1}', '{"a": true}', False),
        ("--json", '{"a": null}', '{"a": 1}', False),
        ("--json", '{"a": 0.5}', '{"a": 0.500001}', False),
        ("--json", '{"why": "So."}', '{"why": "Because."}', True),
        ("--json", '{"why": "So."}', '{"why": ""}', False),
        ("--json", '{"format": 1}', '{"format": 4}', True),
        ("--json", '{"format": 1}', '{"format": 2}', False),
        ("--json", '{"total": 1, "win": 0.5}', '{"total": 1}', True),
        ("--json", '{"a": 1, "win": 0.5}', '{"a": 1}', False),
        ("--csv", "a,b\n1,0.5\n", "a,b,c\n1,0.5000000000001,3\n", True),
        ("--csv", "a,b\n1,2\n", "c,a,b\n3,1,2\n", False),
        ("--csv", "a,b\n1,2\n", "a,b\n1,2\n3,4\n", False),
        ("--move", "pass\n", "pass \n", False),
    ],
)
def test_only_added_keys_and_last_columns_are_allowed(form, old, new, is_allowed):
    assert agrees(new, old, form) == is_allowed
