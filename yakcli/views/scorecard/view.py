"""The view of scorecard games: their board, and the moves as keys and Tab offer them."""

from msgspec.structs import replace

from yakcli.core.moves import NO_CHANCE, PASS, Move, MoveRequest, Roll, typed_points
from yakcli.core.text import joined, noun_for
from yakcli.games.scorecard.position import PadScore, Score, ScorecardPosition
from yakcli.views.family_view import Choice, FamilyView, TypedSoFar
from yakcli.views.scorecard.board import draw
from yakcli.views.terminal import RenderOptions


def status(position: ScorecardPosition, render: RenderOptions) -> list[str]:
    rules, left = position.scoring.rules, position.rolls_left
    rounds = [f"round {position.round}/{rules.rounds}"] if rules.rounds > 1 else []
    turn = f"turn {position.number}/{len(rules.order)}"
    if position.scoring.is_in_order:
        turn += f", for {_next_trick(position)}"
    throws = [f"{left or 'no'} {noun_for(left, 'throw')} left"] * (render.pad is None)
    return [*rounds, turn, *throws]


def _next_trick(position: ScorecardPosition) -> str:
    return position.scoring.names[position.card.boxes.index(None)]


def next_commands(position: ScorecardPosition) -> list[str]:
    if not position.dice:
        return ["roll", "score TRICK POINTS"]
    throwing = ["hold FACES", *["release"] * bool(position.held), "roll"]
    ending = "pass" if PASS in position.legal_moves() else "score TRICK"
    return [*(throwing if position.rolls_left else []), ending, "hint"]


def menu(position: ScorecardPosition) -> list[list[Choice]]:
    if PASS in position.legal_moves():
        return [[Choice(PASS, is_cross=True)]]
    columns: dict[str, list[Choice]] = {}
    for score in position.scores():
        column = columns.setdefault(position.scoring.rules.tricks[score.trick].column, [])
        column.append(Choice(score, score.points, is_cross=not score.points))
    return list(columns.values())


def describe(position: ScorecardPosition, move: Move) -> str:
    if isinstance(move, Roll):
        return f"hold {joined(move.hold)} and throw" if move.hold else "throw all the dice"
    if isinstance(move, Score):
        words = f"score {move.trick} for {move.points}" if move.points else f"cross {move.trick}"
        extra = position.card_after(move, NO_CHANCE).extra_bonus - position.card.extra_bonus
        return words + f", and {extra} extra" * bool(extra)
    if position.scoring.is_in_order:
        return f"pass, and cross {_next_trick(position)}"
    return "pass, and cross a random trick"


def pad_requests(position: ScorecardPosition, request: MoveRequest) -> list[MoveRequest]:
    boxes = zip(position.scoring.names, position.card.boxes, strict=True)
    named = [replace(request, words=(name, *request.words)) for name, box in boxes if box is None]
    is_cross = request.dice is not None or typed_points(request.words[0]) == 0
    return [*named, *[replace(request, words=("x",))] * is_cross]


def likeliness(position: ScorecardPosition, move: Move) -> int:
    """Guess the box: 25 is a full house sooner than a sum, and 12 is three 4s, not four 3s."""
    if not isinstance(move, PadScore) or (move.all_alike and not move.dice):
        return 0
    trick = position.scoring.rules.tricks[move.trick]
    if isinstance(trick.points, int):
        return 9
    return max(1, 4 - abs(move.points // trick.face - 3)) if trick.face else 2


def completions(position: ScorecardPosition, typed: TypedSoFar) -> dict[str, str]:
    if typed.verb == "score":
        if not position.dice:  # The pad takes any open trick.
            scoring = position.scoring
            return {scoring.names[at]: "" for at in scoring.crossable(position.card.state.open)}
        return {score.trick: f"{score.points} points" for score in position.scores()}
    if not (position.dice and position.rolls_left):
        return {}
    if typed.verb == "roll":
        return {roll.arguments[-1]: "" for roll in position.rolls()}
    return _dice_to_mark(position, typed) if typed.verb in ("hold", "release") else {}


def _dice_to_mark(position: ScorecardPosition, typed: TypedSoFar) -> dict[str, str]:
    dice = [
        (at + 1, face)
        for at, face in enumerate(position.dice)
        if (at in position.held) == (typed.verb == "release")
    ]
    if typed.by_position:
        return {str(at): f"shows {face}" for at, face in dice if str(at) not in typed.arguments}
    places = {face: [at for at, shown in dice if shown == face] for _, face in dice}
    return {
        str(face): f"at {joined(places[face])}"
        for face in sorted(places)
        if typed.arguments.count(str(face)) < len(places[face])
    }


VIEW: FamilyView[ScorecardPosition] = FamilyView(
    status=status,
    draw=draw,
    next_commands=next_commands,
    menu=menu,
    describe=describe,
    has_boxes=True,
    pad_requests=pad_requests,
    likeliness=likeliness,
    completions=completions,
)
