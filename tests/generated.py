"""Small scorecard rulesets, made up by Hypothesis."""

from hypothesis import strategies as st

from yakcli.games.build import build_ruleset


@st.composite
def small_rulesets(draw):
    dice, sides = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    points = st.sampled_from(["sum", "matching", 1, 7])
    faces = st.fixed_dictionaries({"face": st.integers(1, sides), "count": st.integers(1, dice)})
    others = st.sampled_from([{"groups": [2]}, {"run": 2}, {"run": [1, sides]}, {"any": True}])
    tricks = {"alike": {"groups": [dice], "points": draw(points)}}
    for name, column in [("a", "left"), ("b", "left"), ("c", "right")][: draw(st.integers(1, 3))]:
        tricks[name] = {**draw(faces | others), "column": column, "points": draw(points)}
    most = sum(
        t["points"] if t["points"] in (1, 7) else dice for n, t in tricks.items() if n in "ab"
    )
    needs = st.just("all") | st.integers(1, most)
    return build_ruleset(
        {
            "family": "scorecard",
            "dice": dice,
            "sides": sides,
            "throws": draw(st.integers(1, 3)),
            "cross": draw(st.sampled_from(["random", "choose"])),
            "joker": draw(st.sampled_from(["none", "free", "forced"])),
            "extra_bonus": draw(st.sampled_from([0, 11])),
            "bonus": {"points": draw(st.sampled_from([0, 5, 5])), "needs": draw(needs)},
            "tricks": tricks,
        }
    )
