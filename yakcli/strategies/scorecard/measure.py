"""Testing a plan on games that its search did not see: its mean, and where it loses most."""

from collections.abc import Sequence

import numpy as np

from yakcli.core.rng_arrays import nth_seeds
from yakcli.runner.means import Moments
from yakcli.solver.scorecard.turn import keep_graph
from yakcli.strategies.results import CostlySituation
from yakcli.strategies.scorecard.decisions import MAX_REGRET, Sample, SampledCard, SampledDecisions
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
    """List the exceptions to the plan that would gain most, leaving out any like an earlier one."""
    decisions, actions, losses = sample
    _, throws, outcomes, _ = decisions.positions
    columns = outcomes, throws, actions
    groups = np.ravel_multi_index(columns, [column.max() + 1 for column in columns])
    by_group = np.bincount(groups, decisions.regrets[np.arange(len(actions)), actions])
    found = []
    for group in np.argsort(-by_group, kind="stable")[:_SITUATIONS_TRIED]:
        if by_group[group]:
            alike, action = decisions.only(groups == group), int(actions[groups == group][0])
            found.append(_best_exception(alike, action, conditions, titles, len(losses)))
    chosen: list[CostlySituation] = []
    for new in sorted(filter(None, found), key=lambda each: -each.loss * each.frequency):
        if not any(
            old.dice == new.dice or (old.move, old.better) == (new.move, new.better)
            for old in chosen
        ):
            chosen.append(new)
    return chosen[:_SITUATIONS]


def _best_exception(
    alike: SampledDecisions,
    action: int,
    conditions: Sequence[LineCondition],
    titles: Sequence[str],
    games: int,
) -> CostlySituation | None:
    """Find the condition and the move that gain most, where the same dice led to one action."""
    card, regrets = alike.card, alike.regrets.astype(float)
    is_met = np.stack([np.ones(len(alike)), *(each.is_met(alike.facts) for each in conditions)])
    gains, times = is_met @ (regrets[:, [action]] - regrets), is_met.sum(axis=1)
    is_ever_illegal = is_met @ (regrets == MAX_REGRET) > 0
    gains[is_ever_illegal] = gains[times < _MIN_TIMES] = gains[:, card.stop] = 0
    number, better = map(int, np.unravel_index(gains.argmax(), gains.shape))
    if gains[number, better] <= 0:
        return None
    die, dice = card.scoring.die, keep_graph(card.scoring).outcomes[alike.positions.outcomes[0]]
    points = alike.positions.points[is_met[number] > 0].max(axis=0)

    def words(action: int) -> str:
        if (box := action - card.stop - 1) < 0:
            held = [face for place, face in enumerate(dice) if action >> place & 1]
            return f"hold {die.spell(held) or 'nothing'}"
        if box == len(titles):
            return "take the random cross"
        return f"{'score' if points[box] else 'cross'} {titles[box]}"

    return CostlySituation(
        dice=die.spell(dice),
        rolls_left=int(alike.throws_left[0]),
        condition=conditions[number - 1].text if number else None,
        move=words(action),
        better=words(better),
        loss=float(gains[number, better] / times[number] * card.regret_unit),
        frequency=float(times[number] / games),
    )
