"""The odds of each trick, and the explanation of a hint.

A trick's odds are the chance to achieve it this turn, if every throw is spent on it. A hold is
explained by the tricks that it keeps safe and aims at, and a box by its points now and its cost
later.
"""

from collections import defaultdict

from yakcli.analysis.ranking import ranked
from yakcli.analysis.scorecard.best_play import best_play_of
from yakcli.analysis.scorecard.turn import TurnValues, keep_graph
from yakcli.core.moves import NO_CHANCE, Move, Roll
from yakcli.core.text import listed, whole_percent
from yakcli.games.scorecard.position import Score, ScorecardPosition
from yakcli.games.scorecard.scoring import Offer

_MAX_AIMS = 3
MIN_CHANCE_TO_MENTION = 0.05


class TrickChances:
    """The chances that the remaining throws give, if all are spent on one trick."""

    def __init__(self, position: ScorecardPosition) -> None:
        self._position, scoring = position, position.scoring
        self._graph = keep_graph(scoring)
        self._points = [
            dict(scoring.options(dice, position.card.state.open, False))
            for dice in self._graph.outcomes
        ]

    def chances(self, trick: str, above: int = 0) -> dict[Roll, float]:
        """Return, for each legal roll, the chance of more than `above` points in a trick."""
        position, index = self._position, self._position.scoring.index[trick]
        hits = [float(points.get(index, 0) > above) for points in self._points]
        by_keep = self._graph.keep_values(hits, position.rolls_left)
        return {roll: by_keep[self._graph.index[roll.hold or ()]] for roll in position.rolls()}

    def safe_tricks(self, roll: Roll) -> list[str]:
        """List the open tricks that score after a roll, however the thrown dice fall."""
        outcomes = self._graph.outcomes_from(self._graph.index[roll.hold or ()])
        return [
            name
            for index, name in enumerate(self._position.scoring.names)
            if all(self._points[outcome].get(index) for outcome in outcomes)
        ]


def explain(position: ScorecardPosition, move: Move, turn: TurnValues) -> str:
    """Say in a sentence what a move aims at or costs.

    `turn` is solved for the player's goal, but the cost of a box is always in points.
    """
    if isinstance(move, Roll):
        return _explain_roll(position, move, turn.endings_after(position, move))
    if not isinstance(move, Score):
        no_better_roll = ", and throwing again is worth no more" if position.rolls_left else ""
        return f"These dice achieve no open trick{no_better_roll}."
    verb = "Scoring" if move.points else "Crossing"
    words = f"{verb} {move.trick} {_describe_gain_and_cost(position, move)}"
    others = [score for score in position.scores() if score != move]
    if not others:
        return f"{words}."
    ranking = ranked(others, [turn.value_of_move(position, score) for score in others])
    other = others[[ranked_move.loss for ranked_move in ranking].index(0)]
    return f"{words}; the next best box, {other.trick}, {_describe_gain_and_cost(position, other)}."


def aims(position: ScorecardPosition, endings: dict[Offer, float]) -> list[Score]:
    """List what a hold aims at, the likeliest first, given how best play then ends the turn.

    Each aim is a trick with the points to beat, which are 0 unless the dice score there already.
    """
    scoring = position.scoring
    now = {score.trick: score.points for score in position.scores()}
    gains: dict[Score, float] = defaultdict(float)
    for (trick, points), chance in endings.items():
        name = scoring.names[trick]
        if points > now.get(name, 0):
            gains[Score(name, now.get(name, 0))] += chance
    # Rounding keeps the last bits of a sum from deciding a tie.
    likeliest = sorted(gains, key=lambda aim: (-round(gains[aim], 9), scoring.index[aim.trick]))
    main = [
        aim
        for aim in likeliest
        if gains[aim] >= MIN_CHANCE_TO_MENTION and not _only_adds_pips(position, aim)
    ]
    return main[:_MAX_AIMS] or likeliest[:1]


def _only_adds_pips(position: ScorecardPosition, aim: Score) -> bool:
    """Tell whether an aim is a higher sum in a box such as Chance, which most throws can bring."""
    return aim.points > 0 and not position.scoring.rules.tricks[aim.trick].face


def _explain_roll(position: ScorecardPosition, roll: Roll, endings: dict[Offer, float]) -> str:
    action = f"Holding {position.die.spell(roll.hold)}" if roll.hold else "Throwing all the dice"
    if not any(points for _, points in endings):
        return f"{action} ends in a cross, whatever falls."
    trick_chances = TrickChances(position)
    safe = trick_chances.safe_tricks(roll)
    words = action
    if safe:
        words += f" keeps {listed(_notable_tricks(position, roll, safe))} safe, and"
    # Before the first throw nothing is scored yet, so even a safe trick counts as a gain.
    wanted = [aim for aim in aims(position, endings) if aim.points or aim.trick not in safe]
    if wanted:
        goals = [
            _describe_aim(aim, roll, trick_chances, is_first=aim == wanted[0]) for aim in wanted
        ]
        words += f" goes for {listed(goals, 'or')}."
    else:
        words += " has no other aim."
    crossed = sum(chance for (_, points), chance in endings.items() if not points)
    if crossed >= MIN_CHANCE_TO_MENTION:
        words += f" The turn ends in a cross {whole_percent(crossed)} of the time."
    return words


def _notable_tricks(position: ScorecardPosition, roll: Roll, safe: list[str]) -> list[str]:
    """Leave out the boxes that a single held die makes safe, unless there are no others."""
    tricks, held = position.scoring.rules.tricks, roll.hold or ()
    return [name for name in safe if held.count(tricks[name].face) != 1] or safe


def _describe_aim(aim: Score, roll: Roll, trick_chances: TrickChances, is_first: bool) -> str:
    chances = trick_chances.chances(aim.trick, above=aim.points)
    chance, best = whole_percent(chances[roll]), whole_percent(max(chances.values()))
    figure = f"{chance} if chased" if is_first else chance
    if aim.points:
        return f"more than {aim.points} in {aim.trick} ({figure})"
    # `yak odds` gives the chance from the best hold for the trick, which may not be this one.
    if best != chance:
        figure += f"; another hold gives {best}"
    return f"{aim.trick} ({figure})"


def _describe_gain_and_cost(position: ScorecardPosition, score: Score) -> str:
    """Describe the points that a box gives now, and the expected points that it costs later."""
    before, after = position.card, position.card_after(score, NO_CHANCE)
    to_come, gain = best_play_of(position.scoring).to_come, after.total - before.total
    cost = to_come(before.state) - to_come(after.state)
    later = (
        f"costs {cost:z.1f}" if round(cost, 1) >= 0 else f"adds {-cost:.1f}, through the bonuses,"
    )
    return f"gives {gain} now and {later} later"
