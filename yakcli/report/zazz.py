"""The board of ZAZZ.

The board shows the race to the target, the throw, and how its score adds up.
"""

import re

from msgspec import Struct
from rich.text import Text

from yakcli.core.dice import BLANK, Dice
from yakcli.core.moves import PASS, Move, MoveRequest, Roll
from yakcli.core.text import counted, joined, noun_for
from yakcli.engine.game import Game
from yakcli.games.zazz.cards import PlayCard, dice_changed_by, parts_with_card
from yakcli.games.zazz.position import ScoredThrow, ZazzPosition
from yakcli.games.zazz.scoring import Part, Throws
from yakcli.games.zazz.text import spell_sum
from yakcli.report.board import FamilyView
from yakcli.report.dice import captioned, face_colour
from yakcli.report.layout import boxed, in_middle, in_rows, padded, width_of
from yakcli.report.terminal import (
    ACCENT,
    GOOD,
    MARKED,
    QUIET,
    RenderOptions,
    clipped,
    flowed,
    wrapped,
)


class ShownThrow(Struct, frozen=True):
    """The throw that is on the table. Before the first one, it has no dice."""

    thrower: int
    dice: Dice
    parts: list[Part]
    play: PlayCard | None
    scored: ScoredThrow | None  # None while it awaits a card.


class ZazzView(FamilyView[ZazzPosition]):
    def status(self, position: ZazzPosition, is_pad: bool = False) -> list[str]:
        rules = position.throws.rules
        race = f"first to {rules.target}"
        if rules.finish == "round":
            race += ", round played out"
        deck = [f"deck {len(position.deck)}"] if position.kinds else []
        return [f"turn {position.number}", race, *deck]

    def describe(self, position: ZazzPosition, move: Move) -> str:
        if isinstance(move, PlayCard) and move.is_chosen and len(position.playable) > 1:
            # Another card of the hand may re-roll the same dice.
            return f"{move.words} with the card for any {counted(len(move.reroll), 'die')}"
        return super().describe(position, move)

    def draw(self, game: Game[ZazzPosition], render: RenderOptions) -> list[Text]:
        position = game.position
        lines = [*draw_race(game, render), Text(), *_throw(game, render)]
        if position.dice:
            lines += wrapped(_decision(game), render.width, MARKED)
        if render.hand and position.combat and not position.over:
            cards = position.hands[position.mover]
            hand = [f"{position.kinds[card].action} ({card})" for card in cards]
            lines += flowed(hand or ["no cards"], render.dot, render.width, "Hand: ")
        return lines

    def next_commands(self, position: ZazzPosition) -> list[str]:
        if not position.dice:
            return ["roll", "odds"]
        declining = ["pass"] if PASS in position.legal_moves() else []
        if position.card is None:
            return ["show --hand", "card CARD [DIE...]", *declining]
        plays = position.kinds[position.card].plays
        choice = " DIE" * len(plays[0].reroll) if len(plays) > 1 else ""
        return [f"card{choice}", *declining, "hint"]

    def completions(self, position: ZazzPosition, typed: MoveRequest) -> dict[str, str]:
        if typed.verb != "card":
            return {}
        if not typed.words:
            return {card: position.kinds[card].action for card in position.playable}
        return {
            die: ""
            for card in position.playable
            for play in position.kinds[card].plays
            if play.is_chosen and set(typed.words) <= {card, *play.reroll}
            for die in play.reroll
            if die not in typed.words
        }


