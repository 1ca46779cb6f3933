"""The full-screen board of ZAZZ: the race, the polyhedral dice, their sum, and the cards."""

import re
import textwrap
from collections.abc import Iterator
from random import Random

from msgspec.structs import replace
from rich.text import Text

from yakcli.core.dice import BLANK
from yakcli.core.moves import PASS, Move
from yakcli.engine.bot_position import seat_view
from yakcli.engine.game import Game, Step
from yakcli.engine.log import turns_of
from yakcli.games.zazz.cards import PlayCard, dice_changed_by, rerolled_by
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.rules import DieKeys
from yakcli.games.zazz.ruleset import points_gained
from yakcli.games.zazz.scoring import BLAST_OFF, faces_from_bits
from yakcli.games.zazz.text import spell_sum
from yakcli.report.board import totals
from yakcli.report.dice import captioned, face_colour
from yakcli.report.layout import boxed, centered, padded, side_by_side, stacked, width_of
from yakcli.report.terminal import GOOD, MARKED, QUIET, RenderOptions, clipped, flowed, short_names
from yakcli.report.zazz import ShownThrow, by_suit, draw_race, shown_throw, shows_a_card
from yakcli.tui.board import BEAT, PAUSE, TUMBLE, Board, Box, Frame, Scene
from yakcli.tui.widgets import SELECTED, around, button, clickable

# By the number of sides. Each ## is the place of a number.
_SHAPES = {
    4: ["    /\\    ", "   /  \\   ", "  / ## \\  ", " /## ## \\ ", "/________\\"],
    6: [" ________ ", "|        |", "|   ##   |", "|        |", "|________|"],
    8: ["    /\\    ", "  /    \\  ", " <  ##  > ", "  \\    /  ", "    \\/    "],
    10: ["    /\\    ", "   /  \\   ", " /  ##  \\ ", " \\      / ", "   \\__/   "],
    12: ["  _.--._  ", ".'      '.", "\\   ##   /", " \\      / ", "  \\____/  "],
    20: ["  ______  ", " /  /\\  \\ ", "/  /##\\  \\", "\\ /____\\ /", " \\______/ "],
}
_CARD_WIDTH = 16
_NAME_WIDTH = 14

ZazzScene = Scene[ZazzPosition]


