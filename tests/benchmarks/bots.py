"""Benchmarks of measuring a bot with `yak simulate`."""

import json
import shutil
import subprocess

from tests.benchmarks.timing import YAK, medians, ratio, released_yak, whole, yak


def bots():
    yak("bot new measured.py")()
    ours, released = medians(
        3,
        yak("simulate --bot measured.py --games 20000 --jobs 1 --seed 1"),
        # The cheapest opponent, since 1.1.0 can measure a bot only in a match.
        released_yak(
            "tournament run measured.py random --games 2000 --jobs 1 --seed 1 --out measured",
            lambda: shutil.rmtree("measured", ignore_errors=True),
        ),
    )
    rates = 20_000 / ours.seconds, 2000 / released.seconds
    yield (
        "`simulate` of the starter bot, graded, on one core, to a 1.1.0 tournament",
        "at least 5",
        f"{rates[0] / rates[1]:.1f} ({rates[0]:,.0f} to {rates[1]:,.0f} games a second)",
    )

    line = "simulate --bot optimal --bot greedy --games 20000 --seed 1 --json"
    greedy = json.loads(subprocess.check_output([YAK, *line.split()]))["bots"][-1]
    assert greedy["graded"] == 20_000
    plain, adjusted = greedy["standard_error"], greedy["adjusted_error"]
    yield (
        "Games that `greedy` needs for the same error: plain to adjusted",
        "at least 5",
        f"{(plain / adjusted) ** 2:.0f} (standard errors of {plain:.3f} and {adjusted:.3f})",
    )

    for games in 10_000, 5_000_000:
        line = f"simulate --bot greedy --games {games} --seed 1"
        ours, released = medians(15, yak(line), released_yak(line))
        yield (
            f"`simulate` of {games:,} games of `greedy`, to 1.1.0",
            "about 1",
            ratio(ours, released),
        )

    few, many = medians(
        1, *(yak(f"simulate --bot measured.py --games {n}") for n in (25_000, 75_000))
    )
    yield (
        "25,000 games of the starter, and 75,000",
        "the same memory",
        f"{whole(few)}; {whole(many)}",
    )