def draw_race(game: Game[ZazzPosition], render: RenderOptions) -> list[Text]:
    """Draw each seat's way to the target."""
    position, target = game.position, game.position.throws.rules.target
    names = [Text(clipped(name, render.width // 2)) for name in game.names]
    margin, digits = width_of(names), len(str(max(target, *position.totals)))
    length = max(5, min(40, render.width - 14 - margin - digits))
    full, empty = "█░" if render.unicode else "#."
    lines = []
    for seat, (name, total) in enumerate(zip(names, position.totals, strict=True)):
        if seat == position.seat or game.names[seat] in game.winners:
            name.style = ACCENT
        filled, hand = min(length, length * total // target), position.hands[seat]
        line = padded(name, margin + 1).append(full * filled, GOOD)
        line.append(empty * (length - filled), QUIET).append(f" {total:>{digits}}", "bold")
        cards = f"{len(hand)} {noun_for(len(hand), 'card')}" if hand else ""
        lines.append(line.append(f"  {cards:<8}" if position.combat else "", QUIET))
    return lines


def shown_throw(position: ZazzPosition) -> ShownThrow:
    """Return the throw that awaits a card, or else the last one."""
    last = None if position.dice else position.last
    dice, play = (last.dice, last.play) if last else (position.dice, None)
    parts = parts_with_card(position.throws, dice, play) if dice else []
    return ShownThrow(last.thrower if last else position.thrower, dice, parts, play, last)


def _throw(game: Game[ZazzPosition], render: RenderOptions) -> list[Text]:
    throws, shown = game.position.throws, shown_throw(game.position)
    lines = _dice(throws, shown.dice, dice_changed_by(shown.play), render)
    if shown.scored and shown.play:
        before = shown.scored.before
        words = f"Before the card: {throws.spell(before)}, worth {throws.points(before)}"
        lines += wrapped(words, render.width, QUIET)
    if shown.dice:
        thrower = game.names[shown.thrower]
        lead = f"{thrower} scored" if shown.scored else f"{thrower}'s throw stands at"
        lines += wrapped(f"{lead} {_sum(shown.parts)}", render.width)
    return lines


def _dice(
    throws: Throws, shown: Dice, marked: tuple[str, ...], render: RenderOptions
) -> list[Text]:
    """Draw the dice, with each number in its suit's colour, and then the suits in words."""
    blocks = []
    for name, span in throws.spans.items():
        style = MARKED if name in marked else ""
        inside = Text(in_middle(joined(shown[span]), max(7, len(name) - 2)), style)
        for number in re.finditer(r"\d+", inside.plain):
            inside.stylize(face_colour(throws.suits, int(number[0])), *number.span())
        footer = "blank" if set(shown[span]) == {BLANK} else ""
        die = boxed([inside], render, style=style, heavy=name in marked, footer=footer)
        blocks.append(captioned(die, name, style or QUIET))
    suits = wrapped(by_suit(throws, shown), render.width, QUIET) if throws.suits else []
    return [*in_rows(blocks, render.width), *suits]


def shows_a_card(game: Game[ZazzPosition]) -> bool:
    """Tell whether the card die fell on a marked face, in the throw that is on the table."""
    if not (game.position.dice or game.position.last):
        return False
    while game.last and not isinstance(game.last.move, Roll):
        game = game.last.before
    return bool(game.last and game.last.chance.card_die)


def by_suit(throws: Throws, dice: Dice) -> str:
    """Sort a throw's numbers into suits, as in "red 1 3, blue 4", for those who see no colour."""
    groups = {
        suit.name: sorted(face for face in dice if face in suit.faces) for suit in throws.suits
    }
    return ", ".join(f"{name} {joined(faces)}" for name, faces in groups.items() if faces)


def _sum(parts: list[Part]) -> str:
    points = sum(part.points for part in parts)
    if len(parts) > 1 or any(part.kind == "card" for part in parts):
        return f"{points} = {spell_sum(parts)}"
    return f"{points}: {parts[0].label if parts else 'nothing counts'}"


def _decision(game: Game[ZazzPosition]) -> str:
    position = game.position
    mover = game.names[position.mover]
    if position.card is None:
        held = counted(len(position.hands[position.mover]), "card")
        return f"{mover} holds {held}, and may play on this throw or pass."
    return f"The card says that {mover} {position.kinds[position.card].words}."
