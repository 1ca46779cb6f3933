"""Playing a chunk's games in the engine, with a process for each bot that needs one."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from weakref import WeakSet

from yakcli.bots.broken import MAX_STARTED_AT_ONCE
from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import end_run, folder_here
from yakcli.bots.process import BotProcess, process_driver
from yakcli.bots.referee import Driver, forfeiting_driver, play_refereed, scripted_driver
from yakcli.bots.seated import built_in_driver
from yakcli.bots.solitaire import hosted_games
from yakcli.core.errors import SystemFailure
from yakcli.core.family import Seat
from yakcli.core.moves import Move
from yakcli.core.text import shell_quoted
from yakcli.engine.game import new_game
from yakcli.runner.chunks import LocalBot, Played
from yakcli.runner.details import Recorder
from yakcli.system.progress import Progress, WorkDone

MAX_TIMEOUTS = 3  # In games in a row, after which a bot forfeits the rest of its chunk.
WholeTurns = Mapping[int, Sequence[Move]]  # By seat, for those of a game that a batch has played.

_cancelled_runs: set[str] = set()
_processes: WeakSet[BotProcess] = WeakSet()
# By run and bot name: the bot's files that existed when this process first played it.
_bot_files: dict[tuple[str, str], list[str]] = {}


def cancel_run(run: str) -> None:
    """Drop a run's chunks and end its bots, on a cluster's worker that outlives the run."""
    _cancelled_runs.add(run)
    for bot in list(_processes):
        if bot.run == run:
            bot.kill()
    end_run(run)


def play_in_engine(
    run: str, played: Played, known: Mapping[int, WholeTurns], progress: Progress
) -> None:
    """Fill in the games of `played` whose indexes are in `known`."""
    done, (bot, *rivals) = WorkDone(progress, "Playing", len(known)), played.chunk.bots
    try:
        if not rivals and isinstance(bot, Entrant) and bot.kind == "python":
            _play_in_host(run, bot, played, done)
        else:
            _ChunkPlayer(run, played).play_all(known, done)
    finally:
        if run in _cancelled_runs:  # This chunk may have started a bot since then.
            end_run(run)


def _play_in_host(run: str, bot: Entrant, played: Played, done: WorkDone) -> None:
    """Let a FILE.py play solitaire in its own process, up to its first forfeit."""
    with BotProcess(bot, played.chunk.conditions, run, keeps_end=True) as process:
        for index, game in enumerate(hosted_games(process, played.seeds.tolist())):
            played.totals[0][index], played.turns[index] = game.total, game.turns
            played.choices[0][index] = game.choices
            if game.forfeits:
                played.forfeits[index] = game.forfeits
                process.stop()
                break
            done.advance(1)
    played.stderr[0] = bytes(process.stderr)


class _ChunkPlayer:
    """The player of a chunk's games, one by one, with the processes of its bots."""

    def __init__(self, run: str, played: Played) -> None:
        self._run, self._played, self._chunk = run, played, played.chunk
        self._ruleset = ruleset = played.chunk.ruleset
        self._timeouts = Counter[int]()  # In a row, by bot.
        self._recorder = Recorder(self._chunk.playtest(ruleset)) if self._chunk.playtest else None

    def play_all(self, known: Mapping[int, WholeTurns], done: WorkDone) -> None:
        chunk, seatings = self._chunk, self._chunk.seatings.tolist()
        rotations = [0] * len(seatings) if chunk.rotations is None else chunk.rotations.tolist()
        at_once = MAX_STARTED_AT_ONCE // len(seatings[0])
        for first in range(0, max(rotations) + 1, at_once):
            group = [i for i in sorted(known) if first <= rotations[i] < first + at_once]
            seats = sorted({(rotations[i], bot) for i in group for bot in seatings[i]})
            with self._started(seats) as drivers:
                for i in group:
                    has_stopped = chunk.stops_at_forfeit and self._played.forfeits
                    if has_stopped or self._run in _cancelled_runs:
                        break
                    own = [drivers[rotations[i], bot] for bot in seatings[i]]
                    self._play(i, seatings[i], own, known[i])
                    done.advance(1)
        if self._recorder:
            self._played.details = self._recorder.details()

    @contextmanager
    def _started(self, seats: Sequence[tuple[int, int]]) -> Iterator[dict[tuple[int, int], Driver]]:
        """Yield a driver for each rotation and bot."""
        chunk, drivers, processes = self._chunk, {}, []
        with ExitStack() as running:
            for rotation, number in seats:
                bot = chunk.bots[number]
                if isinstance(bot, LocalBot):
                    drivers[rotation, number] = bot.driver
                elif bot.built_in:
                    drivers[rotation, number] = built_in_driver(bot.built_in, number)
                else:
                    process = BotProcess(bot, chunk.conditions, self._run, chunk.stops_at_forfeit)
                    drivers[rotation, number] = process_driver(running.enter_context(process))
                    processes.append((number, process))
                    _processes.add(process)
                    files = bot.files_in(folder_here(chunk.conditions.directory))
                    _bot_files.setdefault((self._run, bot.name), list(files.values()))
            for _, process in processes:
                running.callback(process.end_input)  # Runs before any wait, so bots exit together.
                if self._ruleset.has_decisions:
                    process.warm_up()
            yield drivers
        stderr = self._played.stderr
        for number, process in processes:
            if process.stderr:
                stderr[number] = stderr.get(number, b"") + process.stderr

    def _play(
        self, index: int, seating: list[int], drivers: list[Driver], known: WholeTurns
    ) -> None:
        played, bots = self._played, [self._chunk.bots[number] for number in seating]
        for seat, number in enumerate(seating):
            if self._timeouts[number] >= MAX_TIMEOUTS:
                drivers[seat] = forfeiting_driver(MAX_TIMEOUTS)
        seats = [Seat(bot.name) for bot in bots]
        opening = new_game(self._ruleset, seats, int(played.seeds[index]))
        # The last bot must still finish, or of two that always crash, one would win each game.
        stops_early = any(bot.built_in for bot in bots)
        on_move = self._recorder.next_game() if self._recorder else None
        own_bots = self._recorder.playtest.own_bots if self._recorder else {}
        names = [bot.built_in or "" for bot in bots]
        choosers = {seat: own_bots[name] for seat, name in enumerate(names) if name in own_bots}
        game, own, forfeits = play_refereed(
            opening, drivers, known, stops_early, on_move, choosers, keeps_log=False
        )
        choices = [played.choices[s][index] if s in known else own[s] for s in range(len(bots))]
        if forfeits and len(forfeits) == len(bots) - 1 and (known or not stops_early):
            # Only the choices that came before the game was decided are kept.
            game, choices, _ = play_refereed(opening, list(map(scripted_driver, choices)))
        for seat, total in enumerate(game.position.totals):
            played.totals[seat][index], played.choices[seat][index] = total, choices[seat]
        if len(bots) == 1:
            played.turns[index] = game.position.solitaire_turns
        if forfeits:
            played.forfeits[index] = forfeits
        causes = {forfeit.player: forfeit.cause for forfeit in forfeits}
        for number, bot, own_choices in zip(seating, bots, own, strict=True):
            if cause := causes.get(bot.name):
                self._check_files(bot.name)
            if cause == "timeout":
                self._timeouts[number] += 1
            elif cause or own_choices:  # A game that ended before its first decision says nothing.
                self._timeouts[number] = 0

    def _check_files(self, name: str) -> None:
        """Raise SystemFailure if a bot's script was removed, which must not be a forfeit."""
        for path in _bot_files.get((self._run, name), ()):
            if not os.path.isfile(path):
                raise SystemFailure(
                    f"the bot {name} could not go on: {shell_quoted(path)} was removed"
                )
