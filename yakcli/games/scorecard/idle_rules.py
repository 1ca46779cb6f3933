"""An idle rule is a key of a scorecard game's rules that can never come into play."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from yakcli.core.dice import Dice
from yakcli.games.scorecard.patterns import points_for
from yakcli.games.scorecard.rules import ScorecardRules, Trick, most_points
from yakcli.games.scorecard.scoring import Scoring


def idle_rules(rules: ScorecardRules, plain: ScorecardRules) -> Iterator[tuple[str, str]]:
    """Yield each idle key, and why. The plain game has none that a variant could inherit."""
    scoring = Scoring(rules)
    all_alike = [(face,) * rules.dice for face in range(1, rules.sides + 1)]
    if len(rules.tricks) == 1:
        for key, is_on in (("joker", rules.joker != "none"), ("extra_bonus", rules.extra_bonus)):
            if is_on:
                yield key, "the card ends with its only trick"
    elif rules.joker == "free" and all(
        scoring.points(dice, True, True) == scoring.points(dice, False, True) for dice in all_alike
    ):
        yield "joker", "dice that are all alike achieve every such trick anyway"
    if rules.bonus and rules.bonus.points and rules.bonus.needs != "all":
        most = sum(
            _best_score(rules, trick) for trick in rules.tricks.values() if trick.column == "left"
        )
        if most < rules.bonus.needs:
            yield "bonus", f"the left column cannot total more than {most}"


def _best_score(rules: ScorecardRules, trick: Trick) -> int:
    """Return a trick's best score: with the faces that it names, and otherwise the highest."""
    if not isinstance(trick.points, str):
        return most_points(rules, trick)
    rolls: list[Dice] = []
    for pattern in trick.patterns:
        run = pattern.run if isinstance(pattern.run, tuple) else ()
        named = (pattern.face,) if pattern.face else run
        highest = range(rules.sides, 0, -1)[: 2 if named else rules.dice]
        rolls += combinations_with_replacement({*named, *highest}, rules.dice)
    has_joker = rules.joker != "none"
    return max(points_for(trick, dice, has_joker and len(set(dice)) == 1, True) for dice in rolls)
