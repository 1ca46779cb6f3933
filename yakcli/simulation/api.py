"""Simulations: many solitaire games of some bots, all on the same dice. This imports NumPy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import combinations, count
from typing import Any, TypedDict, Unpack, overload

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from yakcli.bots import STARTUP, TIMEOUT, seated
from yakcli.bots.answers import BotError
from yakcli.bots.broken import refuse_broken
from yakcli.bots.entrants import Entrant, read_entrants
from yakcli.bots.process import BotConditions
from yakcli.bots.referee import Choose, Driver, function_driver
from yakcli.coach.base import coach_of, evaluator_for, grader_for
from yakcli.coach.losses import BotLosses, LossTotals, can_grade_quickly, grade_games
from yakcli.core import limits
from yakcli.core.arguments import (
    Path,
    as_float,
    as_int,
    as_int_within,
    as_path,
    as_seed,
    optional,
    warn,
)
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.moves import Moves
from yakcli.core.result import Result
from yakcli.core.rng import fresh_seed, nth_seed
from yakcli.core.text import distinct, printable, shell_joined
from yakcli.engine.bot_position import position_line
from yakcli.engine.game import Game
from yakcli.games.arguments import Rules, Settings, as_ruleset, as_settings, options_for_rules
from yakcli.games.families import ruleset_from
from yakcli.runner.chunks import Bot, Chunk, LocalBot, Played, seeded_chunk, split
from yakcli.runner.games import batch_strategy, play_games
from yakcli.runner.means import Numbers
from yakcli.simulation.measures import (
    BotMeasures,
    BotTally,
    Difference,
    PairTally,
    ScoreCount,
    TurnCount,
)
from yakcli.solver.goals import Points
from yakcli.system import jobs
from yakcli.system.jobs import limited_to
from yakcli.system.pools import Pool, local_pool
from yakcli.system.progress import Progress, WorkDone, as_progress

MAX_GAMES = 10**12
# The games in one chunk of work, when a simulator plays them and when the engine does.
_SIMULATOR_CHUNK, _ENGINE_CHUNK = 2**20, 200
# A bot's process starts again for each chunk, so its games are cut into a few large ones.
_PROCESS_CHUNKS, _MAX_PROCESS_CHUNK = 4, 5000
# Only so many games are graded where grading costs more than playing: those of one built-in bot,
# those of several, and those of a race, which are reviewed one by one.
_SAMPLE_ALONE, _SAMPLE_OF_BATCHES, _SAMPLE_OF_RACES = 500, 20_000, 500
_MAX_EXAMINED = 5000  # Of later games, only the loss is found, which is several times faster.
_STDERR_LINES, _STDERR_COLUMNS = 30, 300  # What is shown of a failed bot's standard error.


class Simulation(Result, frozen=True, kw_only=True, omit_defaults=True):
    """Many solitaire games. The fields from `bot` on are those of a lone bot, and else None."""

    rules: str
    seed: int
    games: int
    bots: tuple[BotMeasures, ...]
    differences: tuple[Difference, ...]  # Of each bot from each earlier one.
    expected: float | None  # Best play's mean total, if the means are adjusted.
    not_graded: str | None  # Why no move could be graded, as a clause.
    bot: str | None = None
    mean: float | None = None
    standard_error: float | None = None
    turns: float | None = None
    sd: float | None = None
    median: int | None = None
    percentiles: dict[int, int] | None = None
    histogram: tuple[ScoreCount, ...] | None = None
    turns_histogram: tuple[TurnCount, ...] | None = None  # Only for a race to a target.


class SoloSimulation(Simulation, frozen=True, kw_only=True):
    bot: str
    mean: float
    standard_error: float | None  # With no default, the JSON of a single game has it as null.
    turns: float
    sd: float
    median: int
    percentiles: dict[int, int]
    histogram: tuple[ScoreCount, ...]


class Trial(Struct, frozen=True):
    """The terms on which a simulation or a check has bots play."""

    ruleset: Ruleset
    rules_options: Sequence[str]  # The arguments that select it, such as ["-r", "yahtzee"].
    conditions: BotConditions
    games: int
    progress: Progress

    def hint_command(self, game: int, decision: object, position: Sequence[str]) -> str:
        return shell_joined(["yak", "hint", *self.rules_options, *position])


def as_trial(
    rules: Rules | None,
    settings: Settings,
    games: int,
    timeout: float,
    startup: float,
    progress: Progress | None,
) -> Trial:
    games = as_int_within("games", games, 1, MAX_GAMES)
    settings = as_settings(settings)
    encoded = msgspec.json.encode(as_ruleset(rules, settings).rules)
    conditions = BotConditions(encoded, as_float("timeout", timeout), as_float("startup", startup))
    ruleset = ruleset_from(encoded)  # The runner's copy, so that its tables are the ones prepared.
    options = options_for_rules(rules, settings)
    return Trial(ruleset, options, conditions, games, as_progress(progress))


class _Options(TypedDict, total=False):
    rules: Rules | None
    settings: Settings
    games: int
    seed: int | None
    timeout: float
    startup: float
    jobs: int | None
    progress: Progress | None


@overload
def simulate(bot: Path | Choose = ..., /, **options: Unpack[_Options]) -> SoloSimulation: ...
@overload
def simulate(*bots: Path | Choose, **options: Unpack[_Options]) -> Simulation: ...
def simulate(
    *bots: Path | Callable[[dict[str, Any]], object],
    rules: Rules | None = None,
    settings: Settings = (),
    games: int = 10_000,
    seed: int | None = None,
    timeout: float = TIMEOUT,
    startup: float = STARTUP,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play many solitaire games with each bot on the same dice, as `yak simulate` does.

    Args:
        *bots: Each is a built-in bot, a FILE.py or a command, with NAME= before it if you like, or
            a function `choose(position)`. By default "optimal". A function is called in this
            process, with no time limit, and an exception that it raises passes through.
        rules, settings, seed: As for `new_game`.
        games: How many games each bot plays.
        timeout, startup: As for `check_bot`.
        jobs, progress: As for `solve`. The result does not depend on `jobs`.

    Raises:
        BadInput: A bot cannot start or fails in a game, a number is out of range, or the rules are
            too large for a built-in bot.

    Example:
        run = simulate("greedy", lambda position: position["moves"][0]["move"], games=500, seed=1)
        print(run.bots[1].adjusted_mean, run.differences[0].adjusted)
    """
    wanted = "a name, a command, a path or a function"
    given = [bot if callable(bot) else as_path("each of bots", bot, wanted) for bot in bots]
    trial = as_trial(rules, settings, games, timeout, startup, progress)
    seed = fresh_seed() if seed is None else as_seed(seed)
    with limited_to(optional(as_int, "jobs", jobs)):
        result = _simulate(trial, given or ["optimal"], seed)
    if coach_of(trial.ruleset).cards_need_rivals:
        warn(
            "no card was played, because these games are solitaire and combat cards need a rival; "
            "yak balance plays them, and yak tournament run compares bots with them"
        )
    return result


