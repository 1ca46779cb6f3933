"""The board of a scorecard game: the tricks in two columns, above the dice."""

from itertools import zip_longest
from typing import cast

from rich.cells import cell_len
from rich.text import Text

from yakcli.core.moves import PASS, Move
from yakcli.core.text import joined, noun_for
from yakcli.engine.game import Game
from yakcli.games.scorecard.position import Scorecard, ScorecardPosition
from yakcli.games.scorecard.wording import shorthand
from yakcli.views import dice
from yakcli.views.terminal import (
    ACCENT,
    GOOD,
    QUIET,
    RenderOptions,
    clipped,
    flowed,
    to_left,
    to_right,
)

_GUTTER = 3
_NARROWEST, _WIDEST = 6, 11  # Of a player's column, with the space before it.

_Cell = tuple[str, str]  # Text and style.
_Row = tuple[_Cell, list[_Cell]]  # A label, and a cell for each seat.


def _position(game: Game) -> ScorecardPosition:
    return cast(ScorecardPosition, game.position)


def status(game: Game) -> list[str]:
    position = _position(game)
    rules, left = position.scoring.rules, position.rolls_left
    rounds = [f"round {position.round}/{rules.rounds}"] if rules.rounds > 1 else []
    turn = f"turn {position.number}/{len(rules.order)}"
    return [*rounds, turn, f"{left or 'no'} {noun_for(left, 'throw')} left"]


def next_commands(game: Game) -> list[str]:
    position = _position(game)
    if not position.dice:
        return ["roll"]
    throwing = ["hold FACES", *["release"] * bool(position.held), "roll"]
    ending = "pass" if PASS in position.legal_moves() else "score TRICK"
    return [*(throwing if position.rolls_left else []), ending, "hint"]


def menu(game: Game) -> list[list[Move]]:
    position = _position(game)
    columns: list[list[Move]] = [[], []]
    for move in position.legal_moves():
        if move.verb != "roll":
            columns[move == PASS or position.trick_of(move) >= position.scoring.left_count].append(
                move
            )
    return columns


def is_cross(move: Move) -> bool:
    return move == PASS or move.points == 0


def describe(game: Game, move: Move) -> str:
    position = _position(game)
    if move.verb == "roll":
        return f"hold {joined(move.hold)} and throw" if move.hold else "throw all the dice"
    if move == PASS:
        return "pass, and cross a random trick"
    trick = position.scoring.names[position.trick_of(move)]
    return f"score {trick} for {move.points}" if move.points else f"cross {trick}"


def table(game: Game, render: RenderOptions) -> list[Text]:
    position = _position(game)
    lines = _cards(game, render)
    if not position.over:
        lines += [Text(), *_dice(position, render)]
    return lines


def _dice(position: ScorecardPosition, render: RenderOptions) -> list[Text]:
    rules, drawn = position.scoring.rules, []
    to_keep = position.staying(render.selected) if render.selected else ()
    for at, value in enumerate(position.dice or [None] * rules.dice):
        held = at in position.held
        caption = f"{at + 1} held" if held else str(at + 1)
        title = "keep" if at in to_keep else ""
        drawn.append(dice.DieBox(dice.face(value, rules.sides, render), caption, held, title))
    return dice.draw(drawn, render)


