"""Testing a plan on games that its search did not see: its mean, and where it loses most."""

from collections.abc import Iterator, Sequence

import numpy as np

from yakcli.core.rng_arrays import nth_seeds
from yakcli.runner.means import Moments
from yakcli.solver.scorecard.turn import keep_graph
from yakcli.strategies.results import CostlySituation
from yakcli.strategies.scorecard.decisions import MAX_REGRET, Sample, SampledCard
from yakcli.strategies.scorecard.plan import LineCondition, Plan
from yakcli.system.progress import Progress

MAX_ERROR = 0.05
MAX_GAMES = 1_000_000  # This is reached only where points are many times those of the presets.
_SEED = 0  # The search's seeds are from 1 up.
_THROWS_AT_ONCE = 300_000
_SITUATIONS, _SITUATIONS_TRIED = 4, 60
_MIN_TIMES = 20  # A situation must come up so often in the first games.


def measure(
    card: SampledCard,
    plan: Plan,
    conditions: Sequence[LineCondition],
    titles: Sequence[str],
    progress: Progress,
) -> tuple[float, float, list[CostlySituation]]:
    """Return the plan's mean, the standard error of that, and its costliest situations."""
    at_once, losses, situations = card.games_with(_THROWS_AT_ONCE), Moments(), []
    games = at_once
    while games > losses.count:
        progress("Measuring the strategy", losses.count, games)
        numbers = range(losses.count, min(games, losses.count + at_once))
        sample = card.play(plan, nth_seeds(_SEED, numbers))
        if not losses.count:
            situations = _costliest(sample, conditions, titles)
        losses.add(sample.losses)
        if (error := losses.error or 0.0) > MAX_ERROR:
            games = min(MAX_GAMES, round(1.05 * losses.count * (error / MAX_ERROR) ** 2))
        else:
            games = losses.count
    return card.expected - losses.mean, error, situations


def _costliest(
    sample: Sample, conditions: Sequence[LineCondition], titles: Sequence[str]
) -> list[CostlySituation]:
    """List the exceptions to the plan that would gain most, with one for each throw of dice."""
    by_dice: dict[str, CostlySituation] = {}
    found = _exceptions(sample, conditions, titles)
    for situation in sorted(found, key=lambda each: -each.loss * each.frequency):
        by_dice.setdefault(situation.dice, situation)
    return list(by_dice.values())[:_SITUATIONS]


def _exceptions(
    sample: Sample, conditions: Sequence[LineCondition], titles: Sequence[str]
) -> Iterator[CostlySituation]:
    """Group decisions by dice, throw and move, and yield a better move for the worst groups."""
    decisions, actions, losses = sample
    card, (_, throws, outcomes, _) = decisions.card, decisions.positions
    die, every_outcome = card.scoring.die, keep_graph(card.scoring).outcomes
    shape = len(every_outcome), card.scoring.rules.throws, decisions.regrets.shape[1]
    groups = np.ravel_multi_index((outcomes, throws, actions), shape)
    by_group = np.bincount(groups, decisions.regrets[np.arange(len(actions)), actions])
    for group in np.argsort(-by_group, kind="stable")[:_SITUATIONS_TRIED]:
        outcome, throw, action = map(int, np.unravel_index(group, shape))
        own, dice = decisions.only(groups == group), every_outcome[outcome]
        is_met = np.stack([np.ones(len(own)), *(each.is_met(own.facts) for each in conditions)])
        regrets = own.regrets.astype(float)
        regrets[own.regrets == MAX_REGRET] = MAX_REGRET * len(own)  # It must always be legal.
        gains, times = is_met @ (regrets[:, [action]] - regrets), is_met.sum(axis=1)
        gains[times < _MIN_TIMES] = gains[:, card.stop] = 0
        number, better = map(int, np.unravel_index(gains.argmax(), gains.shape))
        if gains[number, better] <= 0:
            continue

        def words(action: int, dice: tuple[int, ...] = dice) -> str:
            if action > card.stop:
                box = action - card.stop - 1
                return f"take {titles[box]}" if box < len(titles) else "take the random cross"
            held = [face for place, face in enumerate(dice) if action >> place & 1]
            return f"hold {die.spell(held) or 'nothing'}"

        yield CostlySituation(
            dice=die.spell(dice),
            rolls_left=shape[1] - 1 - throw,
            condition=conditions[number - 1].text if number else None,
            move=words(action),
            better=words(better),
            loss=float(gains[number, better] / times[number] * card.expected / MAX_REGRET),
            frequency=float(times[number] / len(losses)),
        )
