"""The keys of a turn, with yak's dice or with real ones."""

import re
from contextlib import suppress

from msgspec.structs import replace
from rich.text import Text

from yakcli.core.errors import BadInput, IllegalMove, YakError
from yakcli.core.moves import NO_CHANCE, PASS, Chance, Move, MoveRequest, Pass, Roll, parse_points
from yakcli.engine.game import Game
from yakcli.lessons.tutor import Tutor
from yakcli.tui.screen import ARROWS, Keys, edited, key_line, neighbour, typing_line
from yakcli.views.board import view_of
from yakcli.views.terminal import RenderOptions, clipped

_MAX_DIGITS = 3  # Of points. More are dice.
# A cross, or points or dice with at most one mark: e (extra bonus), f (first throw) or h (hint).
_ENTRY = re.compile(r"(x|[0-9][0-9 ]*)(?:(?<=[0-9])([efh]))? *")
_MARKS = {"e": {"--extra": ""}, "f": {"--first-throw": ""}}


class ThrowControls:
    """The keys of one position, with yak's dice. A key may give a move for the caller to make."""

    def __init__(self, game: Game) -> None:
        self._game, self._view, self._position = game, view_of(game), game.position
        choices = self._view.menu(game.position)
        self._menu = [[choice.move for choice in column] for column in choices]
        listed = (choice for column in choices for choice in column)
        self._most_points = max(listed, key=lambda choice: choice.points, default=None)
        self._can_throw = any(isinstance(move, Roll) for move in game.position.legal_moves())
        self._chosen: Move | None = None  # By an arrow key or a hint.

    @property
    def _is_secret(self) -> bool:
        """Whether the choices would show a hand to the other people at the terminal."""
        seat, people = self._position.seat, sum(not s.bot for s in self._game.setup.seats)
        return seat is not None and people > 1 and bool(self._position.secrets(seat))

    @property
    def _selected(self) -> Move | None:
        """The move that Enter plays. An avoidable cross must be chosen with the arrows first."""
        position, last, best = self._position, self._game.last, self._most_points
        if self._chosen or best is None:
            return self._chosen
        if self._is_secret:
            return PASS
        wants_a_throw = best.is_cross or (last and last.move.only_marks)
        if wants_a_throw and self._can_throw and len(position.held) < len(position.dice):
            return self._game.parse_move(MoveRequest("roll"))[0]
        return None if best.is_cross and len(position.legal_moves()) > 1 else best.move

    def press(self, key: str) -> tuple[Move, Chance] | None:
        selected = self._selected
        if key == "space":
            return self._game.parse_move(MoveRequest("roll"))
        if key in tuple("123456789"):
            verb = "release" if int(key) - 1 in self._position.held else "hold"
            return self._game.parse_move(MoveRequest(verb, (key,), {"--at": ""}))
        if key == "enter" and selected:
            return selected, NO_CHANCE
        if key == "enter" and self._menu:
            raise IllegalMove("nothing scores, so choose your cross with the arrows")
        if key in ARROWS and self._most_points:
            if selected and not isinstance(selected, Roll):
                self._chosen = neighbour(self._menu, selected, key)
            else:
                self._chosen = self._most_points.move
        return None

    def choose(self, move: Move) -> None:
        self._chosen = move

    def hint(self, tutor: Tutor, mention_win: bool) -> str:
        self._chosen, text = tutor.hint(self._game, mention_win)
        return text

    def shown(self, render: RenderOptions) -> RenderOptions:
        hand = not self._is_secret or self._chosen is not None
        return replace(render, one_band=True, selected=self._selected, hand=hand)

    def enter_line(self, render: RenderOptions) -> list[Text]:
        if not (selected := self._selected):
            return [Text()]
        return key_line([("Enter:", self._view.describe(self._position, selected))], render)

    def keys(self) -> Keys:
        dice = self._position.dice
        keys = []
        if self._can_throw:
            keys.append(("space", "throw"))
            if dice:
                keys.append((f"1-{len(dice)}", "hold"))
        if self._menu and len(self._position.legal_moves()) > 1:
            keys.append(("arrows", "choose"))
        return keys


