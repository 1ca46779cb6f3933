"""A histogram draws a distribution as bars in the terminal."""

from rich.text import Text

from yakcli.analysis.distribution import Distribution
from yakcli.core.text import percent
from yakcli.views.terminal import GOOD, RenderOptions

_MOST_BARS = 20
_BAR_STEPS = [step * 10**power for power in range(7) for step in (1, 2, 5)]


def histogram(scores: Distribution, render: RenderOptions) -> list[Text]:
    """Draw the bars. Those at the ends take in the outer thousandth on each side."""
    low, high = scores.percentile(0.1), scores.percentile(99.9)
    step = next(step for step in _BAR_STEPS if high // step - low // step < _MOST_BARS)
    shares = dict.fromkeys(range(low // step * step, high + 1, step), 0.0)
    for score, weight in scores.weights.items():
        shares[min(max(score, low), high) // step * step] += weight / scores.whole
    labels = [f"{start}-{start + step - 1}" if step > 1 else str(start) for start in shares]
    if len(labels) > 1 and min(scores.weights) < min(shares):
        labels[0] = f"under {min(shares) + step}"
    if len(labels) > 1 and max(scores.weights) >= max(shares) + step:
        labels[-1] = f"{max(shares)} up"
    width = max(map(len, labels))
    scale = min(60, render.width - width - 10) / max(shares.values())
    block = "█" if render.unicode else "#"
    return [
        Text.assemble(
            f"{label:>{width}} {percent(share, 1):>6} ", (block * round(share * scale), GOOD)
        )
        for label, share in zip(labels, shares.values(), strict=True)
    ]
