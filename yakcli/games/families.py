"""The registered families of games, and building a ruleset from data."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec

from yakcli.core.errors import BadInput
from yakcli.core.family import Family, Ruleset
from yakcli.core.text import check_names, quoted, suggestion

# The families of games are found here by name, and imported on first use to keep moves quick.


def _scorecard() -> Family[Any, Any]:
    from yakcli.games.scorecard.ruleset import FAMILY

    return FAMILY


def _zazz() -> Family[Any, Any]:
    from yakcli.games.zazz.ruleset import FAMILY

    return FAMILY


FAMILIES: dict[str, Callable[[], Family[Any, Any]]] = {"scorecard": _scorecard, "zazz": _zazz}


# This module builds a checked ruleset from rules as data, with errors that name the key.

NEWEST_FORMAT = 2


def build_ruleset(data: dict[str, Any]) -> Ruleset:
    version = data.get("format")
    if isinstance(version, int) and version > NEWEST_FORMAT:
        raise BadInput(
            f"format: these rules are of format {version}", "upgrade yakcli to read them"
        )
    family = data.get("family")
    if family is None:
        raise BadInput('family is missing: give family = "scorecard" or "zazz", or use extends')
    if not isinstance(family, str) or family not in FAMILIES:
        raise BadInput(f"family: {quoted(str(family))}", suggestion(str(family), FAMILIES))
    record = FAMILIES[family]()
    try:
        rules = msgspec.convert(data, record.rules_type)
    except msgspec.ValidationError:
        from yakcli.games.validation_errors import explain_refusal

        raise explain_refusal(data, record.rules_type) from None
    try:
        check_names([rules.name])
    except BadInput as error:
        raise BadInput(f"name: {error.message}", error.hint) from None
    return record.build(rules)


@lru_cache(maxsize=8)
def ruleset_from(rules: bytes) -> Ruleset:
    """Build rules from JSON once, so that their many games share the coach's tables."""
    return build_ruleset(msgspec.json.decode(rules))
