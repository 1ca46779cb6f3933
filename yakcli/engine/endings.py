"""The endings of a game, which tell its versions apart.

An ending is a digest of a game's setup and log at a moment when the game was over. A game can
end several times, since a finished one can be amended, or undone and finished again. Its endings
in order are its whole ancestry, so one copy is newer than another exactly when its endings
continue the other's.

Amendments only add to the log, so the log itself holds the endings before them. An undo removes
entries, so a game file lists the endings that it had before the undo in a note.
"""

from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby
from typing import Protocol, TypeVar

import msgspec
from msgspec import Struct

from yakcli.engine.game import BRANCH_NOTE, ENDINGS_NOTE, Game
from yakcli.engine.log import entry, with_notes

Endings = tuple[str, ...]
_DIGITS = 16  # The length of a digest, in hexadecimal.


class _HasEndings(Protocol):
    @property
    def endings(self) -> Endings: ...


V = TypeVar("V", bound=_HasEndings)


class _Note(Struct, forbid_unknown_fields=True):
    """The value of the note. Version 1.1.0 copies notes into other games, so it names its setup."""

    setup: str = ""
    endings: Endings = ()


def encode_setup(game: Game) -> bytes:
    """Encode all that was fixed before the first move. Stored digests depend on these bytes."""
    setup = game.opening.setup
    fixed = setup.ruleset.rules, setup.seed, setup.seats, setup.notes.get(BRANCH_NOTE)
    return msgspec.json.encode(fixed, order="deterministic")


def endings_of(game: Game) -> Endings:
    """Return the game's endings, oldest first. A finished game's own ending is the last."""
    note, digest = _read_note(game), sha256(encode_setup(game))
    endings = list(note.endings) if note and note.setup == digest.hexdigest()[:_DIGITS] else []
    for step in game.steps():
        if step.before.over:
            endings.append(digest.hexdigest()[:_DIGITS])
        digest.update(msgspec.json.encode(entry(step, step.chance)))
    if game.over:
        endings.append(digest.hexdigest()[:_DIGITS])
    # An undo followed by a redo is not a new version.
    return tuple(ending for ending, _ in groupby(endings))


def continues(newer: Endings, older: Endings) -> bool:
    """Tell whether `newer` is the same version as `older`, or was made from it."""
    return newer[: len(older)] == older


def current_versions(versions: Sequence[V]) -> list[V]:
    """Leave out each version from which another one in the list was made."""
    outdated = {
        version.endings[:size] for version in versions for size in range(1, len(version.endings))
    }
    return [version for version in versions if version.endings not in outdated]


def distinct_games(versions: Sequence[V]) -> list[V]:
    """Return the current versions, with only the first of those that hold the same game."""
    first: dict[str, V] = {}
    for version in current_versions(versions):
        first.setdefault(version.endings[-1], version)
    return list(first.values())


def note_undone_endings(before: Game, after: Game) -> Game:
    """Return the game after an undo, with a note of any ending that the undo took back."""
    endings = endings_of(before)
    if continues(endings_of(after), endings) or _read_note(after) is None:
        return after
    note = {"setup": sha256(encode_setup(after)).hexdigest()[:_DIGITS], "endings": list(endings)}
    return with_notes(after, {**after.setup.notes, ENDINGS_NOTE: note})


def _read_note(game: Game) -> _Note | None:
    """Return the game's note, which may be empty, or None if the user has a key of that name."""
    try:
        return msgspec.convert(game.setup.notes.get(ENDINGS_NOTE, {}), _Note)
    except msgspec.ValidationError:
        return None
