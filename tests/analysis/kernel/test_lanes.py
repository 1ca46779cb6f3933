import numpy as np
from pytest import approx

from yakcli.analysis.kernel.lanes import solve_lanes
from yakcli.analysis.scorecard.transitions import Transitions
from yakcli.games.rules_file import load_ruleset


def lanes_of(ruleset, worth, lanes):
    transitions = Transitions(ruleset.scoring)
    names = ruleset.rules.order
    worths = [
        [worth(names[e.trick], e.points, lane) for lane in lanes] for e in transitions.endings
    ]
    return solve_lanes(transitions.tables, np.array(worths, np.float32)).tolist()


def test_lanes_can_be_the_points_still_needed():
    def reaches(trick, points, needed):
        return float(points >= needed) if trick == "chance" else -np.inf

    chances = lanes_of(load_ruleset(), reaches, range(5, 32))
    five_sixes = (1 - (5 / 6) ** 3) ** 5
    assert [chances[0], *chances[-2:]] == approx([1, five_sixes, 0], abs=1e-6)
    assert chances == sorted(chances, reverse=True)


def test_the_draw_is_the_mean_of_the_legal_crosses():
    def worth(trick, points, lane):
        crosses = {"yakzee": 0.0, "run": 0.5 if lane else -np.inf}
        return (
            1.0
            if (trick, points) == ("yakzee", 50)
            else -np.inf
            if points
            else crosses.get(trick, -np.inf)
        )

    five_alike = 2783176 / 6**10
    expected = [five_alike, five_alike + (1 - five_alike) * 0.25]
    assert lanes_of(load_ruleset(), worth, [0, 1]) == approx(expected, abs=1e-6)
