"""A checkpoint is the tally of the first part of a long log, which then need not be read again.

It is only a cache. It counts while those bytes of the log, the settings and yak's version are just
as they were, and anything else is passed over in silence.
"""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from yakcli import __version__
from yakcli.engine import files
from yakcli.tournament.results_log import Place, ResultsLog
from yakcli.tournament.settings import TournamentSettings, write_settings
from yakcli.tournament.tally import Counts, Tally

GAMES_APART = 20_000


class _Saved(Struct):
    place: Place
    counts: Counts


def _seal(data: bytes, settings: TournamentSettings) -> bytes:
    return zlib.crc32(__version__.encode() + write_settings(settings) + data).to_bytes(4)


class Checkpoint:
    def __init__(self, path: Path, log: ResultsLog) -> None:
        self._path, self._log = path, log
        self._games = 0  # Of the one that was last restored or kept.

    def restore(self, tally: Tally) -> Place:
        """Bring a new tally as far as the checkpoint, and return where its log goes on."""
        place, self._games = Place(), 0
        with suppress(OSError):
            stored = self._path.read_bytes()
            if stored[:4] == _seal(stored[4:], tally.settings):
                saved = msgspec.msgpack.decode(stored[4:], type=_Saved)
                if self._log.begins_as(saved.place):
                    tally.restore(saved.counts)
                    place, self._games = saved.place, tally.logged
        return place

    def keep_if_due(self, tally: Tally) -> None:
        """Take a tally of the whole log, as it is now."""
        if tally.logged - self._games >= GAMES_APART and (counts := tally.counts()):
            data, self._games = msgspec.msgpack.encode(_Saved(self._log.end, counts)), tally.logged
            with suppress(OSError):
                files.write(str(self._path), _seal(data, tally.settings) + data)
