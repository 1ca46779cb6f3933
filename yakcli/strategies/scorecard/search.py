"""The search for a plan: play some games, fit the plan to their decisions, and play that plan.

The first games are of best play. A plan gets into positions that best play avoids, so the later
games are its own. The seeds are fixed, and so the result is always the same.
"""

from yakcli.core.rng_arrays import nth_seeds
from yakcli.strategies.scorecard.decisions import SampledCard
from yakcli.strategies.scorecard.line_search import LineSearch
from yakcli.strategies.scorecard.par_search import ParSearch
from yakcli.strategies.scorecard.plan import Plan
from yakcli.strategies.scorecard.vocabulary import Vocabulary
from yakcli.system.progress import Progress, WorkDone

_THROWS_BY_ROUND = (80_000, 160_000, 160_000, 320_000)  # Of all the games that a round plays.
_ROUNDS_WITH_NEW_PARS = 2  # After these, the pars are only improved.
_SPARE_LINES = 4  # A list that grows too long and is then pruned is better than one that stops.


def search(card: SampledCard, vocabulary: Vocabulary, lines: int, progress: Progress) -> Plan:
    """Find a good plan with at most so many lines before its last."""
    patterns, conditions = vocabulary.patterns(), vocabulary.conditions()
    done = WorkDone(progress, "Working out the strategy", sum(_THROWS_BY_ROUND))
    done.advance(0)
    plan, found = None, None
    for round_, throws in enumerate(_THROWS_BY_ROUND, 1):
        games = card.games_with(throws)
        decisions, actions, _ = card.play(plan, nth_seeds(round_, range(games)))
        par_search = ParSearch(decisions.only(actions > card.stop))
        if plan and round_ > _ROUNDS_WITH_NEW_PARS:
            pars = par_search.improve(plan.pars)
        else:
            pars = par_search.from_nothing(games)
        done.advance(throws // 2)

        holds = decisions.only(decisions.throws_left > 0)
        line_search = LineSearch(holds, games, pars, patterns, conditions)
        line_search.lines = found or line_search.lines
        line_search.grow(lines + _SPARE_LINES)
        line_search.revise()
        line_search.prune(lines)
        line_search.revise()
        plan, found = line_search.plan, line_search.lines
        del line_search  # The next round needs as much memory again.
        done.advance(throws // 2)
    assert plan
    return plan
