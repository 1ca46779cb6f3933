"""The scorecard implementation of `Pad`: a line is a trick, and a sheet is one round's card."""

from msgspec.structs import replace

from yakcli.core.family import Pad, PlayedMove, UnusedFlag
from yakcli.core.moves import Move, MoveRequest, parse_points
from yakcli.core.text import joined
from yakcli.games.scorecard.position import PadPass, PadScore, Score, ScorecardPosition
from yakcli.games.scorecard.rules import ScorecardRules, all_alike_trick
from yakcli.games.scorecard.scoring import Scorecard
from yakcli.games.scorecard.text import find_trick, why_no_first_throw

Played = PlayedMove[ScorecardPosition]


class ScorecardPad(Pad[ScorecardPosition]):
    def __init__(self, rules: ScorecardRules) -> None:
        self._rules = rules

    def line_filled_by(self, played: Played) -> str | None:
        return played.move.trick if isinstance(played.move, Score) else played.chance.cross

    def find_line(self, typed: str) -> str:
        return find_trick(self._rules, typed)

    def replacement(self, played: Played, request: MoveRequest) -> MoveRequest:
        """Complete a request without points or dice, which only moves the entry to another box."""
        if request.dice is not None or parse_points(joined(request.words[1:])) is not None:
            return request
        position, move = played.position, played.move
        trick, options = request.words[0], dict(request.options)
        dice = move.dice if isinstance(move, PadScore | PadPass) else position.dice
        if dice:
            options["--dice"] = joined(dice)
            options.pop("--first-throw", None)
            if move.first_throw if isinstance(move, PadScore) else position.thrown == 1:
                options["--first-throw"] = ""
            return MoveRequest(
                "score", (trick,) if isinstance(move, Score) else (trick, "x"), options
            )
        if isinstance(move, PadScore) and move.all_alike:
            options["--extra"] = ""
        points = move.points if isinstance(move, Score) else 0
        return MoveRequest("score", (trick, str(points)), options)

    def unused_flags(self, played: Played, request: MoveRequest) -> list[UnusedFlag]:
        """Explain each flag whose bonus was not paid. One that was only needless is no mistake."""
        position, move = played.position, played.move
        unused = []
        is_extra_paid = self._card_after(played).extra_bonus > position.card.extra_bonus
        if request.has("--extra") and not is_extra_paid:
            unused.append(_unused_extra(position, move))
        if request.has("--first-throw") and (why := _why_first_throw_was_not_paid(position, move)):
            unused.append(UnusedFlag(f"--first-throw had no effect: {why}"))
        return unused

    def sheet(self, position: ScorecardPosition) -> int:
        return len(position.card.rounds) + 1

    def carry_over(self, position: ScorecardPosition, previous: Played) -> ScorecardPosition:
        return _with_card(position, position.mover, self._card_after(previous))

    def with_sheet(
        self, position: ScorecardPosition, seat: int, old: Played, new: Played
    ) -> ScorecardPosition:
        card, round_ = self._card_after(new), self.sheet(new.position)
        current = position.cards[seat]
        change = _round_total(card) - _round_total(self._card_after(old))
        rounds = list(current.rounds)
        if round_ <= len(rounds):
            rounds[round_ - 1] += change
        is_on_the_table = round_ == min(len(rounds) + 1, self._rules.rounds)
        shown = card if is_on_the_table else current
        corrected = replace(shown, total=current.total + change, rounds=tuple(rounds))
        return _with_card(position, seat, corrected)

    def _card_after(self, played: Played) -> Scorecard:
        if self.line_filled_by(played):
            return played.position.card_after(played.move, played.chance)
        return played.position.card


def _round_total(card: Scorecard) -> int:
    return card.total - sum(card.rounds)


def _with_card(position: ScorecardPosition, seat: int, card: Scorecard) -> ScorecardPosition:
    return replace(position, cards=(*position.cards[:seat], card, *position.cards[seat + 1 :]))


def _unused_extra(position: ScorecardPosition, move: Move) -> UnusedFlag:
    scoring, lead = position.scoring, "--extra had no effect"
    alike = all_alike_trick(scoring.rules)
    if not alike or not scoring.rules.extra_bonus:
        return UnusedFlag(f"{lead}: {scoring.rules.name} has no extra bonus. Leave it out")
    dice = move.dice if isinstance(move, PadScore) else position.dice
    if not isinstance(move, Score) or (dice and not scoring.joker.face_of(dice)):
        return UnusedFlag(f"{lead}: the bonus is for dice that are all alike, in a box you name")
    if move.trick == alike:
        return UnusedFlag(f"{lead}: the first {alike} earns no bonus. Give it with each later one")
    if position.card.boxes[scoring.index[alike]] == 0:
        return UnusedFlag(f"{lead}: {alike} is crossed. If it was scored, amend that entry")
    trick = scoring.rules.tricks[alike]
    points = trick.points + trick.plus if isinstance(trick.points, int) else None
    return UnusedFlag(f"{lead}: the bonus is paid only after {alike} is scored", alike, points)


def _why_first_throw_was_not_paid(position: ScorecardPosition, move: Move) -> str | None:
    rules = position.scoring.rules
    if not isinstance(move, Score) or not move.points:
        return "a cross scores nothing on any throw. Leave it out"
    if not rules.tricks[move.trick].first_throw:
        return why_no_first_throw(rules, move.trick)
    is_first = move.first_throw if isinstance(move, PadScore) else position.thrown == 1
    if is_first or rules.throws == 1:
        return None
    return "it goes with the dice. Amend the entry with both --dice and --first-throw"
