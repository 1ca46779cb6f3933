"""Running a solitaire host, and reading its games. See solitaire_host.py."""

from collections.abc import Iterator
from contextlib import suppress
from mmap import mmap

import msgspec

from yakcli.bots import solitaire_host
from yakcli.bots.launch import SECONDS_FOR_HOST
from yakcli.bots.process import SECONDS_TO_EXIT, BotProcess, where_stuck
from yakcli.bots.referee import Forfeit
from yakcli.bots.solitaire_host import NOTES_BYTES, HostedGame
from yakcli.system.children import Deadline
from yakcli.system.shared_memory import accept_memory

_SECONDS_BETWEEN_READS = 0.05
_decode_game = msgspec.json.Decoder(HostedGame).decode


def hosted_games(process: BotProcess, seeds: list[int]) -> Iterator[HostedGame]:
    """Start a FILE.py bot in the host, and yield its games as they end.

    If the host ends or is silent for too long, the last is a forfeit.
    """
    launch, conditions = process.start(solitaire_host.__name__), process.conditions
    with accept_memory(launch.await_host(), NOTES_BYTES) as notes:
        request = msgspec.json.encode([process.entrant.name, seeds])
        with suppress(BrokenPipeError):  # How the host ended is reported below.
            launch.program.send(request, Deadline(SECONDS_FOR_HOST))
        process.end_input()
        limit, partial_line, noted = conditions.timeout + conditions.startup, b"", b""
        games_left = len(seeds)

        def has_news_within(seconds: float) -> bool:
            return launch.program.is_readable(seconds) or _read(notes) != noted

        while is_in_time := Deadline(limit).wait(has_news_within):
            games = []
            if (data := launch.program.receive(Deadline(0))) is not None:
                if not data:
                    break
                *lines, partial_line = (partial_line + data).split(b"\n")
                games = list(map(_decode_game, lines))
            if (noted := _read(notes)) or any(game.choices for game in games):
                limit = conditions.timeout  # The first answer has come.
            yield from games
            if not (games_left := games_left - len(games)):
                return
            # Pause unless the host exits, since waking for every game would slow the bot.
            # A hang is seen that much later, so the pause is only a small part of the timeout.
            launch.exit_status(Deadline(min(_SECONDS_BETWEEN_READS, conditions.timeout / 20)))
        choices = list(map(int, _read(notes).split()))
    status = launch.exit_status(Deadline(SECONDS_TO_EXIT if is_in_time else 0))
    if status is None:
        cause, detail = "timeout", f"it gave no answer in {limit:g} s{where_stuck(launch)}"
    else:
        cause, detail = "crash", process.explain_exit(launch, status)
    yield HostedGame(choices, [Forfeit(process.entrant.name, cause, detail)])


def _read(notes: mmap) -> bytes:
    return notes[: notes.find(b"\0")]
