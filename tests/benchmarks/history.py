"""A history of 10,000 games."""

import os
import random
import shutil
import subprocess
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import (
    YAK,
    Cost,
    installed_release,
    medians,
    process,
    ratio,
    released_yak,
    whole,
    yak,
)
from tests.terminal import at_terminal

# 1.1.0 writes the games, since it cannot read a later format. These names are that release's.
FILL = """import random
from datetime import UTC, datetime, timedelta
from yakcli.core.protocol import Seat
from yakcli.engine.game import new_game
from yakcli.games.rules_file import load_ruleset
from yakcli.history.folder import History

ruleset, rng, history = load_ruleset(), random.Random(1), History("many")
for seed in range(10_000):
    names = rng.sample(["Ann", "Bob", "Cy", "Di", "Eve"], 2)
    game = new_game(ruleset, [Seat(name) for name in names], seed)
    while not game.over:
        game = game.apply(rng.choice(game.position.legal_moves()))
    history.keep(game, datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=seed))
"""


def last_move(folder):
    """Return a function that times a game's last move at a terminal, where the game is kept."""
    timed = f"TIMEFORMAT=%R; time YAK_HISTORY={folder} yak score 20 -f last.json"

    def work():
        yak("new Ann Bob -r zazz --set target=20 --force -f last.json")()
        terminal = at_terminal(timed)
        assert "kept in the history" in terminal.text
        return Cost(float(terminal.text.split()[-1]))

    return work


def importing():
    dice = random.Random(1)

    def tasks(games, form):
        days = (date(1990, 1, 1) + timedelta(number) for number in range(games))
        rows = (f"{day:{form}},{dice.randint(90, 300)},{dice.randint(90, 300)}\n" for day in days)
        Path("past.csv").write_text("Date,Ann,Bob\n" + "".join(rows))
        empty = partial(shutil.rmtree, "imported", ignore_errors=True)
        return [
            process(
                "env", "YAK_HISTORY=imported", each, "history", "import", "past.csv", before=empty
            )
            for each in (YAK, installed_release("1.2.0"))
        ]

    cases = [(games, "%F") for games in (1, 1000, 5000, 10_000)]
    for games, form in [*cases, (10_000, "%d/%m/%Y"), (10_000, "%d %B %Y")]:
        now, released = medians(3, *tasks(games, form))
        work = f"`history import` of {games:,} games with dates as {date(2025, 3, 14):{form}}"
        figures = f"{whole(now)}; 1.2.0: {whole(released)}"
        yield work, "linear, and no worse than 1.2.0", figures


def history():
    subprocess.run([Path(installed_release("1.1.0")).with_name("python"), "-c", FILL], check=True)
    os.environ["YAK_HISTORY"] = "many"
    forget = partial(Path("many/.index").unlink, missing_ok=True)
    released, first = medians(1, released_yak("stats", forget), yak("stats", forget))
    work = "`stats` of 10,000 two-player games, grading them all, once: 1.1.0 to now"
    yield work, "at least 5", f"{ratio(released, first)}; {whole(first)}"
    listing, stats = medians(9, yak("history"), yak("stats"))
    yield "`history`; `stats`, once graded", "about 1 s", f"{whole(listing)}; {whole(stats)}"
    many, few = medians(31, last_move("many"), last_move("few"))
    yield "A game's last move with that history, to one with a new history", "1", ratio(many, few)
