"""The registry of the families of games, and building a ruleset from rules as data."""

from functools import lru_cache
from importlib import import_module
from typing import Any, Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.moves import Verb
from yakcli.core.text import check_names, listed
from yakcli.games import scorecard, zazz

NEWEST_FORMAT: Final = 4


class Family(Struct, frozen=True):
    """A family's verbs, and its classes as MODULE:NAME, so that a command imports only its own."""

    verbs: tuple[Verb, ...]
    ruleset: str
    coach: str = "yakcli.coach.base:Coach"
    strategist: str = "yakcli.strategies.base:Strategist"
    playtest: str = "yakcli.balancing.playtest:Playtest"
    view: str = "yakcli.report.board:FamilyView"
    board: str = "yakcli.tui.board:Board"
    page: str = "yakcli.web.board:PageBoard"


FAMILIES = {
    "scorecard": Family(
        scorecard.VERBS,
        ruleset="yakcli.games.scorecard.ruleset:ScorecardRuleset",
        coach="yakcli.coach.scorecard.coach:ScorecardCoach",
        strategist="yakcli.strategies.scorecard.strategist:ScorecardStrategist",
        playtest="yakcli.balancing.scorecard:ScorecardPlaytest",
        view="yakcli.report.scorecard:ScorecardView",
        board="yakcli.tui.scorecard:ScorecardBoard",
        page="yakcli.web.scorecard:ScorecardPage",
    ),
    "zazz": Family(
        zazz.VERBS,
        ruleset="yakcli.games.zazz.ruleset:ZazzRuleset",
        coach="yakcli.coach.zazz.coach:ZazzCoach",
        strategist="yakcli.strategies.zazz:ZazzStrategist",
        playtest="yakcli.balancing.zazz:ZazzPlaytest",
        view="yakcli.report.zazz:ZazzView",
        board="yakcli.tui.zazz:ZazzBoard",
        page="yakcli.web.zazz:ZazzPage",
    ),
}


def import_class(path: str) -> Any:
    """Import a class that is given as MODULE:NAME."""
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)


def ruleset_class(family: str) -> type[Ruleset]:
    found: type[Ruleset] = import_class(FAMILIES[family].ruleset)
    return found


def build_ruleset(data: dict[str, Any]) -> Ruleset:
    """Validate rules and build their ruleset. An error names the key that is wrong."""
    version = data.get("format")
    if isinstance(version, int) and version > NEWEST_FORMAT:
        raise BadInput(
            f"format: these rules are of format {version}", "upgrade yakcli to read them"
        )
    family = data.get("family")
    if not isinstance(family, str) or family not in FAMILIES:
        raise BadInput(f"family must be {listed(map(repr, FAMILIES), 'or')}", "or use extends")
    ruleset_type = ruleset_class(family)
    try:
        rules = msgspec.convert(data, ruleset_type.rules_type)
    except msgspec.ValidationError:
        from yakcli.games.validation_errors import explain_invalid

        raise explain_invalid(data, ruleset_type.rules_type) from None
    check_names([rules.name])
    return ruleset_type(replace(rules, format=NEWEST_FORMAT))


@lru_cache(maxsize=8)
def ruleset_from(rules: bytes) -> Ruleset:
    """Build a ruleset from JSON. It is cached, so games of the same rules share solved tables."""
    return build_ruleset(msgspec.json.decode(rules))
