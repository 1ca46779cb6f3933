"""A scorecard position is built here from what a bot was sent."""

from yakcli.analysis.position_spec import require_within, seat_named
from yakcli.analysis.scorecard.position_spec import require_possible
from yakcli.analysis.scorecard.size import require_solvable_turn
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.family import is_in_step, next_seat
from yakcli.core.text import joined, listed
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardPlayer, ScorecardRuleset, ScorecardTurn
from yakcli.games.scorecard.scoring import Scorecard


def position_sent(
    ruleset: ScorecardRuleset, players: list[ScorecardPlayer], turn: ScorecardTurn
) -> ScorecardPosition:
    rules, mover = ruleset.rules, seat_named([each.name for each in players], turn.player)
    require_solvable_turn(ruleset.scoring)
    cards = tuple(_card(ruleset, player) for player in players)
    if None not in cards[mover].boxes:
        raise BadInput("the player to move has no open trick")
    dice = ruleset.read_roll(joined(turn.dice, ",")) if turn.dice else ()
    fewest, most = (0, rules.throws - 1) if dice else (rules.throws, rules.throws)
    require_within("rolls_left", turn.rolls_left, fewest, most)
    turns = [card.turns for card in cards]
    rounds_done, filled = divmod(turns[mover], len(rules.order))
    return ScorecardPosition(
        ruleset.scoring_in(rounds_done + 1),
        cards,
        mover,
        round=rounds_done + 1,
        number=filled + 1,
        thrown=rules.throws - turn.rolls_left,
        dice=dice,
        is_catching_up=not is_in_step(turns) or mover != next_seat(turns),
    )


def _card(ruleset: ScorecardRuleset, player: ScorecardPlayer) -> Scorecard:
    require_within("the number of finished rounds", len(player.rounds), 0, ruleset.rules.rounds - 1)
    require_within("a total", player.total, 0, limits.TOTAL)
    scoring = ruleset.scoring_in(len(player.rounds) + 1)
    if player.card.keys() != set(scoring.names):
        raise BadInput(f"a card must have the tricks {listed(scoring.names)}")
    for trick, points in player.card.items():
        require_possible(scoring, trick, points or 0)
    boxes = tuple(player.card[trick] for trick in scoring.names)
    bonuses = player.bonus, player.extra_bonus
    return Scorecard(boxes, scoring.state_of(boxes), *bonuses, player.total, player.rounds)
