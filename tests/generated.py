"""Generated test data: small scorecard rulesets, and games with every kind of entry."""

import random
from contextlib import suppress

from hypothesis import strategies as st

from tests.helpers import play, start
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.family import Seat
from yakcli.engine import players
from yakcli.engine.amend import Amendment, amend
from yakcli.engine.log import turns_of
from yakcli.games.families import build_ruleset


@st.composite
def small_rulesets(draw, max_rounds=1):
    dice, sides = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    exactly = st.sampled_from([False, False, True])
    faces = st.fixed_dictionaries(
        {"face": st.integers(1, sides), "count": st.integers(1, dice), "exactly": exactly}
    )
    pairs = st.fixed_dictionaries({"groups": st.just([2]), "exactly": exactly})
    pattern = faces | pairs | st.sampled_from([{"run": 2}, {"run": [1, sides]}, {"any": True}])
    either = st.fixed_dictionaries({"either": st.lists(pattern, min_size=2, max_size=2)})
    points = st.fixed_dictionaries(
        {
            "points": st.sampled_from(["sum", "matching", 1, 7, [7, 2]]),
            "plus": st.sampled_from([0, 0, 3]),
            "first_throw": st.sampled_from([0, 0, 4]),
        }
    )
    tricks = {"alike": {"groups": [dice], **draw(points)}}
    for name, column in [("a", "left"), ("b", "left"), ("c", "right")][: draw(st.integers(1, 3))]:
        tricks[name] = {**draw(pattern | either), "column": column, **draw(points)}
    left = [trick for trick in tricks.values() if trick.get("column") == "left"]
    maximum = sum(
        {"1": 1, "7": 7}.get(str(trick["points"]), dice) + trick["plus"] for trick in left
    )
    needs = st.just("all") | st.integers(1, maximum)
    return build_ruleset(
        {
            "family": "scorecard",
            "dice": dice,
            "sides": sides,
            "throws": draw(st.integers(1, 3)),
            "rounds": draw(st.integers(1, max_rounds)),
            "cross": draw(st.sampled_from(["random", "choose"])),
            "fill": draw(st.sampled_from(["any", "any", "in-order"])),
            "joker": draw(st.sampled_from(["none", "free", "forced"])),
            "extra_bonus": draw(st.sampled_from([0, 11])),
            "bonus": {"points": draw(st.sampled_from([0, 5, 5])), "needs": draw(needs)},
            "tricks": tricks,
        }
    )


def random_change(game, generator):
    seat, kind = generator.randrange(len(game.names)), generator.random()
    columns = game.ruleset.score_columns if "zazz" not in game.ruleset.rules.name else [""]
    points, trick = str(generator.choice([0, 3, 6, 8, 12, 20, 25])), generator.choice(columns)
    if kind < 0.45:
        game.require_in_progress()
        return game.apply(generator.choice(game.position.legal_moves()))
    if kind < 0.7:
        dice = "".join(generator.choices("1266", k=5))
        return play(game, f"score {trick} {generator.choice([points, f'--dice {dice}'])}")
    if kind < 0.82:
        line = generator.choice([turn[2] for turn in turns_of(game, seat)] or ["1"])
        change = generator.choice(
            [{"points": points}, {"to": trick}, {"options": {"--dice": "66612"}}]
        )
        return amend(game, Amendment(game.names[seat], line, **change))
    changes = [
        lambda: game.undo(generator.randint(1, 2)),
        game.redo,
        game.redo,
        lambda: players.add_player(game, Seat(generator.choice("ABCD"))),
        lambda: players.drop_player(game, seat),
        lambda: players.rename_player(game, seat, generator.choice("ABCD")),
    ]
    return generator.choice(changes)()


MIXED = [
    ("yakzee", "rounds=2", *(f"tricks.{name}=false" for name in ("ones", "twos", "threes", "run"))),
    ("yahtzee",),
    ("zazz-combat", "target=150", "cards.die_marked=8"),
    ("zazz-cards", "target=150", "finish=round"),
]


def mixed_games(rules, seed, changes):
    game, generator = start(*rules, players="AB", seed=seed), random.Random(seed)
    for _ in range(changes):
        with suppress(BadInput, IllegalMove):
            game = random_change(game, generator)
            yield game
