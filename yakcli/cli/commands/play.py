"""The command `yak play`."""

from typing import Annotated

import typer
from typer import Option

from yakcli.analysis.goals import parse_goal, require_rivals
from yakcli.bots.seated import name_warnings
from yakcli.cli.dialogue import has_keys
from yakcli.cli.find_game import find_game
from yakcli.cli.keep import service_for
from yakcli.cli.notices import where_it_is
from yakcli.cli.options import (
    SOLO_PLAYER,
    File,
    Force,
    GoalOption,
    Players,
    Rounds,
    RulesName,
    Seed,
    SetOption,
    ruleset_of,
)
from yakcli.cli.output import print_board, warn
from yakcli.cli.playing import LinePlayer, play_by_keys
from yakcli.core.errors import BadInput
from yakcli.engine import store
from yakcli.engine.game import Edit, Game, by_people, new_game
from yakcli.service import set_up
from yakcli.tui.tutor import Tutor

_THRESHOLD = 1.0


def play(
    players: Players = None,
    pad: Annotated[bool, Option("--pad", help="Keep score for a table with real dice.")] = False,
    tutor: Annotated[bool, Option("--tutor", help="Ask before a costly move is played.")] = False,
    threshold: Annotated[
        float | None,
        Option(metavar="LOSS", help="The tutor's limit, in points or in percent of chance (1)."),
    ] = None,
    goal: GoalOption = None,
    rules: RulesName = None,
    settings: SetOption = None,
    seed: Seed = None,
    rounds: Rounds = None,
    force: Force = False,
    file: File = None,
) -> None:
    """Play or keep score on one screen, a key a move.

    It resumes the game in the file, or else starts one as yak new does; after a finished game,
    a rematch. It saves after every move, so you can quit, go on with single commands, and come
    back.

    Space throws, 1-5 hold and release a die, arrows choose a trick, h gives a hint, and Enter does
    what the screen says. On the pad, type a turn's points or dice, choose the box, and press Enter.
    u undoes, a amends, p changes the players, ? explains the keys and q quits.

    Without a terminal it reads a line at a time: a move, hint, undo, redo, amend or player. To the
    tutor, answer go, best or another move. A refused line is reported and sets the exit code.

    Examples:
        yak play
        yak play --pad Ann Bob Cy -r yahtzee
        yak play --tutor --goal win Ann bot:optimal
        printf 'roll\\nscore chance\\n' | yak play -f game.json
    """
    if threshold is not None and not threshold >= 0:
        raise BadInput("--threshold must be 0 or more")
    coach = Tutor(parse_goal(goal), _THRESHOLD if tutor and threshold is None else threshold)
    place = find_game(file, None)
    if isinstance(place, store.GamePipe):
        raise BadInput("yak play keeps its game in a file: name one with -f FILE")
    service = service_for(place)
    game = service.load() if place.exists() and not force else None
    backup, is_asked = None, players or rules or settings or (seed, rounds) != (None, None)
    if game is None or is_asked:
        opening = set_up(ruleset_of(rules, settings, rounds), players or [SOLO_PLAYER], seed)
    else:
        opening = new_game(game.ruleset, game.setup.seats) if game.over else game
    is_resumed = game is not None and not game.over and _is_same_game(game, opening, seed)
    pad = pad or bool(game and (is_resumed or not is_asked) and _was_on_the_pad(game))
    require_rivals(coach.goal, len(opening.names))
    if goal is not None or coach.threshold is not None:
        coach.evaluator(opening)  # This refuses a goal that the rules cannot have.
    if game is None or not is_resumed:
        game, backup = service.start(opening, force)
    news = where_it_is(place, backup)
    doubts = name_warnings(opening.setup.seats) if players and not is_resumed else []
    if has_keys():
        play_by_keys(place, file, news, coach, pad, doubts)
    else:
        for doubt in doubts:
            warn(doubt.text())
        print_board(game, file, news=news, suggest=False)
        raise typer.Exit(0 if game.over else LinePlayer(service, coach).play())


def _is_same_game(game: Game, asked: Game, seed: int | None) -> bool:
    """The command that started a game also resumes it."""
    first, theirs = game.opening.setup, asked.setup
    same_table = theirs.seats in (first.seats, game.setup.seats)
    return same_table and first.ruleset.rules == theirs.ruleset.rules and seed in (None, first.seed)


def _was_on_the_pad(game: Game) -> bool:
    """Go by the log, since an amendment can make a pad's entry of any turn."""
    moves = [step.move for step in by_people(game.steps()) if not isinstance(step.move, Edit)]
    return bool(moves) and moves[-1].is_from_pad
