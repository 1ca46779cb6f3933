from pathlib import Path

import pytest

from tests.helpers import shell
from tests.terminal import at_terminal

HINT = "hint --dice 11531 --json"


@pytest.fixture(autouse=True)
def cache(monkeypatch):
    monkeypatch.setenv("YAK_CACHE", "cache")
    return Path("cache")


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[: len(d) // 2], lambda d: d[:999] + b"\x7f" + d[1000:]]
)
def test_a_damaged_table_is_built_again(yak, cache, damage):
    answer = yak(HINT)
    (table,) = cache.iterdir()
    whole = table.read_bytes()
    table.write_bytes(damage(whole))
    assert (yak(HINT), table.read_bytes()) == (answer, whole)


def test_tables_go_by_the_rules_that_matter(yak, cache):
    answer = yak(HINT)
    yak(f"{HINT} --set rounds=3 --set name=ours")
    (table,) = cache.iterdir()
    assert yak(f"{HINT} --set bonus.points=36") != answer
    (other,) = set(cache.iterdir()) - {table}
    other.replace(table)
    assert yak(HINT) == answer


def test_an_unwritable_cache_costs_only_time(yak, cache):
    cache.write_text("a file, where the folder should be")
    assert yak(HINT).json["moves"][0]["move"] == "roll --hold 1,1,1"


def test_a_cached_hint_needs_no_numpy(yak):
    yak(HINT)
    imports = shell(f"PYTHONPROFILEIMPORTTIME=1 yak {HINT}").err
    assert ("analysis.scorecard.turn" in imports, "numpy" in imports) == (True, False)


def test_a_long_build_shows_a_bar_that_goes_away():
    terminal = at_terminal("yak solve -r yatzy")
    assert b"Solving yatzy" in terminal.raw
    assert terminal.text.startswith("Best play of yatzy")
