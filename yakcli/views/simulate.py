"""The report of `yak simulate`."""

from yakcli.core.text import noun_for
from yakcli.tournament.simulation import Simulation
from yakcli.views.distribution import distribution_text, summary_json, weights_csv, weights_json
from yakcli.views.report import Report


def simulate_title(run: Simulation) -> str:
    games = f"{run.games:,} {noun_for(run.games, 'game')}"
    return f"{games} of {run.rules} by {run.bot}, seed {run.seed}"


def simulate_report(run: Simulation) -> Report:
    totals, error = run.totals, run.standard_error
    json = {
        "rules": run.rules,
        "bot": run.bot,
        "seed": run.seed,
        "games": run.games,
        "mean": totals.mean,
        "standard_error": error,
        "turns": run.turns,
        **summary_json(totals),
        "histogram": weights_json(totals, "games"),
    }
    figures = f"Mean {totals.mean:.3f}" + (f" (standard error {error:.3f})" if error else "")
    figures += f", sd {totals.sd:.3f}, in {run.turns:.5g} {noun_for(run.turns, 'turn')}."
    text = [f"{simulate_title(run)}.", figures, *distribution_text(totals)]
    return Report(json, weights_csv(totals, "games"), text)
