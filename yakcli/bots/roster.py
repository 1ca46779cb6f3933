"""A roster is a TOML file of entrants: each one's name, command, folder and environment."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from yakcli.bots import RULES_VARIABLE
from yakcli.bots.entrants import Entrant, read_command
from yakcli.core.errors import BadInput
from yakcli.core.text import check_names, pastable, quoted, suggestion
from yakcli.games.rules_file import read_toml

_EXAMPLE = 'Give each bot a table [[bots]], with name = "ann" and command = "ann.py"'


_KEYS: dict[str, tuple[Any, str]] = {  # Each with its type, and the words for that.
    "name": (str, "text"),
    "command": (str | list[str], "text, or a list of words"),
    "folder": (str, "text"),
    "environment": (dict[str, str | int], 'a table of texts, as in { DEBUG = "true" }'),
}


def read_roster(path: str) -> list[Entrant]:
    """Read every entry, and name all the faulty ones at once. Their folders are absolute."""
    entrants: list[Entrant] = []
    faults = []
    for number, entry in enumerate(_entries(path), 1):
        name = entry.get("name") if isinstance(entry, dict) else None
        try:
            entrant = _entrant(entry, os.path.dirname(os.path.abspath(path)))
            check_names([*(each.name for each in entrants), entrant.name])
            entrants.append(entrant)
        except BadInput as error:
            which = f"entry {number}" + (f", {quoted(name)}" if isinstance(name, str) else "")
            faults.append(f"{pastable(path)}, {which}: {error}")
    if faults:
        raise BadInput("\n".join(faults))
    return entrants


def _entries(path: str) -> list[Any]:
    try:
        document = read_toml(Path(path))[0]
    except BadInput as error:
        raise BadInput(f"the roster {pastable(path)}: {error.message}", error.hint) from None
    if unknown := document.keys() - {"bots", "bot"}:
        raise BadInput(f"{pastable(path)}: a roster has no key {quoted(min(unknown))}", _EXAMPLE)
    entries: list[Any] = []
    for listed in document.values():
        # Tables may also go by name, as in [bots.ann].
        if isinstance(listed, dict) and all(isinstance(e, dict) for e in listed.values()):
            listed = [{"name": name, **entry} for name, entry in listed.items()]
        entries += listed if isinstance(listed, list) else [listed]
    if not entries:
        raise BadInput(f"{pastable(path)} lists no bots", _EXAMPLE)
    return entries


def _entrant(table: Any, beside: str) -> Entrant:
    if not isinstance(table, dict):
        raise BadInput("it should be a table", _EXAMPLE)
    for key, value in table.items():
        if key not in _KEYS:
            raise BadInput(f"there is no key {quoted(key)}", suggestion(key, _KEYS))
        try:
            msgspec.convert(value, _KEYS[key][0])
        except msgspec.ValidationError:
            raise BadInput(f"{key} must be {_KEYS[key][1]}") from None
    if missing := {"name", "command"} - table.keys():
        raise BadInput(f"it has no {min(missing)}")
    command, folder = table["command"], table.get("folder", "")
    command = command if isinstance(command, str) else shlex.join(command)
    environment = {name: str(value) for name, value in table.get("environment", {}).items()}
    if "\0" in "".join((folder, command, *environment, *environment.values())):
        raise BadInput("it holds a null character")
    if re.match(r"\s*(cd\s|\w+=\S*\s)", command):
        raise BadInput("its command is not run by a shell", "use the keys folder and environment")
    for name in environment:
        if not name or "=" in name or name == RULES_VARIABLE:
            raise BadInput(f"its environment cannot set {quoted(name)}")
    folder = os.path.normpath(os.path.join(beside, os.path.expanduser(folder)))
    if not os.path.isdir(folder):
        raise BadInput(f"there is no folder {pastable(folder)}")
    entrant = replace(read_command(table["name"], command, folder), name=table["name"])
    return entrant if entrant.built_in else replace(entrant, folder=folder, environment=environment)
