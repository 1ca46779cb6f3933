"""The command `yak practice`."""

from itertools import islice
from typing import Annotated

import typer
from typer import Option

from yakcli.analysis.families import evaluator_for
from yakcli.analysis.goals import Points
from yakcli.cli.dialogue import has_keys, obey_lines
from yakcli.cli.options import RulesName, SetOption, ruleset_of
from yakcli.cli.output import print_board, progress_bar, warn
from yakcli.cli.signals import ending_cleanly
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.moves import MoveRequest, parse_request
from yakcli.history import drills
from yakcli.history.index import GameFolder
from yakcli.history.store import history_path
from yakcli.tui.practice import Practice, PracticeScreen
from yakcli.views.report import print_paragraphs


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
        player = drills.usual_player(games, player)
        own = [each for each in drills.games_of(games, player) if each.summary.has_decisions]
        if own and seed is None and rules is None and not settings:
            ruleset = folder.load(own[-1]).ruleset
        else:
            ruleset = ruleset_of(rules, settings)
        if not ruleset.has_decisions:
            raise BadInput(f"{ruleset.rules.name} leaves nothing to decide, and so to practise")
        evaluator_for(ruleset, Points()).prepare(progress)
        notebook = drills.Notebook(path, player, ruleset)
        if seed is None:
            mistakes = drills.own_mistakes(folder, games, player, ruleset)
            due = drills.due_drills(ruleset, mistakes, notebook.record, count)
        else:
            due = list(islice(drills.seeded_drills(ruleset, limits.check_seed(seed)), count))
    if not due:
        raise BadInput(f"no decision of {ruleset.rules.name} was found that could go clearly wrong")
    session = Practice(due, notebook.note)
    code = _by_keys(session) if has_keys() else _by_lines(session)
    print(session.score)
    raise typer.Exit(code)


def _by_keys(session: Practice) -> int:
    from yakcli.tui.keyboard import run

    with ending_cleanly():
        run(PracticeScreen(session))
    return 0


def _by_lines(session: Practice) -> int:
    def ask() -> bool:
        if session.drill:
            print_board(session.drill.game, None, hand=True, suggest=False)
            print()
            print_paragraphs([session.question])
        return bool(session.drill)

    def answer(line: str) -> bool:
        assert session.drill
        request = parse_request(line)
        if request.verb == "hold" and not request.at:  # To hold dice is to throw the others.
            request = MoveRequest("roll", hold=" ".join(request.words))
        print_paragraphs([session.answer(session.drill.game.parse_move(request)[0])[1]])
        print()
        return ask()

    ask()
    return obey_lines(answer)
