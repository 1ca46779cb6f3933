"""The interactive commands: `play`, `replay` and `practice`."""

import os
import sys
from contextlib import suppress
from itertools import islice
from typing import Annotated

import typer
from rich.text import Text
from typer import Option

from yakcli.analysis.families import evaluator_for
from yakcli.analysis.goals import Points, parse_goal, require_rivals
from yakcli.bots.seated import name_warnings
from yakcli.cli.current_game import find_game, name_the_file, service_for, where_it_is
from yakcli.cli.interactive import LinePlayer, has_keys, obey_lines, play_by_keys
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
from yakcli.cli.output import print_board, progress_bar, warn
from yakcli.cli.process import ending_cleanly
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.moves import MoveRequest, parse_points
from yakcli.core.text import pastable, quoted
from yakcli.engine import store
from yakcli.engine.game import Edit, Game, by_people, new_game
from yakcli.engine.log import branch
from yakcli.engine.store import GameFile, GamePipe
from yakcli.games.grammar import parse_request
from yakcli.history import drills
from yakcli.history.index import GameFolder
from yakcli.history.store import history_path
from yakcli.lessons.tutor import Tutor
from yakcli.service import GameService, set_up
from yakcli.tui.practice import Practice, PracticeScreen
from yakcli.tui.replay import Replay, ReplayScreen
from yakcli.views.board import board
from yakcli.views.report import print_paragraphs
from yakcli.views.terminal import open_console, print_lines, render_options

# The command `yak play`.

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


# The command `yak replay`.

_LINES = "next [N], back [N], mistake, go N, start, end, play FILE or quit"


def replay(
    at: Annotated[
        int | None, Option(metavar="N", help="Start before this move of the log.")
    ] = None,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Only save that point in a new file, to play on.")
    ] = None,
    goal: GoalOption = None,
    file: File = None,
) -> None:
    """Step through a game, with each move's grade.

    Arrows step back and forth, m jumps to the next mistake and b to the last one, and p plays on
    from that point in a new file. The game itself never changes.

    Without a terminal it reads a line at a time: next [N], back [N], mistake, go N, start, end or
    play FILE. A game that is piped in leaves no lines to read, so then every move is printed, or
    just that of --at.

    Examples:
        yak replay
        yak history show 3 | yak replay --goal win
        yak replay --at 17 --out again.json
    """
    place = find_game(file, sys.stdin)
    name_the_file(place)
    game, tutor = place.load(), Tutor(parse_goal(goal))
    require_rivals(tutor.goal, len(game.names))
    frames = Replay(game, tutor)
    frames.go_to(1 if at is None else at)
    if out is not None:
        _save_and_say(frames.shown, out)
        return
    tutor.evaluator(game)
    if isinstance(place, GamePipe) and sys.stdout.isatty():
        _take_keys_from_the_terminal()
    if has_keys():
        _by_keys(frames, tutor)
        return
    _print(frames)
    if isinstance(place, GameFile):
        raise typer.Exit(obey_lines(lambda line: _obey(frames, line)))
    while at is None and not frames.is_at_end:
        _obey(frames, "next")


def _take_keys_from_the_terminal() -> None:
    with suppress(OSError):
        os.dup2(os.open("/dev/tty", os.O_RDONLY), sys.stdin.fileno())


def _by_keys(frames: Replay, tutor: Tutor) -> None:
    from yakcli.tui.keyboard import run

    screen = ReplayScreen(frames, _save)
    with ending_cleanly():
        run(screen)
    if screen.new_file:
        place = GameFile(screen.new_file, warn)
        play_by_keys(place, screen.new_file, f"The game is in {place.name}.", tutor, is_pad=False)


