"""The scorecard implementation of `Strategist`, with the words that say how to use a plan."""

from yakcli.core.errors import BadInput
from yakcli.core.moves import Move
from yakcli.engine.variants import variant_of
from yakcli.games.scorecard.position import Score, ScorecardPosition
from yakcli.games.scorecard.ruleset import ScorecardRuleset
from yakcli.games.scorecard.scoring import Scoring, is_cross_chosen
from yakcli.games.scorecard.text import explain_die
from yakcli.solver.scorecard import size
from yakcli.solver.scorecard.best_play import best_play_of
from yakcli.strategies.base import Advice, Strategist
from yakcli.strategies.results import HoldRule, Strategy
from yakcli.strategies.scorecard.plan import Pars, Plan
from yakcli.strategies.scorecard.vocabulary import Vocabulary, box_title
from yakcli.system.progress import Progress

MAX_KEEPS = 7000  # As of five d12s, or of eight d7s.
_TIMES = {2: "twice", 3: "three times"}


class ScorecardStrategist(Strategist[ScorecardPosition]):
    ruleset: ScorecardRuleset
    plan_type = Plan

    def work_out(self, progress: Progress) -> tuple[Strategy, object]:
        # Imported late, since following a strategy needs no NumPy.
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

        from yakcli.strategies.scorecard.decisions import SampledCard
        from yakcli.strategies.scorecard.measure import measure
        from yakcli.strategies.scorecard.search import search

        scoring, rules = self.ruleset.scoring, self.ruleset.worded_rules
        size.require_solvable(scoring)
        if (keeps := size.keep_count(scoring)) > MAX_KEEPS:
            raise BadInput(
                f"{rules.name} is too large for a strategy: it has {keeps:,} ways to hold dice, "
                f"and the limit is {MAX_KEEPS:,}",
                "Use fewer dice or sides",
            )
        best_play_of(scoring).table.prepare(progress)
        card, vocabulary = SampledCard(scoring), Vocabulary(scoring, rules)
        titles = {name: box_title(rules, name) for name in scoring.names}
        conditions = vocabulary.conditions()
        # The matrix products are small. On a busy machine, NumPy's threads make them far slower.
        with threadpool_limits(1, "blas"):
            plan = search(card, vocabulary, self.lines, progress)
            mean, error, costliest = measure(card, plan, conditions, [*titles.values()], progress)
        has_holds = rules.throws > 1
        strategy = Strategy(
            rules=rules.name,
            variant=variant_of(self.ruleset),
            subject="the first round's card" if len(set(self.ruleset.scorings)) > 1 else "one card",
            mean=mean,
            standard_error=error,
            expected=card.expected,
            holds=tuple(HoldRule(line.text) for line in plan.lines),
            otherwise=_otherwise(plan) if has_holds else None,
            how_to_hold=_how_to_hold(scoring, plan) if has_holds else None,
            par=dict(zip(scoring.names, plan.pars.par, strict=True)),
            titles=titles,
            left_boxes=scoring.names[: scoring.left_count],
            left_weight=plan.pars.left_weight,
            how_to_score=_how_to_score(scoring, plan.pars),
            costliest=tuple(costliest),
        )
        return strategy, plan

    def advise(self, position: ScorecardPosition, played: Move | None = None) -> Advice:
        plan: Plan = self.plan
        move, index = plan.decide(position)
        if not isinstance(move, Score):
            return _line_advice(plan, move, index)
        # Where a line says to stop, the table still has to say where to score.
        title = box_title(self.ruleset.worded_rules, move.trick)
        reason = f"{title} has the highest margin, {plan.pars.margin(position, move):+}"
        if index is None or isinstance(played, Score):
            return Advice(move, "par table", "Take the box with the highest margin", reason)
        advice = _line_advice(plan, move, index)
        return advice._replace(reason=f"{advice.text}. {reason}")


def _line_advice(plan: Plan, move: Move, index: int | None) -> Advice:
    if index is None:
        return Advice(move)
    if index == len(plan.lines):
        return Advice(move, "last line", _otherwise(plan))
    return Advice(move, f"line {index + 1}", plan.lines[index].text)


def _otherwise(plan: Plan) -> str:
    return f"{'Otherwise' if plan.lines else 'Always'} {plan.otherwise.as_last_line}"


def _how_to_hold(scoring: Scoring, plan: Plan) -> str:
    sentences = [
        "While a throw is left, follow the first line that fits, and throw the other dice.",
        "If it fits in several ways, hold the most dice, and of those the highest.",
        "If that is all the dice, stop and score.",
    ]
    if plan.otherwise.as_last_line.startswith("hold"):
        sentences.append("If even the last line finds no dice, throw them all.")
    return " ".join([*sentences, *explain_die(scoring.die)])


def _how_to_score(scoring: Scoring, pars: Pars) -> str:
    margin = "A box's margin is what your dice score there, less its par."
    if pars.left_weight > 1:
        margin += (
            f" For a left box while the bonus is open, it is {_TIMES[pars.left_weight]} that, "
            "even if it is below 0."
        )
    choice = "Of the boxes that you may fill, take the one with the highest margin"
    if is_cross_chosen(scoring.rules):
        choice += ", even for 0 points."
    else:
        choice += ". If there is none, take the random cross."
    sentences = [margin, choice, "On a tie, take the one that comes first on the card."]
    if scoring.bonus.needs_all:
        sentences.append("The bonus is open until you earn it, or cross a left box.")
    elif len(scoring.bonus.tiers) > 1:
        sentences.append("The bonus is open while you can still reach its next step.")
    elif scoring.bonus.tiers:
        sentences.append("The bonus is open until you earn it, or can no longer reach it.")
    return " ".join(sentences)
