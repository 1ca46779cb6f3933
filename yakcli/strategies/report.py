"""The report of `yak strategy`, for a terminal and as a page to print."""

from itertools import zip_longest

from yakcli.core.family import Rows
from yakcli.core.text import counted, points_lost
from yakcli.engine.variants import ruleset_label
from yakcli.report.output import Block, Report, Section, Unwrapped
from yakcli.strategies.results import CostlySituation, Strategy


def strategy_report(strategy: Strategy) -> Report:
    csv: list[tuple[object, ...]] = [("part", "name", "value")]
    csv += [("hold", *row) for row in _holds(strategy)]
    csv += [("par", *row) for row in strategy.par.items()]
    csv += [("card", rule.card, rule.below) for rule in strategy.cards]
    csv += [("mean", key, getattr(strategy, key)) for key in ("mean", "standard_error", "expected")]
    return Report(strategy, csv, strategy_blocks(strategy))


def strategy_blocks(strategy: Strategy) -> list[Block]:
    label = ruleset_label(strategy.rules, strategy.variant)
    blocks: list[Block] = [Section(label, _summary(strategy))]
    if strategy.how_to_hold:
        blocks += [Section("What to hold", strategy.how_to_hold), [("", "line"), *_holds(strategy)]]
    if strategy.how_to_score:
        blocks += [Section("Where to score", strategy.how_to_score), _pars_in_two_columns(strategy)]
    if strategy.costliest:
        blocks += [Unwrapped("Where it costs most:", "bold"), *map(_in_words, strategy.costliest)]
    if strategy.how_to_play:
        blocks.append(strategy.how_to_play)
    if strategy.cards:
        blocks.append([("card", "rule"), *((rule.card, rule.text) for rule in strategy.cards)])
    return blocks


def strategy_page(strategy: Strategy) -> str:
    from yakcli.report.printing import html_templates, printed_page  # Jinja is slow to load.

    is_digest = strategy.variant.startswith("#")  # That would tell a reader nothing.
    changes = "house rules" if is_digest else strategy.variant
    title = f"A strategy for {ruleset_label(strategy.rules, changes)}"
    template = html_templates("yakcli.strategies").get_template("strategy.html")
    body = template.render(
        title=title,
        strategy=strategy,
        summary=_summary(strategy),
        situations=map(_in_words, strategy.costliest),
    )
    return printed_page(title, body)


def _summary(strategy: Strategy) -> str:
    if strategy.how_to_play and not strategy.cards:
        return f"The mean of {strategy.subject} is {strategy.mean:.2f}."
    error = "exact" if strategy.cards else f"standard error {points_lost(strategy.standard_error)}"
    return (
        f"This strategy averages {strategy.mean:.2f} points for {strategy.subject} ({error}). "
        f"Best play averages {strategy.expected:.2f}."
    )


def _holds(strategy: Strategy) -> Rows:
    numbered = [(str(number), line.text) for number, line in enumerate(strategy.holds, 1)]
    return [*numbered, ("", strategy.otherwise)] if strategy.otherwise else []


def _pars_in_two_columns(strategy: Strategy) -> Rows:
    cells = [(strategy.titles[name], str(par)) for name, par in strategy.par.items()]
    if not (split := len(strategy.left_boxes)) or split == len(cells):
        return [("box", "par"), *cells]
    pairs = zip_longest(cells[:split], cells[split:], fillvalue=("", ""))
    return [("left box", "par", "right box", "par"), *((*left, *right) for left, right in pairs)]


def _in_words(situation: CostlySituation) -> str:
    throws = f"{counted(situation.rolls_left, 'throw')} left"
    when = f"{throws}, if {situation.condition}" if situation.condition else throws
    games = (
        f"1 game in {1 / situation.frequency:.0f}" if situation.frequency < 0.6 else "most games"
    )
    return (
        f"With {situation.dice} and {when}, it says to {situation.move}. "
        f"To {situation.better} averages {situation.loss:.1f} points more ({games})."
    )
