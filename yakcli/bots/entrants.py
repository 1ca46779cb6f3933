"""An entrant is a bot as it is named on the command line."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from yakcli.analysis.coach import SoloPlay
from yakcli.bots.seated import SEAT_PREFIX
from yakcli.bots.strategies.registry import NAMES, strategy_named
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import check_names, distinct, printable, quoted


class Entrant(Struct, frozen=True, omit_defaults=True):
    """An entrant's `command` is a built-in's name, a Python file, or a program with arguments."""

    name: str
    kind: Literal["builtin", "python", "command"]
    command: tuple[str, ...]
    folder: str = ""  # Where it runs, from the tournament's directory.
    environment: dict[str, str] = {}
    digests: dict[str, str] = {}  # Of the files that its command named when it was entered.

    @property
    def built_in(self) -> str | None:
        """Return the name of the entrant's strategy, or None for a bot that is a process."""
        return self.command[0] if self.kind == "builtin" else None

    @property
    def solo(self) -> SoloPlay | None:
        """Return the way in which a batch can play this seat apart from the others, if any."""
        return strategy_named(self.built_in).solo if self.built_in else None

    def folder_in(self, directory: str | None) -> str | None:
        return os.path.join(directory or "", self.folder) if self.folder else directory

    def files_in(self, directory: str | None) -> dict[str, str]:
        """Return the words of its command that name files, each with its path."""
        paths = {word: os.path.join(self.folder_in(directory) or "", word) for word in self.command}
        if self.kind == "command":
            return {word: path for word, path in paths.items() if os.path.isfile(path)}
        return {} if self.built_in else paths


def read_entrants(specs: Sequence[str]) -> list[Entrant]:
    """Read the entrants. Missing names are made from the command, and numbered if they repeat."""
    given = [_split_name(spec) for spec in specs]
    chosen = [name for name, _ in given if name]
    check_names(chosen)
    entrants = [read_command(name, what) for name, what in given]
    unnamed = [each.name for each, (name, _) in zip(entrants, given, strict=True) if not name]
    numbered = iter(distinct(unnamed, taken=chosen))
    return [
        Entrant(name or next(numbered), each.kind, each.command)
        for each, (name, _) in zip(entrants, given, strict=True)
    ]


def _split_name(spec: str) -> tuple[str, str]:
    """Split off NAME=, unless the equals sign belongs to a path or a command's argument."""
    at = spec.find("=", 1)
    if at < 0 or os.path.isfile(spec):
        return "", spec
    name, what = spec[:at], spec[at + 1 :]
    first, *others = name.split() or [""]
    if others and (shutil.which(first) or os.path.isfile(first)):
        return "", spec
    # A program that is not here may be mistyped, quoted, or only on a cluster's workers.
    has_option = any(word.startswith("-") and word.strip("-") for word in others)
    is_bot = what.removeprefix(SEAT_PREFIX) in NAMES or os.path.isfile(what)
    is_path = os.sep in first or first.startswith(("'", '"'))
    if has_option and (is_path or not is_bot):
        return "", spec
    return name, what


def read_command(name: str, what: str, folder: str = "") -> Entrant:
    """Read a bot that runs in a folder. `name` is for errors, and the entrant gets its own."""
    if what in NAMES or what.startswith(SEAT_PREFIX):
        bot = what.removeprefix(SEAT_PREFIX)
        strategy_named(bot)
        return Entrant(bot, "builtin", (bot,))
    try:
        words = (what,) if os.path.isfile(os.path.join(folder, what)) else tuple(shlex.split(what))
    except ValueError as error:
        raise BadInput(f"cannot split the command {quoted(what)}: {error}") from None
    if not words or not words[0]:
        raise BadInput(f"no bot is given{f' for {quoted(name)}' * bool(name)}")
    if any("\ud800" <= letter <= "\udfff" for letter in what):
        raise BadInput(f"the command {quoted(what)} is not UTF-8 text")
    script = next((word for word in words[1:] if os.path.isfile(word)), words[0])
    stem = printable(Path(script).stem).strip()[: limits.NAME_LENGTH] or "bot"
    is_python = len(words) == 1 and words[0].endswith(".py")
    return Entrant(stem, "python" if is_python else "command", words)
