"""The reasons why --extra and --first-throw can have no effect on an entry."""

from yakcli.core.move_request import MoveRequest
from yakcli.core.moves import Chance, Move
from yakcli.core.protocol import UnusedFlag
from yakcli.core.text import listed
from yakcli.games.scorecard.moves import PadScore, Score
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.rules import ScorecardRules, all_alike_trick


def unused_flags(
    position: ScorecardPosition, move: Move, chance: Chance, request: MoveRequest
) -> list[UnusedFlag]:
    """Explain each flag whose bonus was not paid. A flag that was only needless is no mistake."""
    unused = []
    if request.extra and position.card_after(move, chance).extra_bonus == position.card.extra_bonus:
        unused.append(_unused_extra(position, move))
    if request.first_throw and (why := _why_first_throw_was_not_paid(position, move)):
        unused.append(UnusedFlag(f"--first-throw had no effect: {why}"))
    return unused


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


def why_no_first_throw(rules: ScorecardRules, trick: str | None) -> str | None:
    """Say why a first throw scores like any other, in one trick or in all. Else return None."""
    paying = [name for name in rules.order if rules.tricks[name].first_throw]
    if not paying:
        return f"no trick of {rules.name} pays for a first throw. A rules file can set first_throw"
    if trick and trick not in paying:
        return f"a first throw pays only in {listed(paying)}, not in {trick}"
    if rules.throws == 1:
        return f"a turn of {rules.name} has only one throw, so its points are always added"
    return None
