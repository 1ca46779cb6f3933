"""Telling a ruleset from others of the same name."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import msgspec

from yakcli.core.family import Ruleset
from yakcli.engine.old_formats import rules_for_digests
from yakcli.games.rules_file import load_preset, preset_names

_MAX_NAMED_CHANGES = 3  # A variant with more changes than this is named by a digest.


def variant_of(ruleset: Ruleset[Any]) -> str:
    """Return what tells these rules from others of the same name.

    Examples: "" for a bundled ruleset, "rounds=2" for one with a few changes, else "#1f0c9a3e".
    """
    rules = dict(_flatten(msgspec.to_builtins(rules_for_digests(ruleset))))
    if _is_from_preset(ruleset):
        bundled = dict(_flatten(msgspec.to_builtins(load_preset(ruleset.rules.name).rules)))
        changed = [key for key in bundled | rules if bundled.get(key) != rules.get(key)]
        changes = [f"{key}={rules.get(key, 'false')}" for key in changed if key != "format"]
        if len(changes) <= _MAX_NAMED_CHANGES and "order" not in changed:
            return ", ".join(sorted(changes))
    return "#" + sha256(msgspec.json.encode(rules, order="sorted")).hexdigest()[:8]


def ruleset_label(rules: str, variant: str) -> str:
    """Name a ruleset for people, as in "yakzee (rounds=2)"."""
    return f"{rules} ({variant})" if variant else rules


def _is_from_preset(ruleset: Ruleset) -> bool:
    # Histories have people's own kniffel.toml from before it was bundled, which has no titles.
    is_own_kniffel = ruleset.rules.name == "kniffel" and ruleset.worded_rules == ruleset.rules
    return ruleset.rules.name in preset_names() and not is_own_kniffel


def _flatten(table: dict[str, Any], path: str = "") -> Iterator[tuple[str, str]]:
    """Yield each value of a nested table as text, with its dotted key."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{path}{key}.")
        elif isinstance(value, str):
            yield path + key, value
        else:
            yield path + key, msgspec.json.encode(value).decode()
