"""Every key that yak can store is in a frozen fixture, so a new key needs a new fixture."""

import json

import msgspec
from msgspec import inspect

from tests.contract.stored_files import read_json
from tests.helpers import ROOT
from yakcli.engine.document import Undone, _Saved
from yakcli.engine.endings import _Note
from yakcli.games.scorecard.rules import ScorecardRules
from yakcli.games.zazz.rules import ZazzRules
from yakcli.history.drills import _LogEntry
from yakcli.history.imported import ImportedGame
from yakcli.history.sheet_records import SheetRecord
from yakcli.tournament.records import GameRecord
from yakcli.tournament.settings import TournamentSettings
from yakcli.web.seating import Seating


def fixtures(pattern):
    return sorted(ROOT.glob(f"tests/fixtures/format-*/{pattern}"))


def games():
    return documents("games/*.json") + documents("[yz]*.json")


def rules_of(family):
    return [game["rules"] for game in games() if game["rules"]["family"] == family]


def results():
    paths = fixtures("*/results.jsonl")
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def documents(pattern):
    return list(map(read_json, fixtures(pattern)))


def key_uses(type_, values):
    """Yield each key within a type, as "Struct.key", and whether one of the values has it."""
    if isinstance(type_, inspect.StructType):
        tables = [value for value in values if isinstance(value, dict)]
        for field in type_.fields:
            key = field.encode_name
            given = [table[key] for table in tables if table.get(key) is not None]
            yield f"{type_.cls.__name__}.{key}", bool(given)
            yield from key_uses(field.type, given)
    elif isinstance(type_, inspect.UnionType):
        for member in type_.types:
            yield from key_uses(member, values)
    elif isinstance(type_, inspect.CollectionType):
        items = [item for value in values if isinstance(value, list) for item in value]
        yield from key_uses(type_.item_type, items)
    elif isinstance(type_, inspect.DictType):
        yield from key_uses(type_.value_type, [item for value in values for item in value.values()])


def unused_keys(stored):
    """Return the keys that are in no value. `stored` has a list of JSON values for each struct."""
    uses = [use for type_ in stored for use in key_uses(inspect.type_info(type_), stored[type_])]
    return {key for key, _ in uses} - {key for key, is_used in uses if is_used}


def test_the_fixtures_use_every_key():
    stored = {
        ScorecardRules: rules_of("scorecard"),
        ZazzRules: rules_of("zazz"),
        _Saved: games(),
        Undone: [game.get("undone_moves") for game in games()],
        _Note: [game.get("earlier_endings") for game in games()],
        ImportedGame: documents("history/imported-*.json"),
        SheetRecord: documents("history/sheets/*.json"),
        dict[str, _LogEntry]: documents("history/.practice"),
        TournamentSettings: documents("*/tournament.json"),
        GameRecord: results(),
        Seating: documents("tables/*.json"),
    }
    assert unused_keys(stored) == set()


def test_a_missing_key_is_found():
    class Inner(msgspec.Struct):
        old: int
        new: int = 0

    class Outer(msgspec.Struct):
        parts: dict[str, tuple[Inner, ...]] | None

    assert unused_keys({Outer: [{"parts": {"a": [{"old": 1}]}}]}) == {"Inner.new"}