def _cards(game: Game, render: RenderOptions) -> list[Text]:
    """Everyone's card, in as many bands of players as the width asks."""
    position, seats = _position(game), range(len(game.names))
    halves = [half for half in _halves(position, render) if half]
    labels = [max(cell_len(label) for (label, _), _ in half) for half in halves]
    room = (render.width - sum(labels) - _GUTTER) // len(halves)
    widest_cell = max(len(text) for half in halves for _, row in half for text, _ in row)
    narrowest = max(_NARROWEST, widest_cell + 1)
    size = max(1, min(len(seats), room // narrowest))
    width = max(narrowest, min(room // size, _WIDEST, max(map(cell_len, game.names)) + 2))
    headings = [clipped(name, width - 1) for name in game.names]
    numbered = len(set(headings)) < len(headings)
    if numbered:
        headings = [clipped(f"{seat + 1}.{game.names[seat]}", width - 1) for seat in seats]
    top: _Row = ("", ""), [(headings[s], ACCENT if s == position.seat else "bold") for s in seats]
    bands = [seats[first : first + size] for first in range(0, len(seats), size)]
    lines: list[Text] = []
    for band in [bands[position.mover // size]] if render.one_band else bands:
        if lines:
            lines.append(Text())
        for rows in zip_longest(*([top, *half] for half in halves)):
            parts = (_row(r, label, band, width) for r, label in zip(rows, labels, strict=True))
            lines.append(Text(" " * _GUTTER).join(parts))
    if numbered or headings != game.names or len(bands) > 1:
        lines += [Text(), *_totals(game, render, numbered)]
    return lines


def _row(row: _Row | None, label_width: int, band: range, width: int) -> Text:
    if row is None:
        return Text(" " * (label_width + width * len(band)))
    (label, style), cells = row
    line = Text.assemble((label, style), to_left(label, label_width)[len(label) :])
    for seat in band:
        text, style = cells[seat]
        line.append(to_right(text, width).removesuffix(text))
        line.append(text, style)
    return line


def _halves(position: ScorecardPosition, render: RenderOptions) -> tuple[list[_Row], list[_Row]]:
    scoring, cards, offers = position.scoring, position.cards, dict(position.options())
    rules, rows = scoring.rules, []
    for trick, name in enumerate(scoring.names):
        cells = [_box(card.boxes[trick], render) for card in cards]
        selected = "reverse" if render.selected and render.selected.text == f"score {name}" else ""
        if trick in offers:
            offer = f"{'>' if selected else ''}+{offers[trick]}"
            cells[position.mover] = offer, f"{GOOD if offers[trick] else QUIET} {selected}"
        label = f"{shorthand(scoring.tricks[trick]) or ''} {name}".lstrip()
        rows.append(((label, selected or (GOOD if offers.get(trick) else "")), cells))
    left, right = rows[: scoring.left_count], rows[scoring.left_count :]
    if rules.bonus and rules.bonus.points:
        progress = [_bonus(position, card) for card in cards]
        left.append(((f"bonus {rules.bonus.points}", ""), progress))
    if rules.extra_bonus:
        left.append((("extra", ""), [_box(card.extra_bonus or None, render) for card in cards]))
    if rules.rounds > 1:
        earlier = [(str(sum(card.rounds[: position.round - 1])), "") for card in cards]
        right.append((("earlier rounds", ""), earlier))
    right.append((("total", "bold"), [(str(card.total), "bold") for card in cards]))
    return left, right


def _box(points: int | None, render: RenderOptions) -> _Cell:
    if points is None:
        return "·" if render.unicode else ".", QUIET
    return (str(points), "") if points else ("x", "red")


def _bonus(position: ScorecardPosition, card: Scorecard) -> _Cell:
    scoring = position.scoring
    if card.bonus or not card.state.need:
        return (str(card.bonus), "") if card.bonus else ("x", "red")
    scored = [points for points in card.boxes[: scoring.left_count] if points]
    if scoring.rules.bonus and scoring.rules.bonus.needs == "all":
        return f"{len(scored)}/{scoring.left_count}", QUIET
    return f"{sum(scored)}/{scoring.fresh.need}", QUIET


def _totals(game: Game, render: RenderOptions, numbered: bool) -> list[Text]:
    """Names in full, where the headings had to cut them."""
    items = []
    for seat, (name, total) in enumerate(zip(game.names, game.position.totals, strict=True)):
        shown = clipped(name, _NARROWEST - 1) if render.compact else name
        style = ACCENT if seat == game.position.seat else ""
        items.append(Text(f"{f'{seat + 1}.' * numbered}{shown} {total}", style))
    return flowed(items, render.dot, render.width)