def _obey(frames: Replay, line: str) -> bool:
    verb, _, rest = line.partition(" ")
    number = parse_points(rest.strip() or "1") or None
    if verb == "play" and rest:
        _save_and_say(frames.shown, rest.strip())
        return True
    if verb in ("next", "n", "back", "b") and number is not None:
        frames.step(number if verb[0] == "n" else -number)
    elif verb == "go" and rest and number is not None:
        frames.go_to(number)
    elif line in ("start", "end"):
        frames.step(sys.maxsize if line == "end" else -sys.maxsize)
    elif line in ("mistake", "m"):
        frames.find_mistake(1)
    else:
        raise BadInput(f"{quoted(line)} means nothing in a replay", f"give {_LINES}")
    print()
    _print(frames)
    return True


def _print(frames: Replay) -> None:
    console = open_console()
    render = frames.render(render_options(console))
    print_lines(console, [*board(frames.drawn, render), Text(), *frames.commentary(render)])


def _save(game: Game, path: str) -> None:
    game.require_in_progress()
    if path in ("", "-") or os.path.lexists(path):
        raise BadInput(f"{quoted(path)} is not free", "name a new file to play on in")
    GameService(GameFile(path, warn), progress_bar).start(branch(game))


def _save_and_say(game: Game, path: str) -> None:
    _save(game, path)
    print(f"Saved. To play on: yak play -f {pastable(path)}")


# The command `yak practice`.


def practice(
    count: Annotated[int, Option(metavar="N", min=1, max=1000, help="How many drills.")] = 10,
    seed: Annotated[
        int | None, Option(metavar="N", help="Give everyone the same drills, whatever their past.")
    ] = None,
    player: Annotated[
        str | None,
        Option(metavar="PERSON", help="Whose mistakes. By default whoever has played the most."),
    ] = None,
    rules: RulesName = None,
    settings: SetOption = None,
) -> None:
    """Drill decisions in which a plausible move is clearly wrong.

    Your own mistakes from the history come first, and then positions from seeded games, all under
    the rules of your last game unless -r names others. A missed drill comes back at the end, and in
    later practices until you get it right.

    The keys are those of yak play. Without a terminal, it reads a move a line.

    Examples:
        yak practice
        yak practice --seed 7 --count 20 -r yahtzee
    """
    path = history_path()
    folder = GameFolder(path or "", warn)
    with progress_bar() as progress:
        games = folder.games(progress) if path else []
        player = drills.choose_player(games, player)
        own = [each for each in drills.games_of(games, player) if each.summary.has_decisions]
        if own and seed is None and rules is None and not settings:
            ruleset = folder.load(own[-1]).ruleset
        else:
            ruleset = ruleset_of(rules, settings)
        if not ruleset.has_decisions:
            raise BadInput(f"{ruleset.rules.name} leaves nothing to decide, and so to practise")
        evaluator_for(ruleset, Points()).prepare(progress)
        notebook = drills.PracticeLog(path, player, ruleset)
        if seed is None:
            mistakes = drills.own_mistakes(folder, drills.games_of(games, player), player, ruleset)
            due = list(islice(notebook.due_drills(mistakes), count))
        else:
            due = list(islice(drills.seeded_drills(ruleset, limits.check_seed(seed)), count))
    if not due:
        raise BadInput(f"no decision of {ruleset.rules.name} was found that could go clearly wrong")
    session = Practice(due, notebook.record)
    code = _practice_by_keys(session) if has_keys() else _practice_by_lines(session)
    print(session.score)
    raise typer.Exit(code)


def _practice_by_keys(session: Practice) -> int:
    from yakcli.tui.keyboard import run

    with ending_cleanly():
        run(PracticeScreen(session))
    return 0


def _practice_by_lines(session: Practice) -> int:
    def ask() -> bool:
        if session.drill:
            print_board(session.drill.game, None, hand=True, suggest=False)
            print()
            print_paragraphs([session.question])
        return bool(session.drill)

    def answer(line: str) -> bool:
        assert session.drill
        request = parse_request(line)
        if request.verb == "hold" and not request.has(
            "--at"
        ):  # To hold dice is to throw the others.
            request = MoveRequest("roll", options={"--hold": " ".join(request.words)})
        print_paragraphs([session.answer(session.drill.game.parse_move(request)[0])[1]])
        print()
        return ask()

    ask()
    return obey_lines(answer)
