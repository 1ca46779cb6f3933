"""Any ruleset as command-line options, for commands that must work without its file."""

import re
from typing import Any

import msgspec

from yakcli.core.family import Rules
from yakcli.games.rules_file import load_preset, preset_names

_Table = dict[str, Any]


def rules_options(rules: Rules) -> list[str]:
    """Return the shortest `-r PRESET --set KEY=VALUE ...` that gives these rules, but for the name.

    Raises:
        ValueError: No bundled ruleset is of the rules' family.
    """
    wanted, candidates = _keys(rules), []
    for name in preset_names():
        preset = load_preset(name).rules
        if preset.family == rules.family:
            candidates.append((name, _settings(_keys(preset), wanted)))
    name, settings = min(candidates, key=lambda candidate: len(" --set ".join(candidate[1])))
    return ["-r", name, *(word for setting in settings for word in ("--set", setting))]


def _keys(rules: Rules) -> _Table:
    """Return the keys that affect play, as a rules file would give them."""
    keys = msgspec.json.decode(msgspec.json.encode(rules))
    return {
        key: value
        for key, value in keys.items()
        if value is not None and key not in ("name", "format")
    }


def _settings(base: _Table, wanted: _Table) -> list[str]:
    changes = _changes(base, wanted)
    # `order` is long, and is not needed if new tricks or dice come last, where a layer puts them.
    kept = [name for name in base["order"] if name in wanted["order"]]
    if wanted["order"][: len(kept)] == kept:
        changes.pop("order", None)
    return [_setting(key, value) for key, value in changes.items()]


def _changes(base: _Table, wanted: _Table) -> _Table:
    """Return the layer that turns `base` into `wanted`. In a layer, `false` removes a key."""
    changes: _Table = {key: False for key in base if key not in wanted}
    for key, value in wanted.items():
        if value != (old := base.get(key)):
            are_tables = isinstance(old, dict) and isinstance(value, dict)
            changes[key] = _changes(base[key], value) if are_tables else value
    return changes


def _setting(key: str, value: Any) -> str:
    """Write KEY=VALUE, with a dotted key in place of tables that have only one entry."""
    if isinstance(value, dict) and len(value) == 1:
        ((inner, inner_value),) = value.items()
        if _toml_key(inner) == inner:
            return _setting(f"{key}.{inner}", inner_value)
    return f"{key}={_toml_value(value)}"


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml_value(key)


def _toml_value(value: Any) -> str:
    """Write a value as TOML on one line. TOML reads JSON's strings, numbers and booleans."""
    if isinstance(value, dict):
        entries = (f"{_toml_key(key)}={_toml_value(item)}" for key, item in value.items())
        return "{" + ",".join(entries) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml_value, value)) + "]"
    return msgspec.json.encode(value).decode()
