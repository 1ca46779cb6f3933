"""A host in which a FILE.py bot plays whole solitaire games, with no round trip for each move.

    python -m yakcli.bots.solitaire_host FILE.py NAME SEED FIRST_GAME END_GAME

The bot's process knows the seed, so this must never be used for a tournament.

The host writes a line for each game: each choice as it is made, and then the JSON of an `Outcome`
or a `Failure`. The choices tell yak that the bot is alive, and where it was if it dies.
"""

import os
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from yakcli.bots import RULES_VARIABLE, host
from yakcli.bots.children import Deadline, describe_exit
from yakcli.bots.entrants import Entrant
from yakcli.bots.process import BotProcess
from yakcli.bots.solitaire import Failure, Outcome, player_class
from yakcli.core.errors import SystemFailure
from yakcli.core.rng import nth_seed
from yakcli.games.families import ruleset_from

_SECONDS_FOR_HOST = 60
_SECONDS_TO_EXIT = 0.5
_SECONDS_BETWEEN_READS = 0.01  # Waking up for every choice would cost more than making it.
_PIPE_BYTES = 2**16
_decode_game = msgspec.json.Decoder(Outcome | Failure).decode


def hosted(entrant: Entrant, seed: int, numbers: range) -> Entrant:
    """Return the command that plays these games of a series with a FILE.py bot."""
    arguments = *entrant.command, entrant.name, *map(str, (seed, numbers.start, numbers.stop))
    command = sys.executable, "-P", "-m", __name__, *arguments
    return replace(entrant, kind="command", command=command)


def hosted_games(process: BotProcess) -> Iterator[Outcome | Failure]:
    """Start a `hosted` bot, and yield its games as they end.

    The last is a failure, once the host has ended or has been silent for too long.
    """
    launch, conditions = process.start(), process.conditions
    process.end_input()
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
        games = [_decode_game(line[line.index(b"{") :]) for line in lines]
        if partial_line[:1].isdigit() or any(game.choices for game in games):
            limit = conditions.timeout  # The first answer has come.
        yield from games
        time.sleep(_SECONDS_BETWEEN_READS)
    choices = list(map(int, partial_line.partition(b"{")[0].split()))
    is_closed = launch.is_readable(0)
    status = launch.exit_status(Deadline(_SECONDS_TO_EXIT if is_closed else 0))
    if status is None:
        yield Failure("timeout", f"it gave no answer in {limit:g} s", choices)
    else:
        yield Failure("crash", f"it {describe_exit(status)}", choices)


def _serve(path: str, name: str, seed: int, numbers: range) -> None:
    ruleset = ruleset_from(Path(os.environ[RULES_VARIABLE]).read_bytes())
    make_player, output = player_class(ruleset), os.dup(1)
    events = open(output, "wb")  # noqa: SIM115
    host.serve(path)  # With no positions to read, this only loads the bot.
    choose = sys.modules["yak_bot"].choose
    player = make_player(ruleset, name, choose, lambda choice: os.write(output, b"%d " % choice))
    for number in numbers:
        played = player.play(nth_seed(seed, number))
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
    sys.excepthook = _print_bots_frames
    _serve(sys.argv[1], sys.argv[2], int(sys.argv[3]), range(*map(int, sys.argv[4:])))
