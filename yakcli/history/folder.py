"""The history is a folder of ordinary game files. A file's name has its date and its identity."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from itertools import takewhile

import msgspec

from yakcli.core import limits
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import pastable
from yakcli.engine import files
from yakcli.engine.document import decode_json, write_game
from yakcli.engine.game import BRANCH_NOTE, Edit, Game, Step
from yakcli.engine.log import entry

REMOVED = "removed"
_REOPENED = ".reopened"  # The ending of an empty file, beside a game that is being played again.
_DATE = "%Y-%m-%dT%H%M%S.%fZ"
_OPENING_TURNS = 6


def history_path() -> str | None:
    """Return the history's folder, or None if it is turned off."""
    chosen = os.environ.get("YAK_HISTORY")
    if chosen:
        return None if chosen.lower() == "off" else chosen
    from platformdirs import user_data_dir

    return os.path.join(user_data_dir("yakcli"), "history")


def require_history() -> "History":
    if (path := history_path()) is None:
        raise BadInput("there is no history, for YAK_HISTORY is off", "unset it, or name a folder")
    return History(path)


def identity(game: Game) -> str:
    """Return SETUP-OPENING, two digests that an amendment or a short undo leaves as they are.

    The setup alone would not do, since a seed can be played again.
    """

    def is_early(step: Step) -> bool:
        round_, _, turn = step.before.position.turn
        return not isinstance(step.move, Edit) and round_ == 1 and turn <= _OPENING_TURNS

    setup = game.opening.setup
    table = setup.ruleset.rules, setup.seed, setup.seats, setup.notes.get(BRANCH_NOTE)
    opening = [entry(step, step.chance) for step in takewhile(is_early, game.steps())]
    parts = (msgspec.json.encode(each, order="deterministic") for each in (table, opening))
    return "-".join(sha256(part).hexdigest()[:12] for part in parts)


def date_in(name: str) -> datetime | None:
    """Return the date of a file that a history has named."""
    if re.fullmatch(r"[-0-9]{10}T[0-9.]{13}Z-[-0-9a-f]{25}\.json", name):
        with suppress(ValueError):
            return datetime.fromisoformat(name[:25])
    return None


def _log_of(data: bytes) -> list[object]:
    with suppress(BadFile, KeyError, TypeError):
        return list(decode_json(data)["log"])
    return []


class History:
    def __init__(self, path: str) -> None:
        self.path, self.name = path, pastable(path)

    def keep(
        self, game: Game, date: datetime | None = None, only_if_kept: bool = False
    ) -> str | None:
        """Keep a finished game in place of any earlier version of it, whose date it takes.

        Return "kept", "replaced" or "unchanged", or None if it was left out.
        """
        if only_if_kept and not os.path.isdir(self.path):
            return None
        own, data = identity(game), write_game(game)
        with files.failing_to("write to the history", self.name), self._locked():
            earlier = self._versions(own)
            if only_if_kept and not earlier:
                return None
            date = (earlier and date_in(earlier[0])) or date or datetime.now(UTC)
            name = f"{date.astimezone(UTC):{_DATE}}-{own}.json"
            is_same = name in earlier and self._read(name) == data
            if not is_same:
                files.write(self._at(name), data)
            for old in earlier:
                self._unmark(old)
                if old != name:
                    os.unlink(self._at(old))
        return "unchanged" if is_same else "replaced" if earlier else "kept"

    def add(self, game: Game, date: datetime | None) -> str | None:
        """Keep a game from a file of any age. Return "outdated" if the kept one goes on from it.

        Any other version that it replaces is set aside, since that may be the newer.
        """
        log = _log_of(own := write_game(game))
        with files.failing_to("write to the history", self.name):
            for name in self._versions(identity(game)):
                if (data := self._read(name)) == own:
                    continue
                if len(kept := _log_of(data)) > len(log) and kept[: len(log)] == log:
                    return "outdated"
                os.makedirs(self._at(REMOVED), exist_ok=True)
                files.write(os.path.join(self._at(REMOVED), name), data)
        return self.keep(game, date)

    def reopen(self, game: Game) -> bool:
        """Note that a game is under way again, so that any way to finish it replaces it.

        Return whether it is kept.
        """
        with files.failing_to("write to the history", self.name):
            for name in (names := self._versions(identity(game))):
                files.write(self._at(name + _REOPENED), b"")
        return bool(names)

    def is_reopened(self, game: Game) -> bool:
        setup = identity(game).partition("-")[0]
        return any(setup in name and name.endswith(_REOPENED) for name in self._names())

    def remove(self, names: list[str]) -> str:
        """Move files to where they no longer count, and return that folder."""
        with files.failing_to("write to the history", self.name), self._locked():
            os.makedirs(self._at(REMOVED), exist_ok=True)
            for name in names:
                os.replace(self._at(name), os.path.join(self._at(REMOVED), name))
                self._unmark(name)
        return self._at(REMOVED)

    def _at(self, name: str) -> str:
        return os.path.join(self.path, name)

    def _names(self) -> list[str]:
        return os.listdir(self.path) if os.path.isdir(self.path) else []

    def _versions(self, own: str) -> list[str]:
        setup = own.partition("-")[0]
        names = {name for name in self._names() if setup in name}
        return sorted(
            name for name in names if date_in(name) and (own in name or name + _REOPENED in names)
        )

    def _read(self, name: str) -> bytes:
        with suppress(FileNotFoundError), open(self._at(name), "rb") as file:
            return file.read(limits.GAME_BYTES + 1)
        return b""  # Another yak has just replaced it.

    def _unmark(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._at(name + _REOPENED))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        os.makedirs(self.path, exist_ok=True)
        with open(self._at(".lock"), "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
