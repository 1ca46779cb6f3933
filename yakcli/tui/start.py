"""The start screen, which chooses the game, its length and the players."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import BindingType

from yakcli.bots.seated import SEAT_PREFIX
from yakcli.bots.strategies import summaries
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.games.rules_file import list_rulesets, load_ruleset
from yakcli.tui.screen import HELP, QUIT, BaseScreen, PageScreen, edited, heading, key
from yakcli.tui.widgets import (
    MARKED,
    SELECTED,
    around,
    boxed,
    button,
    centered,
    clickable,
    padded,
    side_by_side,
)
from yakcli.views.dice import PIPS
from yakcli.views.terminal import ACCENT, QUIET, RenderOptions, clipped, wrapped
from yakcli.views.text import render_blocks

_PERSON, _NOBODY = "person", "nobody"
_BOTS = ["optimal", "winner", "greedy", "random"]  # The bot perfect needs a long solve first.
_KINDS = [_PERSON, *_BOTS, _NOBODY]
# The keys of a rules file that set a game's length: each one's step, and its highest value.
_LENGTHS = {"rounds": (1, 20), "target": (50, 10_000)}
_GAME_ROW, _LENGTH_ROW, _DICE_ROW, _FIRST_SEAT_ROW = range(4)
_VALUE_WIDTH = 30


class Choices(NamedTuple):
    """The options of `yak play` that the start screen stands in for."""

    rules: str
    settings: list[str]
    players: list[str]
    is_pad: bool


class _Seat:
    def __init__(self, kind: str) -> None:
        self.kind, self.name = kind, ""


class StartScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "start", "start", "start the game"),
        key("down,tab", "move(1)", "row", "choose a row", "up/down"),
        key("up,shift+tab", "move(-1)"),
        key("right,space", "change(1)", "change", "change the row's value", "left/right"),
        key("left", "change(-1)"),
        key("i", "rules", "rules", "read the rules of the chosen game"),
        HELP,
        QUIT,
    ]

    def __init__(self, start: Callable[[Choices], BaseScreen], is_pad: bool = False) -> None:
        """`start` saves the new game, and returns the screen to play it on."""
        super().__init__()
        self._start, self._is_pad = start, is_pad
        self._games, self._game, self._row = list_rulesets(), 0, _GAME_ROW
        self._seats = [_Seat(_PERSON), _Seat(_PERSON if is_pad else _BOTS[0]), _Seat(_NOBODY)]
        self._read_length()

    def _read_length(self) -> None:
        self._length_key, self._length, self._usual_length = "", 0, 0
        rules = load_ruleset(self._games[self._game].name).rules
        self._length_key = next((name for name in _LENGTHS if hasattr(rules, name)), "")
        self._length = self._usual_length = getattr(rules, self._length_key, 0)

    @property
    def _seat(self) -> _Seat | None:
        """The seat in the chosen row, if that is a seat's row."""
        return self._seats[self._row - _FIRST_SEAT_ROW] if self._row >= _FIRST_SEAT_ROW else None

    def _name_of(self, seat: _Seat) -> str:
        number = self._seats.index(seat) + 1
        is_alone = sum(other.kind == _PERSON for other in self._seats) == 1
        return seat.name.strip() or ("Player" if is_alone else f"Player {number}")

    def draw_heading(self, render: RenderOptions) -> Text:
        return heading([Text("yak", "bold"), Text("new game", ACCENT)], render)

    def draw_main(self, render: RenderOptions, height: int) -> list[Text]:
        rows = [
            ("Game", self._games[self._game].name),
            (self._length_key.capitalize() or "Length", str(self._length or "")),
            ("Dice", "real dice, on the score pad" if self._is_pad else "yak throws them"),
            *((f"Seat {n}", self._describe(seat)) for n, seat in enumerate(self._seats, 1)),
        ]
        lines = [self._draw_row(index, *row, render) for index, row in enumerate(rows)]
        shown = around(self._row, len(lines), max(1, height - 8))
        form = boxed([lines[index] for index in shown], render)
        about = self.draw_message(render) or wrapped(self._about(), render.width - 4, QUIET)
        parts = [form, [*about, Text()][:2], button("Start", "start", render)]
        if sum(map(len, parts)) + 6 <= height:
            parts.insert(0, [*_logo(render), Text()])
        lines = [line for part in parts for line in centered(part, render.width)]
        return [*[Text()] * ((height - len(lines)) // 2), *lines]

    def _describe(self, seat: _Seat) -> str:
        if seat.kind == _PERSON:
            return self._name_of(seat)
        return "(nobody)" if seat.kind == _NOBODY else f"bot: {seat.kind}"

    def _draw_row(self, row: int, label: str, value: str, render: RenderOptions) -> Text:
        is_chosen = row == self._row
        left, right = ("◂", "▸") if render.unicode else ("<", ">")
        value = clipped(value, _VALUE_WIDTH - 2)
        field = padded(Text(f" {value}", SELECTED if is_chosen else ""), _VALUE_WIDTH)
        arrows = ACCENT if is_chosen else QUIET
        return Text.assemble(
            clickable(
                Text(f" {right if is_chosen else ' '} {label:<8}", arrows), f"pick({row}, 0)"
            ),
            clickable(Text(f" {left} ", arrows), f"pick({row}, -1)"),
            clickable(field, f"pick({row}, 0)"),
            clickable(Text(f" {right} ", arrows), f"pick({row}, 1)"),
        )

    def _about(self) -> str:
        if not (seat := self._seat):
            return self._games[self._game].summary
        if seat.kind in _BOTS:
            return f"This bot plays {summaries()[seat.kind]}. Type a name to seat a person instead."
        return "Type a name, or choose a bot with the arrows."

    def type_key(self, key_name: str, character: str | None) -> bool:
        seat = self._seat
        if not seat or key_name == "question_mark":
            return False
        if (name := edited(seat.name, key_name, character)) is None:
            return False
        seat.kind, seat.name = _PERSON, name[: limits.MAX_NAME_LENGTH]
        self._offer_another_seat()
        return True

    def is_in_footer(self, action: str) -> bool:
        return not (self._seat and action in ("rules", "app.quit"))  # Letters are typed there.

    def _offer_another_seat(self) -> None:
        if self._seats[-1].kind != _NOBODY and len(self._seats) < limits.MAX_PLAYERS:
            self._seats.append(_Seat(_NOBODY))

    def action_move(self, step: int) -> None:
        self._row = (self._row + step) % (_FIRST_SEAT_ROW + len(self._seats))

    def action_pick(self, row: int, step: int) -> None:
        self._row = row
        if step:
            self.action_change(step)

    def action_change(self, step: int) -> None:
        if seat := self._seat:
            seat.kind = _KINDS[(_KINDS.index(seat.kind) + step) % len(_KINDS)]
            self._offer_another_seat()
        elif self._row == _DICE_ROW:
            self._is_pad = not self._is_pad
        elif self._row == _GAME_ROW:
            self._game = (self._game + step) % len(self._games)
            self._read_length()
        elif self._length_key:
            size, highest = _LENGTHS[self._length_key]
            self._length = max(size, min(highest, self._length + step * size))

    @property
    def _settings(self) -> list[str]:
        return [f"{self._length_key}={self._length}"] if self._length != self._usual_length else []

    def action_rules(self) -> None:
        ruleset = load_ruleset(self._games[self._game].name, self._settings)
        page = PageScreen(ruleset.rules.name, partial(render_blocks, ruleset.explain()))
        self.app.push_screen(page)

    def action_start(self) -> None:
        players = [
            self._name_of(seat) if seat.kind == _PERSON else SEAT_PREFIX + seat.kind
            for seat in self._seats
            if seat.kind != _NOBODY
        ]
        if not players:
            raise BadInput("seat at least one player")
        choices = Choices(self._games[self._game].name, self._settings, players, self._is_pad)
        self.app.push_screen(self._start(choices))


def _logo(render: RenderOptions) -> list[Text]:
    """Draw the name on three dice, between two that show their pips."""
    pip = "●" if render.unicode else "o"
    faces = [[" ".join(row).replace("o", pip) for row in PIPS[face]] for face in (5, 6)]
    dice = [faces[0], *(["", letter, ""] for letter in "YAK"), faces[1]]
    blocks = []
    for index, rows in enumerate(dice):
        style = MARKED if 0 < index < 4 else ""
        inside = [Text(row.center(7), style) for row in rows]
        blocks.append(boxed(inside, render, style=style, heavy=bool(style)))
    return side_by_side(blocks)