class ZazzBoard(Board[ZazzPosition]):
    picks_dice = True

    def draw(self, scene: ZazzScene, render: RenderOptions, height: int) -> list[Text]:
        if scene.is_pad:
            race = _race(scene.game, render, height // 2)
            parts = [race, _pad(scene, render, height - len(race) - 1)]
        else:
            dice = _dice(scene, render)
            total, cards = _sum(scene, render), _cards(scene, render)
            room = height - len(dice) - len(total) - len(cards)
            parts = [_race(scene.game, render, room), dice, total, *([cards] if cards else [])]
        return stacked([*parts, []], render.width, height)

    def animate(
        self, step: Step[ZazzPosition], after: ZazzScene, is_watched: bool
    ) -> Iterator[Frame]:
        before, position = replace(after, game=step.before), step.before.position
        throws, random = position.throws, Random(position.rng_counter)
        if is_watched and isinstance(step.move, PlayCard):
            yield Frame(replace(before, selected=step.move), 2 * PAUSE)
        if step.chance.dice is None:
            yield from super().animate(step, after, is_watched)
            return
        for seconds in TUMBLE:
            faces = {
                name: faces_from_bits(throws.rules.dice[name], random.getrandbits(32))
                for name in rerolled_by(step.move) or throws.rules.order
            }
            tumbling = throws.with_faces(position.dice, faces)
            yield Frame(replace(before, tumbling=tumbling, parts_shown=0), seconds)
        for count in range(len(throws.parts(step.chance.dice)) + 1):
            yield Frame(replace(before, tumbling=step.chance.dice, parts_shown=count), BEAT)
        if is_watched:
            yield Frame(after, PAUSE)

    def moment(self, step: Step[ZazzPosition]) -> str:
        after = step.before.position.after(step.move, step.chance)
        scored = after.throws.parts(after.last.dice) if after.last and not after.dice else []
        return next((f"{BLAST_OFF}! +{p.points}" for p in scored if p.kind == "blast_off"), "")

    def menu(self, position: ZazzPosition) -> list[list[Move]]:
        cards: list[list[Move]] = [list(position.kinds[card].plays) for card in position.playable]
        return [*cards, [PASS]] if PASS in position.legal_moves() else cards

    def move_for_dice(
        self, position: ZazzPosition, selected: Move | None, picked: set[int]
    ) -> Move | None:
        order = position.throws.rules.order
        names = tuple(name for index, name in enumerate(order) if index in picked)
        plays = [
            m
            for m in position.legal_moves()
            if isinstance(m, PlayCard) and dice_changed_by(m) == names
        ]
        card = selected.card if isinstance(selected, PlayCard) else None
        return next((play for play in plays if play.card == card), plays[0] if plays else None)


def _race(game: Game[ZazzPosition], render: RenderOptions, height: int) -> list[Text]:
    """Draw a bar for each player, or only their totals if the bars do not fit."""
    if len(game.names) > height:
        return flowed(totals(game, short_names(game.names, 5, render)), "  ", render.width - 2)
    return draw_race(game, render)


def _shown_throw(scene: ZazzScene) -> ShownThrow:
    """Return the throw or the tumbling dice, with the terms of the sum that are added so far."""
    position = scene.game.position
    shown = shown_throw(replace(position, dice=scene.tumbling) if scene.tumbling else position)
    return replace(shown, parts=shown.parts[: scene.parts_shown])


def _dice(scene: ZazzScene, render: RenderOptions) -> list[Text]:
    position, shown = scene.game.position, _shown_throw(scene)
    throws, dice, parts = position.throws, shown.dice, shown.parts
    # The matches are the first terms of the sum, from the lowest number up.
    repeated = sorted({number for number in dice if dice.count(number) > 1} - {BLANK})
    matched = repeated[: sum(part.kind == "match" for part in parts)]
    kinds = {part.kind for part in parts}
    changed = dice_changed_by(scene.selected)
    blocks = []
    for index, (name, die) in enumerate(throws.rules.dice.items()):
        is_high = (
            "high" in kinds and throws.rules.high is not None and throws.rules.high.die == name
        )
        numbers = [
            _number(number, face_colour(throws.suits, number), number in matched or is_high)
            for number in dice[throws.spans[name]]
        ]
        is_picked = index in scene.picked if scene.picked else name in changed
        lines = _shape(die, numbers, MARKED if is_picked else "" if dice else QUIET, render)
        caption = f"{index + 1} {name}" if position.dice else name
        lines = captioned(lines, *((f"[{caption}]", MARKED) if is_picked else (caption, QUIET)))
        action = f"die({index})" if position.dice else "throw"
        blocks.append([clickable(line, action) for line in lines] if scene.is_active else lines)
    if position.kinds:
        blocks.append(_card_die(scene, render))
    can_roll = scene.is_active and not position.dice
    blocks.append([Text(), *button("Roll", "throw", render, is_enabled=can_roll)])
    gap = min(3, (render.width - 1 - sum(map(width_of, blocks))) // (len(blocks) - 1))
    lines = side_by_side(blocks, gap) if gap >= 0 else side_by_side(blocks[:-1], 0)
    suits = [Text(clipped(by_suit(throws, dice), render.width - 2), QUIET)] if throws.suits else []
    return [*lines, *centered(suits, width_of(lines))]


def _card_die(scene: ZazzScene, render: RenderOptions) -> list[Text]:
    """Draw the die whose marked faces draw a card. It lands after the sum is added up."""
    position, sides = scene.game.position, scene.game.position.throws.rules.cards.die_sides
    is_moving = bool(scene.tumbling) and not position.dice
    is_marked = shows_a_card(scene.game) and not is_moving
    outline = _SHAPES[sides if sides in (8, 10, 12) else 6]  # The others have no room for a word.
    rows = [row.replace(" ## ", "CARD", 1) if is_marked else row for row in outline]
    style = MARKED if is_marked else "" if position.dice or position.last else QUIET
    lines = [Text(row.replace("##", "  "), style) for row in rows]
    lines = captioned(lines, f"d{sides}", QUIET)
    can_roll = scene.is_active and not position.dice
    return [clickable(line, "throw") for line in lines] if can_roll else lines


def _number(number: int, colour: str, scores: bool) -> Text:
    """Draw a number of a die, in the colour of its suit if that has one."""
    if not scores:
        return Text(f"{number:>2}", colour or "bold" if number != BLANK else QUIET)
    # A coloured number has a ground of its own, so reversing it would not be enough to mark it.
    return Text(
        f"{number:>2}", f"{colour} {SELECTED} underline" if colour else f"{GOOD} {SELECTED}"
    )


def _shape(die: DieKeys, numbers: list[Text], style: str, render: RenderOptions) -> list[Text]:
    """Draw a die in the outline of its solid, or in a plain box if yak has none for it."""
    shape = _SHAPES.get(die.sides, [])
    if die.shows > "".join(shape).count("##"):
        inside = padded(Text(" ").join(numbers), max(4, 3 * die.shows))
        return boxed([Text(), Text.assemble(" ", inside), Text()], render, style=style)
    remaining = iter(numbers)
    return [
        Text.assemble(
            *(
                next(remaining, "  ") if piece == "##" else (piece, style)
                for piece in re.split("(##)", row)
            )
        )
        for row in shape
    ]


def _sum(scene: ZazzScene, render: RenderOptions) -> list[Text]:
    """Draw the sum of a throw. It has two lines in rules whose combos or cards add terms."""
    rules, shown = scene.game.position.throws.rules, _shown_throw(scene)
    parts, lines = shown.parts, []
    height = 2 if rules.combos or rules.cards.effects else 1
    if shown.dice and (parts or not scene.tumbling):
        thrower = clipped(scene.game.names[shown.thrower], _NAME_WIDTH)
        total = Text.assemble(f"{thrower}: ", (f" {sum(part.points for part in parts)} ", SELECTED))
        terms = re.split(r"(?<=\)) ", f"= {spell_sum(parts)}") if parts else ["nothing counts"]
        lines = flowed([total, *terms], " ", render.width - 2)
        lines[height - 1 :] = [Text(" ").join(lines[height - 1 :])]
        lines[-1].truncate(render.width - 2)
    return lines + [Text() for _ in range(height - len(lines))]


def _cards(scene: ZazzScene, render: RenderOptions) -> list[Text]:
    """Draw the drawn card or a hand, with the buttons to play or pass."""
    position = scene.game.position
    if not position.kinds:
        return []
    is_open = position.card is not None or scene.hand_of == position.mover
    is_deciding = scene.is_active and bool(position.dice)
    play = scene.selected or scene.card
    played = play.card if isinstance(play, PlayCard) else None
    players = seat_view(scene.game, scene.hand_of)["players"]
    hand = () if scene.hand_of is None else players[scene.hand_of].get("hand", ())
    if position.card:
        hand = (position.card,)
    elif played and not is_open:  # Someone else is playing it, which shows it to everyone.
        hand = (played,)
    names = sorted(set(hand))
    blocks = [_card(position, name, hand.count(name), name == played, render) for name in names]
    if scene.hand_of is None and not hand and players[position.mover].get("hand_size"):
        blocks = [_card_back("", render)]
    if is_deciding:
        blocks = [
            [clickable(line, f"column({index})") for line in lines]
            for index, lines in enumerate(blocks)
        ]
    room = max(1, min(3, (render.width - 26) // (_CARD_WIDTH + 3))) if position.combat else 1
    shown = around(names.index(played) if played in names else 0, len(blocks), room)
    hidden = len(blocks) - len(shown)
    blocks = [blocks[index] for index in shown] or [
        _card_back(f"deck {len(position.deck)}", render)
    ]
    # The hand has the same room whatever it holds, so that the buttons stay where they are.
    blocks[:0] = [[Text(" " * (_CARD_WIDTH + 2))]] * (room - len(blocks))
    can_play = is_deciding and isinstance(scene.selected, PlayCard)
    can_pass = is_deciding and PASS in position.legal_moves()
    more = Text(f"+{hidden} more" if hidden else "", QUIET)
    blocks.append([more, *button("Play", "accept", render, is_enabled=can_play)])
    blocks.append([Text(), *button("Pass", "pass", render, is_enabled=can_pass)])
    return side_by_side(blocks)


def _card(
    position: ZazzPosition, name: str, copies: int, is_selected: bool, render: RenderOptions
) -> list[Text]:
    kind = position.kinds[name]
    first, *rest = textwrap.wrap(kind.action, _CARD_WIDTH, max_lines=2, placeholder="...")
    rows = [first, "".join(rest)]
    style = GOOD if kind.may else MARKED
    inside = [Text(("MAY" if kind.may else "MUST").center(_CARD_WIDTH), f"{style} {SELECTED}")]
    inside += [Text(row.center(_CARD_WIDTH)) for row in rows]
    title = f" x{copies} " if copies > 1 else ""
    return boxed(inside, render, style=style, heavy=is_selected, title=title)


def _card_back(caption: str, render: RenderOptions) -> list[Text]:
    pattern = "░" if render.unicode else ":"
    rows = ["", " ZAZZ ", f" {caption} " if caption else ""]
    return boxed([Text(row.center(_CARD_WIDTH, pattern), QUIET) for row in rows], render)


def _pad(scene: ZazzScene, render: RenderOptions, height: int) -> list[Text]:
    """Draw the points of the latest turns, or of those around the box that is pointed out."""
    game, box = scene.game, scene.box
    count = max(1, min(len(game.names), (render.width - 12) // 6))
    seats = around(box.seat if box else game.position.mover, len(game.names), count)
    width = max(6, min(12, (render.width - 12) // count))
    points = {
        seat: [points_gained(step.played) for _, step, _ in turns_of(game, seat)] for seat in seats
    }
    turns = max(1, *map(len, points.values()))
    names = (
        padded(Text(short_names(game.names, width - 1, render)[seat], "bold"), width)
        for seat in seats
    )
    lines = [Text.assemble((" turn  ", QUIET), *names)]
    for turn in around(int(box.line) - 1 if box else turns, turns, max(1, height - 3)):
        line = Text.assemble((f" {turn + 1:>4}  ", QUIET))
        for seat in seats:
            cell = Text(" " * width)
            if turn < len(points[seat]):
                is_pointed = box == Box(seat, str(turn + 1))
                text = f"{points[seat][turn]}{'<' if is_pointed else ''}"
                cell = padded(Text(text, SELECTED if is_pointed else ""), width)
                clickable(cell, f"amend_box({seat}, {turn})")
            line += cell
        lines.append(line)
    return boxed(lines, render)
