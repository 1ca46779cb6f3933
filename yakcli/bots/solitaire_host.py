"""A host in which a FILE.py bot plays whole solitaire games, with no round trip for each move.

    python -m yakcli.bots.solitaire_host FILE.py NAME SEED FIRST_GAME END_GAME

The bot's process knows the seed, so this must never be used for a tournament.

The host writes a line of JSON for each event: a number for a choice, an `Outcome` for the end of a
game, or a `Failure`. The choices tell yak that the bot is alive, and where it was if it dies.
"""

import gc
import os
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from yakcli.bots import RULES_VARIABLE, host
from yakcli.bots.children import Deadline, describe_exit
from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import Launch
from yakcli.bots.process import BotConditions, BotProcess
from yakcli.bots.solitaire import Failure, Outcome, function_driver, play_alone
from yakcli.core.errors import SystemFailure
from yakcli.core.moves import Move
from yakcli.core.rng import nth_seed
from yakcli.engine.game import Game
from yakcli.games.families import ruleset_from

_SECONDS_FOR_HOST = 60
_SECONDS_TO_EXIT = 0.5
_SECONDS_BETWEEN_READS = 0.01  # Waking up for every choice would cost more than making it.
_PIPE_BYTES = 2**16
_decode_event = msgspec.json.Decoder(int | Outcome | Failure).decode


def hosted(entrant: Entrant, seed: int, numbers: range) -> Entrant:
    """Return the command that plays these games of a series with a FILE.py bot."""
    arguments = *entrant.command, entrant.name, *map(str, (seed, numbers.start, numbers.stop))
    command = sys.executable, "-P", "-m", __name__, *arguments
    return replace(entrant, kind="command", command=command)


def hosted_games(process: BotProcess, count: int) -> Iterator[Outcome | Failure]:
    """Start a `hosted` bot, and yield its games until the last one or a failure."""
    launch, choices = process.start(), []
    process.end_input()
    for event in _events(launch, process.conditions):
        if isinstance(event, int):
            choices.append(event)
        elif isinstance(event, Failure):
            yield replace(event, choices=choices)
            return
        else:
            yield event
            choices, count = [], count - 1
            if not count:
                return


def _events(launch: Launch, conditions: BotConditions) -> Iterator[int | Outcome | Failure]:
    """Yield the host's events, and a failure once it has ended or been silent for too long."""
    output = launch.output.fileno()
    has_started = Deadline(_SECONDS_FOR_HOST).wait(launch.is_readable)
    if not has_started or os.read(output, len(host.READY)) != host.READY:
        launch.end_after_failure()  # Only yak's code has run, so this is not the bot's failure.
        raise SystemFailure(
            f"a bot's Python did not start ({launch.error_summary or 'no message'})"
        )
    limit, partial_line = conditions.timeout + conditions.startup, b""
    while Deadline(limit).wait(launch.is_readable) and (data := os.read(output, _PIPE_BYTES)):
        *lines, partial_line = (partial_line + data).split(b"\n")
        events = list(map(_decode_event, lines))
        if any(isinstance(event, int) for event in events):
            limit = conditions.timeout
        yield from events
        time.sleep(_SECONDS_BETWEEN_READS)
    is_closed = launch.is_readable(0)
    status = launch.exit_status(Deadline(_SECONDS_TO_EXIT if is_closed else 0))
    if status is None:
        yield Failure("timeout", f"it gave no answer in {limit:g} s", [])
    else:
        yield Failure("crash", f"it {describe_exit(status)}", [])


def _serve(path: str, name: str, seed: int, numbers: range) -> None:
    ruleset = ruleset_from(Path(os.environ[RULES_VARIABLE]).read_bytes())
    output = os.dup(1)
    events = open(output, "wb")  # noqa: SIM115
    host.serve(path)  # With no positions to read, this only loads the bot.
    ask = function_driver(sys.modules["yak_bot"].choose)

    def drive(game: Game, moves: Sequence[Move]) -> int:
        choice = ask(game, moves)
        os.write(output, b"%d\n" % choice)
        return choice

    for number in numbers:
        played = play_alone(ruleset, name, nth_seed(seed, number), drive)
        events.write(msgspec.json.encode(played) + b"\n")
        events.flush()
        if isinstance(played, Failure):
            return


def _print_bots_frames(kind: type[BaseException], error: BaseException, _: object) -> None:
    """Print a traceback without the frames of yak's own that led to the bot's code."""
    frames = error.__traceback__
    own = os.path.dirname(__file__), "<frozen"
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename.startswith(own):
        frames = frames.tb_next
    traceback.print_exception(kind, error, frames)


if __name__ == "__main__":
    gc.freeze()  # Collections then skip all that has been imported.
    sys.excepthook = _print_bots_frames
    _serve(sys.argv[1], sys.argv[2], int(sys.argv[3]), range(*map(int, sys.argv[4:])))
