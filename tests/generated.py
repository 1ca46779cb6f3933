"""Small scorecard rulesets, made up by Hypothesis."""

from hypothesis import strategies as st

from yakcli.games.build import build_ruleset


@st.composite
def small_rulesets(draw, most_rounds=1):
    dice, sides = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    exactly = st.sampled_from([False, False, True])
    faces = st.fixed_dictionaries(
        {"face": st.integers(1, sides), "count": st.integers(1, dice), "exactly": exactly}
    )
    pairs = st.fixed_dictionaries({"groups": st.just([2]), "exactly": exactly})
    pattern = faces | pairs | st.sampled_from([{"run": 2}, {"run": [1, sides]}, {"any": True}])
    either = st.fixed_dictionaries({"either": st.lists(pattern, min_size=2, max_size=2)})
    worth = st.fixed_dictionaries(
        {
            "points": st.sampled_from(["sum", "matching", 1, 7, [7, 2]]),
            "plus": st.sampled_from([0, 0, 3]),
            "first_throw": st.sampled_from([0, 0, 4]),
        }
    )
    tricks = {"alike": {"groups": [dice], **draw(worth)}}
    for name, column in [("a", "left"), ("b", "left"), ("c", "right")][: draw(st.integers(1, 3))]:
        tricks[name] = {**draw(pattern | either), "column": column, **draw(worth)}
    left = [trick for trick in tricks.values() if trick.get("column") == "left"]
    most = sum({"1": 1, "7": 7}.get(str(t["points"]), dice) + t["plus"] for t in left)
    needs = st.just("all") | st.integers(1, most)
    return build_ruleset(
        {
            "family": "scorecard",
            "dice": dice,
            "sides": sides,
            "throws": draw(st.integers(1, 3)),
            "rounds": draw(st.integers(1, most_rounds)),
            "cross": draw(st.sampled_from(["random", "choose"])),
            "fill": draw(st.sampled_from(["any", "any", "in-order"])),
            "joker": draw(st.sampled_from(["none", "free", "forced"])),
            "extra_bonus": draw(st.sampled_from([0, 11])),
            "bonus": {"points": draw(st.sampled_from([0, 5, 5])), "needs": draw(needs)},
            "tricks": tricks,
        }
    )
