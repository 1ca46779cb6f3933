"""From rules as data to a checked ruleset, with errors that name the key."""

from typing import Any

import msgspec

from yakcli.core.errors import BadInput
from yakcli.core.protocol import Ruleset
from yakcli.core.text import check_names, quoted, suggestion
from yakcli.games import FAMILIES, family_module

FORMAT = 1


def build_ruleset(data: dict[str, Any]) -> Ruleset:
    version = data.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(
            f"format: these rules are of format {version}", "upgrade yakcli to read them"
        )
    family = data.get("family")
    if family is None:
        raise BadInput('family is missing: give family = "scorecard" or "zazz", or use extends')
    if family not in FAMILIES:
        raise BadInput(f"family: {quoted(str(family))}", suggestion(str(family), FAMILIES))
    module = family_module(__package__, family)
    try:
        rules = msgspec.convert(data, module.Rules)
    except msgspec.ValidationError:
        from yakcli.games.validation_errors import explain_refusal

        raise explain_refusal(data, module.Rules) from None
    try:
        check_names([rules.name])
    except BadInput as error:
        raise BadInput(f"name: {error.message}", error.hint) from None
    ruleset: Ruleset = module.build(rules)
    return ruleset


def check_order(order: tuple[str, ...], names: list[str], table: str) -> tuple[str, ...]:
    """Rules keep their own order, since tools such as `jq -S` shuffle the keys of a table."""
    for name in order:
        if name not in names:
            raise BadInput(f"order: {quoted(name)} is not in {table}", suggestion(name, names))
    if len(set(order)) < len(order):
        raise BadInput(f"order: name each of the {table} at most once")
    return (*order, *(name for name in names if name not in order))
