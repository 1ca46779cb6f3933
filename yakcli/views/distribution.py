"""The parts of a report that describe a distribution of scores."""

from yakcli.analysis.distribution import Distribution
from yakcli.core.family import Rows
from yakcli.views.report import Block

PERCENTILES = (1, 5, 25, 50, 75, 95, 99)


def summary_json(scores: Distribution | None) -> dict[str, object]:
    if scores is None:
        return dict.fromkeys(("sd", "median", "percentiles"))
    percentiles = {str(percent): scores.percentile(percent) for percent in PERCENTILES}
    return {"sd": scores.sd, "median": scores.percentile(50), "percentiles": percentiles}


def weights_json(scores: Distribution, unit: str) -> list[dict[str, float]]:
    return [{"score": score, unit: weight} for score, weight in scores.weights.items()]


def weights_csv(scores: Distribution, unit: str) -> list[tuple[object, object]]:
    return [("score", unit), *scores.weights.items()]


def distribution_text(scores: Distribution) -> list[Block]:
    percentiles: Rows = [
        ("percentile", *map(str, PERCENTILES)),
        ("score", *(str(scores.percentile(each)) for each in PERCENTILES)),
    ]
    return [percentiles, scores]
