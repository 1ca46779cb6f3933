"""What plans say, and that the kernel and the engine follow them alike."""

from random import Random

import numpy as np
import pytest

from tests.helpers import play, start
from yakcli.coach.base import evaluator_for
from yakcli.core.rng_arrays import nth_seeds
from yakcli.games.arguments import as_ruleset
from yakcli.solver.goals import Points
from yakcli.solver.ranking import loss_of
from yakcli.strategies.scorecard.decisions import SampledCard
from yakcli.strategies.scorecard.line_search import LineSearch
from yakcli.strategies.scorecard.par_search import ParSearch
from yakcli.strategies.scorecard.plan import HoldLine, Pars, Plan
from yakcli.strategies.scorecard.vocabulary import Vocabulary


def vocabulary_of(rules, *settings):
    ruleset = as_ruleset(rules, settings)
    vocabulary = Vocabulary(ruleset.scoring, ruleset.worded_rules)
    return vocabulary.patterns(), vocabulary.conditions()


def line_of(rules, pattern, *conditions):
    patterns, known = vocabulary_of(rules)
    found = next(each for each in patterns if f"{each.text}: {each.action}".startswith(pattern))
    return HoldLine(found, tuple(next(c for c in known if c.text == text) for text in conditions))


@pytest.mark.parametrize(
    ("rules", "pattern", "dice", "move"),
    [
        ("yakzee", "Two or more alike:", "22553", "roll --hold 5,5"),
        ("yakzee", "Two or more alike:", "22255", "roll --hold 2,2,2"),
        ("yakzee", "Two or more alike, 4s or higher:", "22255", "roll --hold 5,5"),
        ("yakzee", "Two or more alike whose box is open", "66223", "roll --hold 2,2"),
        ("yakzee", "Any dice: hold the commonest", "12346", "roll --hold 6"),
        ("yakzee", "Any 5s or higher: hold them", "15566", "roll --hold 5,5,6,6"),
        ("yakzee", "Two different pairs:", "22336", "roll --hold 2,2,3,3"),
        ("yakzee", "Two different pairs:", "22233", "score full-house"),
        ("yakzee", "Two different pairs:", "22223", "roll --hold none"),
        ("yakzee", "Three or more in a row", "12346", "roll --hold 1,2,3,4"),
        ("yakzee", "Two or more in a row", "12456", "roll --hold 4,5,6"),
        ("yakzee", "A row with 2-3-4-5", "12345", "score run"),
        ("yakzee", "Run, or one die short", "12356", "roll --hold 2,3,5,6"),
        ("kismet", "Four or more dice of one colour", "11663", "roll --hold 1,1,6,6"),
        ("crag", "Two dice that total 9 or more", "146", "roll --hold 4,6"),
        ("crag", "Two or more of the faces 1-3-5", "155", "roll --hold 1,5"),
    ],
)
def test_a_line_holds_what_it_says(rules, pattern, dice, move):
    game = start(rules, "cross=choose")
    game = play(game, "score sixes x", f"roll --dice {dice}")
    boxes = len(game.position.scoring.names)
    plan = Plan((line_of(rules, pattern),), vocabulary_of(rules)[0][0], Pars((0,) * boxes, 1))
    assert plan.decide(game.position)[0].text == move


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ([], ""),
        (["Run is open"], ", if Run is open"),
        (["Run is open", "Chance is open"], ", if Run and Chance are open"),
        (["Run is open", "Chance is filled"], ", if Run is open and Chance is filled"),
        (["Run is open", "the bonus is not open"], ", if Run is open and the bonus is not open"),
    ],
)
def test_a_line_is_one_sentence(conditions, words):
    line = line_of("yakzee", "Four or more in a row", *conditions)
    assert line.text == f"Four or more in a row{words}: hold them"


def test_the_patterns_come_from_the_rules():
    def mentions(word, *rules):
        return any(word in pattern.text for pattern in vocabulary_of(*rules)[0])

    assert mentions("green", "kismet") and not mentions("total", "kismet")
    assert mentions("total", "crag") and not mentions("pairs", "crag")
    assert mentions("Große Straße", "kniffel")
    assert mentions("Ks or higher", "yakzee", 'labels=["9","T","J","Q","K","A"]')
    assert mentions("row", "yakzee") and not mentions("row", "yakzee", "tricks.run=false")


@pytest.mark.parametrize(
    "rules",
    [
        ["yakzee", 'labels=["9","T","J","Q","K","A"]'],
        ["crag", "fill=in-order"],
        ["yakzee", "joker=forced", "extra_bonus=50", "throws=4", "tricks.run.first_throw=20"],
        ["yakzee", "cross=choose", "bonus.needs=[40,60]", "bonus.points=[10,30]"],
        ["crag", "faces=[0,1,2,3,4,5,6,6]"],
    ],
    ids=" ".join,
)
def test_the_kernel_loses_what_the_engine_does_with_any_plan(rules):
    patterns, conditions = vocabulary_of(*rules)
    random, seeds = Random(1), nth_seeds(5, range(4))
    card = SampledCard(start(*rules).ruleset.scoring)
    for _ in range(5):
        lines = [
            HoldLine(pattern, tuple(random.sample(conditions, random.randrange(3))))
            for pattern in random.sample(patterns, 25)
        ]
        last = random.choice([pattern for pattern in patterns if pattern.as_last_line])
        pars = Pars(tuple(random.randrange(12) for _ in card.scoring.names), random.randint(1, 3))
        plan, losses = Plan(tuple(lines), last, pars), []
        for seed in seeds.tolist():
            game, loss = start(*rules, seed=seed), 0
            while not game.over:
                move = plan.decide(game.position)[0]
                loss += loss_of(evaluator_for(game.ruleset, Points()).rank(game.position), move)
                game = play(game, move.text)
            losses.append(loss)
        assert card.play(plan, seeds).losses == pytest.approx(losses, abs=1e-6)


@pytest.fixture(scope="module")
def sample():
    return SampledCard(as_ruleset("yakzee").scoring).play(None, nth_seeds(1, range(150)))


def regret_of(decisions, plan):
    return decisions.regrets[np.arange(len(decisions)), decisions.actions(plan)].sum(dtype=int)


def test_no_single_par_could_be_better(sample):
    endings = sample.decisions.only(sample.decisions.throws_left == 0)
    pars, nothing = ParSearch(endings).from_nothing(150), vocabulary_of("yakzee")[0][0]
    regrets = [
        regret_of(
            endings,
            Plan((), nothing, Pars((*pars.par[:box], par, *pars.par[box + 1 :]), pars.left_weight)),
        )
        for box in range(12)
        for par in range(52)
    ]
    assert regret_of(endings, Plan((), nothing, pars)) == min(regrets)


def test_each_new_line_gains_as_much_as_any_without_a_condition_could(sample):
    holds, pars = sample.decisions.only(sample.decisions.throws_left > 0), Pars((10,) * 12, 2)
    patterns, conditions = vocabulary_of("yakzee")
    search = LineSearch(holds, 0, pars, patterns, conditions)  # With no games, words cost nothing.
    for count in range(3):
        before = search.plan
        search.grow(count + 1)
        others = [
            Plan((*before.lines[:n], HoldLine(pattern), *before.lines[n:]), before.otherwise, pars)
            for n in range(count + 1)
            for pattern in patterns
        ]
        assert len(search.plan.lines) == count + 1
        assert regret_of(holds, search.plan) <= min(regret_of(holds, plan) for plan in others)