class PadControls:
    """The keys of a turn that was thrown with real dice: type it, and choose its box."""

    def __init__(self, game: Game) -> None:
        self._game, self._view = game, view_of(game)
        self.text = ""  # All that is typed.
        self._typed = self._mark = ""  # The text's entry and its mark, if it can be read.
        self._options: dict[Move, Chance] = {}  # The ways to enter what is typed.
        self._chosen: Move | None = None

    @property
    def _is_dice(self) -> bool:
        return " " in self._typed or len(self._typed) > _MAX_DIGITS

    @property
    def flags(self) -> MoveRequest:
        """A request with the flags that the typed mark stands for."""
        return MoveRequest("score", options=_MARKS.get(self._mark, {}))

    @property
    def wants_hint(self) -> bool:
        return self._mark == "h"

    def press(self, key: str) -> tuple[Move, Chance] | None:
        if key == "enter":
            return self._entered()
        if key in ARROWS and (moves := list(self._options)):
            self._chosen = neighbour([moves], self._chosen, key) if self._chosen else moves[0]
        else:
            self._type("" if key == "escape" else edited(self.text, key).lstrip())
        return None

    def _type(self, typed: str) -> None:
        entry = _ENTRY.fullmatch(typed.lower())
        text, self._mark = entry.groups("") if entry else ("", "")
        keeps_box, box = text == self._typed, self._chosen and self._chosen.arguments[:1]
        self.text, self._typed, self._options = typed, text, {}
        if self._is_dice:
            options = _MARKS["f"] if self._mark == "f" else {}
            request = MoveRequest("score", options={**options, "--dice": text})
        else:
            request = MoveRequest("score", (text,), _MARKS["e"] if self._mark == "e" else {})
        for each in self._view.pad_requests(self._game.position, request) if text else ():
            with suppress(YakError):
                move, chance = self._game.parse_move(each)
                self._options[move] = chance
        scoring = [move for move in self._options if _points(move) or len(self._options) == 1]
        drawn = [move for move in self._options if isinstance(move, Pass)]
        same = [move for move in self._options if keeps_box and move.arguments[:1] == box]
        self._chosen = max(same or scoring or drawn, key=self._appeal, default=None)

    def _appeal(self, move: Move) -> tuple[int, int]:
        return _points(move), self._view.entry_priority(self._game.position, move)

    def _entered(self) -> tuple[Move, Chance]:
        if self._chosen:
            return self._chosen, self._options[self._chosen]
        self._game.require_in_progress()
        if self.text and not self._typed:
            raise BadInput("type only points, dice or x; the arrows choose the box, and Esc clears")
        if self._options:
            raise IllegalMove("choose the box to cross with the arrows")
        if self._is_dice:
            self._game.ruleset.read_roll(self._typed)
        if (points := parse_points(self._typed)) is None:
            raise BadInput("type the turn's points or its final dice, or x for a cross")
        bonus = " with an extra bonus" if self._mark == "e" else ""
        raise IllegalMove(f"no roll scores {points} here{bonus}")

    def choose(self, ending: Move) -> None:
        """Select the entry that stands for this way to end the turn."""
        for move in self._options:
            if (behind := self._game.position.final_decision(move)) and behind[1] == ending:
                self._chosen = move

    def hint(self, tutor: Tutor, mention_win: bool) -> str:
        """Advise on the typed dice, and select the best box for them."""
        self._game.require_in_progress()
        if not self._is_dice:
            raise BadInput("type the dice first, and then h gives a hint")
        best, advice = tutor.hint_for_dice(self._game, self._typed)
        if best:
            self.choose(best)
        return advice

    def shown(self, render: RenderOptions) -> RenderOptions:
        return replace(render, one_band=True, selected=self._chosen, pad=tuple(self._options))

    def enter_line(self, render: RenderOptions) -> list[Text]:
        if self._game.over:
            return [typing_line("", self.text, render.width) if self.text else Text()]
        name = clipped(self._game.names[self._game.mover], 12)
        line = typing_line(f"{name}: ", self.text, render.width)
        if self._chosen:
            words = self._view.describe(self._game.position, self._chosen)
            line += Text("   ") + key_line([("Enter:", words)], render)[0]
        return [line]

    def keys(self) -> Keys:
        if self.text:
            keys = [("arrows", "box")] if len(self._options) > 1 else []
            if self._is_dice and not self._mark:
                keys.append(("h", "hint"))
            return [*keys, ("Esc", "clear")]
        if self._game.over:
            return []
        keys = [("0-9", "points or dice")]
        return [*keys, ("x", "cross")] if self._game.ruleset.tricks else keys


def _points(move: Move) -> int:
    return move.to_json().points or 0