def _read_bots(given: Sequence[str | Choose], seed: int) -> list[Bot]:
    """Read BOT strings and functions, and give each a name of its own."""
    entrants = read_entrants([bot for bot in given if isinstance(bot, str)])
    function_names = [_name_of(bot) for bot in given if not isinstance(bot, str)]
    names = distinct(function_names, taken=[entrant.name for entrant in entrants])
    return [
        entrants.pop(0) if isinstance(bot, str) else LocalBot(names.pop(0), _driver(bot, seed))
        for bot in given
    ]


def _driver(choose: Choose, seed: int) -> Driver:
    """Return a function's driver. An exception of its own passes through, with a note added."""
    ask = function_driver(choose)

    def drive(game: Game, moves: Moves) -> int:
        try:
            return ask(game, moves)
        except BotError:
            raise
        except Exception as error:
            number = next(n for n in count() if nth_seed(seed, n) == game.setup.seed)
            error.add_note(_where_failed(game, seed, number))
            raise

    return drive


def _name_of(function: Choose) -> str:
    name = str(getattr(function, "__name__", type(function).__name__))
    return printable(name).strip("<> ")[: limits.MAX_NAME_LENGTH] or "bot"


def _simulate(trial: Trial, given: Sequence[str | Choose], seed: int) -> Simulation:
    """Play the games. The chunks and their order are fixed, so --jobs makes no difference."""
    bots, is_race = _read_bots(given, seed), coach_of(trial.ruleset).is_race
    refuse_broken([bot for bot in bots if isinstance(bot, Entrant)], trial.conditions)
    seated.prepare(trial.ruleset, filter(None, (bot.built_in for bot in bots)), trial.progress)
    grading = _Grading(trial, bots)
    tallies = [BotTally(bot.name) for bot in bots]
    pairs = {
        (later, earlier): PairTally(bots[later].name, bots[earlier].name, is_race)
        for earlier, later in combinations(range(len(bots)), 2)
    }
    for chunks in _play(trial, bots, given, seed, grading.sample):
        results = [(played, grading.losses(played)) for played in chunks]
        for tally, (played, losses) in zip(tallies, results, strict=True):
            tally.add(played, losses)
        for (later, earlier), pair in pairs.items():
            pair.add(results[later], results[earlier])
    measures = [
        each.measures(is_race, grading.expected, grading.details(each.name)) for each in tallies
    ]
    result = Simulation(
        rules=trial.ruleset.rules.name,
        seed=seed,
        games=trial.games,
        bots=tuple(measures),
        differences=tuple(pair.difference() for pair in pairs.values()),
        expected=grading.expected,
        not_graded=grading.obstacle,
    )
    if len(bots) > 1:
        return result
    own = {key: value for key, value in asdict(measures[0]).items() if hasattr(result, key)}
    own["bot"] = bots[0].name
    return SoloSimulation(**asdict(result) | own)


