"""Interactive play, by keys at a terminal or line by line."""

import os
import sys
from collections.abc import Callable, Sequence
from io import BufferedIOBase
from typing import cast

from yakcli.analysis.ranking import GradedMove
from yakcli.cli.current_game import say_if_kept, service_for
from yakcli.cli.output import complain, print_board, progress_bar, warn
from yakcli.cli.process import ending_cleanly
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.moves import InputWarning, MoveRequest
from yakcli.engine.game import Game
from yakcli.engine.store import GameFile
from yakcli.games.grammar import EDIT_VERBS, NotAMove, parse_request
from yakcli.lessons.tutor import Tutor
from yakcli.service import Change, GameService
from yakcli.tables.lines import TOO_LONG, TOO_LONG_MESSAGE, read_lines
from yakcli.views.report import print_paragraphs

# Play, replay and practice go by keys at a terminal, and otherwise line by line.


def has_keys() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def obey_lines(obey: Callable[[str], bool]) -> int:
    """Pass on each line until `obey` says to stop. Return the exit code of the last refusal."""
    code = 0
    lines = read_lines(cast(BufferedIOBase, sys.stdin.buffer), sys.stdout.flush)
    sys.stdout.flush()
    for number, line in enumerate(map(str.strip, lines), 1):
        try:
            if line == TOO_LONG:
                raise BadInput(TOO_LONG_MESSAGE)
            if line in ("q", "quit") or (line and not line.startswith("#") and not obey(line)):
                break
        except (BadInput, IllegalMove) as error:
            complain(f"line {number}: {error}")
            code = error.exit_code
    return code


# A game in a file is played here until the player stops, by keys or by lines.

_LINES = "A line can also be hint, undo, redo, amend or player. For the pad, type: score sixes 18"


def play_by_keys(
    place: GameFile,
    file: str | None,
    news: str,
    tutor: Tutor,
    is_pad: bool,
    doubts: Sequence[InputWarning] = (),
) -> None:
    from yakcli.tui.keyboard import run
    from yakcli.tui.session import BackgroundChances, Session

    warnings: list[str] = []  # The screen would wipe them at once.
    service, chances = service_for(place, warnings.append), BackgroundChances()
    game = service.load()
    session = Session(service, game, "" if game.last else news, chances, tutor, is_pad)
    session.warn(doubts)
    while not session.is_done:
        with ending_cleanly():
            run(session, chances.take_news)
        print_board(session.game, file, news=news, suggest=not session.wants_review)
        say_if_kept(session.news)
        for warning in dict.fromkeys(warnings):
            warn(warning)
        for shown in session.warnings:
            warn(shown.text(file))
        warnings.clear()
        session.warnings.clear()
        if session.wants_review and _review_and_ask_to_go_on(session.game):
            session.is_done = session.wants_review = False


def _review_and_ask_to_go_on(game: Game) -> bool:
    """The review is printed off the game's screen, since it may need scrolling."""
    from yakcli.analysis.review import review_game
    from yakcli.views.review import review_text
    from yakcli.views.text import print_blocks

    with progress_bar() as progress:
        players = review_game(game, progress)
    print()
    print_blocks(review_text(players, most=5))
    print("\nPress Enter to go back to the game, or q and Enter to quit. ", end="", flush=True)
    answer = sys.stdin.buffer.readline()
    return bool(answer) and answer.strip().lower() not in (b"q", b"quit")


class LinePlayer:
    def __init__(self, service: GameService, tutor: Tutor) -> None:
        self._service, self._tutor = service, tutor
        self._doubt: tuple[Game, MoveRequest, GradedMove] | None = None  # A move held back.

    def play(self) -> int:
        return obey_lines(self._obey)

    def _obey(self, line: str) -> bool:
        change = self._answer(line) if line in ("go", "best", "again", "hint") else self._move(line)
        if change:
            self._doubt = None
            print()
            print_board(change.after, None, None if change.undone else change.before, suggest=False)
            for warning in change.warnings:
                warn(warning.text())
            say_if_kept(change.news)
        return not (change and change.after.over)

    def _move(self, line: str) -> Change | None:
        try:
            request, game = parse_request(line), self._service.load()
        except NotAMove as error:
            raise BadInput(error.brief, _LINES) from None
        if request.verb in EDIT_VERBS:
            return self._service.play(request)
        move, _ = game.parse_move(request)
        if not (graded := self._tutor.objection(game, move)):
            return self._service.play(request)
        self._doubt = game, request, graded
        _say(
            f"Tutor: {move.text} {self._tutor.cost(graded)}, and is not played yet. Type another "
            "move to think again, best to see the best move, or go to go on."
        )
        return None

    def _answer(self, word: str) -> Change | None:
        if word == "hint":
            _say(self._tutor.hint(self._service.load(), minds_the_win=True)[1])
            return None
        if not self._doubt or self._doubt[0] is not self._service.load():
            raise IllegalMove("no move is waiting for the tutor")
        game, request, graded = self._doubt
        if word == "best":
            _say(self._tutor.best(game, graded))
        elif word == "again":
            self._doubt = None
        return self._service.play(request) if word == "go" else None


def _say(words: str) -> None:
    print()
    print_paragraphs([words])
