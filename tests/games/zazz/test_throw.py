from itertools import combinations, product

import pytest

from yakcli.games.rules_file import load_ruleset


@pytest.mark.parametrize(
    ("dice", "in_1963", "modern"),
    [
        ("1 3 4 6 3 8 14", 20, 20),
        ("1 2 3 5 6 7 11", 100, 100),
        ("1 2 3 5 6 7 12", 0, 100),
        ("1 2 3 5 6 7 13", 13, 13),
        ("1 2 3 5 6 12 12", 24, 24),
        ("1 2 3 1 1 2 2", 49, 49),
        ("1 2 4 4 4 4 20", 86, 86),
        ("1 2 4 4 4 4 4", 66, 95),
    ],
)
def test_zazz_throws(yak, dice, in_1963, modern):
    for rules, points in (("zazz-1963", in_1963), ("zazz", modern)):
        score = yak(f"eval -r {rules} --json {dice}").json
        assert score["points"] == points == sum(part["points"] for part in score["parts"])
        assert score["blast_off"] == (points == 100)


@pytest.mark.parametrize(
    ("name", "figures"), [("zazz-1963", (1048428, 1728, 288)), ("zazz", (1077558, 2016, 0))]
)
@pytest.mark.slow
def test_zazz_over_all_throws(name, figures):
    rules = load_ruleset(name)
    others = list(product(*(range(1, sides + 1) for sides in (6, 8, 12, 20))))
    scores = [rules.score_roll(d4 + rest) for d4 in combinations(range(1, 5), 3) for rest in others]
    points = [score.points for score in scores]
    assert (
        sum(points),
        sum(score.json["blast_off"] for score in scores),
        points.count(0),
    ) == figures