class _Grading:
    """The grading of each bot's first `sample` games."""

    def __init__(self, trial: Trial, bots: Sequence[Bot]) -> None:
        self._trial, ruleset, progress = trial, trial.ruleset, trial.progress
        self.sample = 0
        self.obstacle: str | None = None
        self.expected: float | None = None
        self._totals: dict[str, LossTotals] = {}
        if not ruleset.has_decisions:
            self.obstacle = f"{ruleset.rules.name} leaves a bot nothing to decide"
            return
        if not can_grade_quickly(ruleset):
            self.obstacle = f"{ruleset.rules.name} is not solved; see yak solve"
            return
        if grader := grader_for(ruleset):
            evaluator_for(ruleset, Points()).prepare(progress)
            self.expected = grader.expected
        if len(bots) == 1 and bots[0].built_in:
            self.sample = _SAMPLE_ALONE if grader else 0
            return
        self._totals = {bot.name: LossTotals(bot.name, ruleset, progress) for bot in bots}
        if not grader:
            self.sample = _SAMPLE_OF_RACES
        elif all(batch_strategy(bot, ruleset) for bot in bots):
            self.sample = _SAMPLE_OF_BATCHES
        else:
            self.sample = trial.games

    def losses(self, played: Played) -> Numbers:
        """Grade the games of a chunk that are in the sample, and return each one's loss."""
        (bot,), plays, ruleset = played.chunk.bots, played.plays_of(0), self._trial.ruleset
        losses = []
        if (totals := self._totals.get(bot.name)) and plays and totals.games < _MAX_EXAMINED:
            losses = totals.add(plays[: _MAX_EXAMINED - totals.games])
        rest = grade_games(ruleset, plays[len(losses) :], with_mistakes=False)
        losses += [each.loss for each in rest]
        return np.array(losses)

    def details(self, name: str) -> BotLosses | None:
        return self._totals[name].result(self._trial.hint_command) if self._totals else None


def _chunk_size(games: int, stepped: Sequence[Bot]) -> int:
    """Choose the size from the games, and from the bots that play move by move."""
    if any(isinstance(bot, Entrant) and not bot.built_in for bot in stepped):
        return min(max(_ENGINE_CHUNK, -(-games // _PROCESS_CHUNKS)), _MAX_PROCESS_CHUNK)
    return _ENGINE_CHUNK if stepped else _SIMULATOR_CHUNK


def _play(
    trial: Trial, bots: Sequence[Bot], given: Sequence[str | Choose], seed: int, sample: int
) -> Iterator[list[Played]]:
    """Yield every bot's games of each chunk, with the choices of the first `sample`."""
    stepped = [bot for bot in bots if not batch_strategy(bot, trial.ruleset)]
    # A batch has threads of its own, and a function cannot leave this process.
    pooled = [bot for bot in stepped if isinstance(bot, Entrant)]
    size, conditions = _chunk_size(trial.games, stepped), trial.conditions
    done = WorkDone(trial.progress, "Playing", trial.games * len(bots))

    def chunks(of: Sequence[Bot]) -> Iterator[Chunk]:
        for numbers in split(range(trial.games), size):
            options = {"recorded": max(0, sample - numbers.start), "stops_at_forfeit": True}
            yield from (seeded_chunk(conditions, [bot], seed, numbers, **options) for bot in of)

    # One chunk is not worth starting a process.
    with (
        local_pool(jobs.count() if len(pooled) > 1 or trial.games > size else 1) as pool,
        closing(play_games(chunks(pooled), pool, done)) as from_pool,
    ):
        from_here = play_games(chunks([bot for bot in bots if bot not in pooled]), Pool(), done)
        for _ in range(0, trial.games, size):
            yield [
                _finished(next(from_pool if bot in pooled else from_here), typed, trial, seed)
                for bot, typed in zip(bots, given, strict=True)
            ]


def _finished(played: Played, given: str | Choose, trial: Trial, seed: int) -> Played:
    """Return a bot's games, or raise BadInput if it failed in one."""
    if not played.forfeits:
        return played
    ((index, (forfeit,)),) = played.forfeits.items()
    lines = [_where_failed(played.replay(index), seed, played.chunk.numbers[index])]
    if isinstance(given, str):
        again = f"yak simulate {shell_joined(['--bot', given, *trial.rules_options])}"
        again += f" --games {trial.games} --seed {seed}"
        if forfeit.cause == "timeout":
            again += f" --timeout {trial.conditions.timeout:g}"
            again += f" --startup {trial.conditions.startup:g}"
        lines += ["", f"To repeat it: {again}"]
    if (stderr := played.stderr.get(0, b"").decode(errors="replace")).strip():
        ending = stderr.splitlines()[-_STDERR_LINES:]
        lines += ["", "Its stderr ends:", *(line[:_STDERR_COLUMNS] for line in ending)]
    # The position is long, so the error comes last, to stay on screen.
    lines += ["", f"{forfeit.player} failed ({forfeit.cause}): {forfeit.detail}"]
    raise BadInput("\n".join(lines))


def _where_failed(game: Game, seed: int, number: int) -> str:
    sent = position_line(game, game.position.legal_moves()).decode().strip()
    where = f"the bot {game.names[0]} failed in game {number + 1} of seed {seed}"
    return f"{where}. It was last sent:\n{sent}"
