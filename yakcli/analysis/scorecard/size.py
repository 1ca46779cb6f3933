"""The coach refuses at once a card that it could not solve in a few minutes and gigabytes."""

from math import comb

from yakcli.analysis.scorecard.state_index import StateIndex
from yakcli.core.errors import BadInput
from yakcli.games.scorecard.rules import most_points
from yakcli.games.scorecard.scoring import Scoring

MOST_KEEPS = 60_000
MOST_SLOTS = 2**27  # At 8 bytes each.
MOST_LEFT_SLOTS = 2**17
MOST_TRICKS = 24  # The engine is asked about each set of open tricks,
MOST_TRICKS_WITH_JOKER = 20  # and with a joker, for each face too.
MOST_WORK = 10**12  # Slots x keeps x throws.
_QUICK_DISTRIBUTION = 10**8


def _keeps(scoring: Scoring) -> int:
    return comb(scoring.rules.dice + scoring.rules.sides, scoring.rules.dice)


def is_solvable(scoring: Scoring) -> bool:
    index = StateIndex(scoring)
    return (
        _keeps(scoring) <= MOST_KEEPS
        and index.tricks <= (MOST_TRICKS_WITH_JOKER if scoring.joker.is_in_play else MOST_TRICKS)
        and index.slots <= MOST_SLOTS
        and index.needs << scoring.bonus.trick_count <= MOST_LEFT_SLOTS
        and index.slots * _keeps(scoring) * scoring.rules.throws <= MOST_WORK
    )


def has_quick_distribution(scoring: Scoring) -> bool:
    rules = scoring.rules
    totals = sum(most_points(rules, trick) + rules.extra_bonus for trick in scoring.tricks)
    return StateIndex(scoring).slots * (_keeps(scoring) + 3 * totals) <= _QUICK_DISTRIBUTION


def require_solvable(scoring: Scoring) -> None:
    if not is_solvable(scoring):
        raise too_large(scoring)


def require_solvable_turn(scoring: Scoring) -> None:
    if _keeps(scoring) > MOST_KEEPS:
        raise too_large(scoring)


def too_large(scoring: Scoring) -> BadInput:
    return BadInput(
        f"{scoring.rules.name} is too large to solve: {StateIndex(scoring).slots:,} card states, "
        f"each with {_keeps(scoring):,} ways to hold dice",
        "Use fewer tricks, dice or sides, or a lower bonus.needs",
    )
