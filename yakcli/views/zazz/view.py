"""The view of ZAZZ: its board, and the moves as keys and Tab offer them."""

from yakcli.core.moves import PASS, Move, Roll
from yakcli.games.zazz.position import ZazzPosition
from yakcli.views.family_view import Choice, FamilyView, TypedSoFar
from yakcli.views.terminal import RenderOptions
from yakcli.views.zazz.board import draw


def status(position: ZazzPosition, render: RenderOptions) -> list[str]:
    rules = position.throws.rules
    race = f"first to {rules.target}" + ", round played out" * (rules.finish == "round")
    deck = [f"deck {len(position.deck)}"] if position.kinds else []
    return [f"turn {position.number}", race, *deck]


def next_commands(position: ZazzPosition) -> list[str]:
    if not position.dice:
        return ["roll", "odds"]
    declining = ["pass"] if PASS in position.legal_moves() else []
    if position.card is None:
        return ["show --hand", "card CARD [DIE...]", *declining]
    plays = position.kinds[position.card].plays
    choice = " DIE" * len(plays[0].reroll) if len(plays) > 1 else ""
    return [f"card{choice}", *declining, "hint"]


def menu(position: ZazzPosition) -> list[list[Choice]]:
    cards = [list(map(Choice, position.kinds[card].plays)) for card in position.playable]
    return [*cards, [Choice(PASS)]] if PASS in position.legal_moves() else cards


def describe(position: ZazzPosition, move: Move) -> str:
    return "throw the dice" if isinstance(move, Roll) else move.text


def completions(position: ZazzPosition, typed: TypedSoFar) -> dict[str, str]:
    if typed.verb != "card":
        return {}
    if not typed.arguments:
        return dict.fromkeys(position.playable, "")
    return {
        die: ""
        for card in position.playable
        for play in position.kinds[card].plays
        if play.is_chosen and set(typed.arguments) <= {card, *play.reroll}
        for die in play.reroll
        if die not in typed.arguments
    }


VIEW: FamilyView[ZazzPosition] = FamilyView(
    status=status,
    draw=draw,
    next_commands=next_commands,
    menu=menu,
    describe=describe,
    has_boxes=False,
    pad_requests=lambda position, request: [request],
    likeliness=lambda position, move: 0,
    completions=completions,
)
