"""A host in which a FILE.py bot plays whole solitaire games, with no round trip for each move.

    python -m yakcli.bots.solitaire_host FILE.py

The bot's process knows the seeds, so this must never be used for a tournament.

The host reads the bot's name and the seeds, and writes a `HostedGame` as a line of JSON for each.
It also notes that game's choices in shared memory, which costs no system call. Those notes tell yak
that the bot is still answering, and where it was if it hangs or dies.
"""

import gc
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from mmap import mmap
from pathlib import Path

import msgspec

from yakcli.bots import host
from yakcli.bots.launch import SECONDS_FOR_HOST, platform
from yakcli.bots.process import SECONDS_TO_EXIT, BotProcess, where_stuck
from yakcli.bots.referee import Forfeit, function_driver, play_refereed
from yakcli.core.family import Seat
from yakcli.engine.game import new_game
from yakcli.games import RULES_VARIABLE
from yakcli.games.families import ruleset_from
from yakcli.system.children import Deadline

_SECONDS_BETWEEN_READS = 0.01  # Waking up for every game would take time from the bot.
_PIPE_BYTES = 2**16
_NOTES_BYTES = 2**26  # For millions of choices. Only what is written takes any room.


class HostedGame(msgspec.Struct):
    choices: list[int]
    forfeits: list[Forfeit]
    total: int = 0
    turns: int = 0


_decode_game = msgspec.json.Decoder(HostedGame).decode


def hosted_games(process: BotProcess, seeds: list[int]) -> Iterator[HostedGame]:
    """Start a FILE.py bot in this host, and yield its games as they end.

    If the host ends or is silent for too long, the last is a forfeit.
    """
    launch, conditions = process.start(__name__), process.conditions
    with platform.accept_memory(launch.await_host(), _NOTES_BYTES) as notes:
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
            if launch.program.is_readable(0):
                if not (data := launch.program.read(_PIPE_BYTES)):
                    break
                *lines, partial_line = (partial_line + data).split(b"\n")
                games = list(map(_decode_game, lines))
            if (noted := _read(notes)) or any(game.choices for game in games):
                limit = conditions.timeout  # The first answer has come.
            yield from games
            if not (games_left := games_left - len(games)):
                return
            time.sleep(_SECONDS_BETWEEN_READS)
        choices = list(map(int, _read(notes).split()))
    status = launch.exit_status(Deadline(SECONDS_TO_EXIT if is_in_time else 0))
    if status is None:
        cause, detail = "timeout", f"it gave no answer in {limit:g} s{where_stuck(launch)}"
    else:
        cause, detail = "crash", process.explain_exit(launch, status)
    yield HostedGame(choices, [Forfeit(process.entrant.name, cause, detail)])


def _read(notes: mmap) -> bytes:
    return notes[: notes.find(b"\0")]


def _serve(path: str) -> None:
    ruleset = ruleset_from(Path(os.environ[RULES_VARIABLE]).read_bytes())
    requests, output = host.take_pipes()
    with platform.offer_memory(_NOTES_BYTES) as (notes, address):
        os.write(output.fileno(), address + host.READY)
    name, seeds = msgspec.json.decode(requests.read())
    driver = function_driver(
        host.load_bot(path).choose, lambda choice: notes.write(b"%d " % choice)
    )
    for seed in seeds:
        opening = new_game(ruleset, [Seat(name)], seed)
        game, (choices,), forfeits = play_refereed(opening, [driver], keeps_log=False)
        notes[: notes.tell()] = bytes(notes.tell())
        notes.seek(0)
        end = game.position
        played = HostedGame(choices, forfeits, end.totals[0], end.solitaire_turns)
        output.write(msgspec.json.encode(played) + b"\n")
        output.flush()
        if forfeits:
            return


if __name__ == "__main__":
    gc.set_threshold(100_000)  # As in yak itself, since games make almost no cyclic garbage.
    _serve(sys.argv[1])
