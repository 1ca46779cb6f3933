"""A roster is a TOML file of entrants: each one's name, command, folder and environment."""

import os
import shlex
import tomllib
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from yakcli.bots import RULES_VARIABLE
from yakcli.bots.entrants import Entrant, read_command
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import check_names, encoding_of, pastable, printable, quoted, suggestion

_EXAMPLE = 'Give each bot a table [[bots]], with name = "ann" and command = "ann.py"'


class _Entry(Struct):
    name: str
    command: str | list[str]
    folder: str = ""
    environment: dict[str, str | int] = {}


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
        except (BadInput, msgspec.ValidationError) as error:
            which = f"entry {number}" + (f", {quoted(name)}" if isinstance(name, str) else "")
            faults.append(f"{pastable(path)}, {which}: {printable(str(error).replace('$.', ''))}")
    if faults:
        raise BadInput("\n".join(faults))
    return entrants


def _entries(path: str) -> list[Any]:
    try:
        with open(path, "rb") as file:
            data = file.read(limits.RULES_BYTES + 1)
        if len(data) > limits.RULES_BYTES:
            raise ValueError("it is over the limit of 1 MiB")
        document = tomllib.loads(data.decode(encoding_of(data)))
    except (OSError, ValueError, RecursionError) as error:
        why = error.strerror if isinstance(error, OSError) else printable(str(error))
        raise BadInput(f"cannot read the roster {pastable(path)}: {why}") from None
    if unknown := document.keys() - {"bots", "bot"}:
        raise BadInput(f"{pastable(path)}: a roster has no key {quoted(min(unknown))}", _EXAMPLE)
    entries: list[Any] = []
    for listed in document.values():
        if isinstance(listed, dict):  # As in [bots.ann].
            listed = [
                {"name": name, **e} if isinstance(e, dict) else e for name, e in listed.items()
            ]
        entries += listed if isinstance(listed, list) else [listed]
    if not entries:
        raise BadInput(f"{pastable(path)} lists no bots", _EXAMPLE)
    return entries


def _entrant(table: Any, beside: str) -> Entrant:
    if not isinstance(table, dict):
        raise BadInput("it should be a table", _EXAMPLE)
    for key in sorted(table.keys() - set(_Entry.__struct_fields__)):
        raise BadInput(f"there is no key {quoted(key)}", suggestion(key, _Entry.__struct_fields__))
    entry = msgspec.convert(table, _Entry)
    environment = {name: str(value) for name, value in entry.environment.items()}
    if "\0" in "".join((entry.folder, *entry.command, *environment, *environment.values())):
        raise BadInput("it holds a null character")
    for name in environment:
        if not name or "=" in name or name == RULES_VARIABLE:
            raise BadInput(f"its environment cannot set {quoted(name)}")
    folder = os.path.normpath(os.path.join(beside, os.path.expanduser(entry.folder)))
    if not os.path.isdir(folder):
        raise BadInput(f"there is no folder {pastable(folder)}")
    command = entry.command if isinstance(entry.command, str) else shlex.join(entry.command)
    entrant = replace(read_command(entry.name, command, folder), name=entry.name)
    return entrant if entrant.built_in else replace(entrant, folder=folder, environment=environment)
