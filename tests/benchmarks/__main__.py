"""The benchmarks. Usage: python -m tests.benchmarks [GROUP]...

Prints each figure beside its target. The figures go into docs/performance.md.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.balance import balance
from tests.benchmarks.bots import bots
from tests.benchmarks.envs import envs
from tests.benchmarks.history import history, importing
from tests.benchmarks.release import release
from tests.benchmarks.screen import screen
from tests.benchmarks.serve import serve
from tests.benchmarks.timing import (
    YAK,
    empty_cache,
    medians,
    process,
    ratio,
    time_statement,
    whole,
    yak,
)
from tests.benchmarks.tournaments import leagues, tournaments
from tests.benchmarks.winning import calibration, duel, goals, races

TYPER_APP = "import typer\napp = typer.Typer()\n@app.command()\ndef main():\n    {}\napp()\n"
RICH_TABLE = (
    "from rich.console import Console; from rich.table import Table; "
    "table = Table('a', 'b'); table.add_row('1', '2'); Console().print(table)"
)
PEER = "from yatzy_solver import Solver, Variant"
PEER_SOLVE = "solver = Solver.build(Variant('american'))"
YAHTZEE = "-r yahtzee --set joker=free"


def saved_game(name, options, turns):
    """Save a game of so many turns, and return a function that makes a task of a move in it."""
    yak(f"new A B --seed 1 -f {name} {options}")()
    for _ in range(turns):
        yak(f"auto -f {name}")()
    return lambda move: yak(f"{move} -f move.json", lambda: shutil.copy(name, "move.json"))


def moves():
    Path("empty.py").write_text(TYPER_APP.format("pass"))
    Path("table.py").write_text(TYPER_APP.format(RICH_TABLE))
    game, cards = saved_game("g.json", "", 12), saved_game("z.json", "-r zazz-cards", 12)
    long = saved_game("long.json", "--rounds 10", 0)
    yak("auto --to-end -f long.json")()
    yak("undo -f long.json")()
    yak("roll -f g.json")()
    empty, table, as_json, board, cards_json, cards_board, show, hint, late = medians(
        61,
        *(process(sys.executable, script) for script in ("empty.py", "table.py")),
        *(task_for(move) for task_for in (game, cards) for move in ("roll --json", "roll")),
        *(game("show"), game("hint"), long("undo --json")),
    )
    yield "A move as JSON, to an empty Typer app", "at most 1.1", ratio(as_json, empty)
    yield "The same in `zazz-cards`", "at most 1.1", ratio(cards_json, empty)
    yield "A move with the board, to a Typer app with a table", "at most 1.1", ratio(board, table)
    yield "The same in `zazz-cards`", "at most 1.1", ratio(cards_board, table)
    yield "A move at the end of ten rounds, to one in mid-game", "", ratio(late, as_json)
    yield "`hint`, cached, to `show`", "at most 1.3", ratio(hint, show)


def loading():
    yak(f"new {' '.join('ABCDEFGHIJKLMNOP')} --rounds 20 --seed 1 -f full.json")()
    yak("score chance 20 -f full.json")()
    yak("auto --bot greedy --to-end -f full.json")()
    shutil.copy("full.json", "amended.json")
    for points in range(10, 20):
        yak(f"amend A chance {points} --round 1 -f amended.json")()
    yak("new A B --seed 1 -f fresh.json")()
    files = "fresh.json", "full.json", "amended.json"
    fresh, full, amended = medians(9, *(yak(f"show -f {file}") for file in files))
    yield "`show` with 16 players and 20 rounds, to a new game", "", ratio(full, fresh)
    yield "The same after ten amendments of the first entry, to before", "", ratio(amended, full)


def rolls():
    dice = random.Random(1)
    with open("rolls.txt", "w") as plain, open("rolls.csv", "w") as table:
        table.write("id,d1,d2,d3,d4,d5\n")
        for number in range(10**6):
            roll = dice.choices("123456", k=5)
            print(*roll, file=plain)
            print(number, *roll, sep=",", file=table)
    with open("zazz.txt", "w") as throws:
        for _ in range(10**6):
            others = (dice.randint(1, sides) for sides in (6, 8, 12, 20))
            print(*dice.sample("1234", 3), *others, file=throws)
    files = "rolls.txt --json", "rolls.csv --csv", "zazz.txt --json -r zazz"
    plain, table, zazz = medians(3, *(yak(f"eval -i {file}") for file in files))
    yield "`eval --input`, a million rolls", "about 5 s, under 60 MB", whole(plain)
    yield "The same as CSV, with a column carried", "about 5 s, under 60 MB", whole(table)
    yield "A million ZAZZ throws", "about 5 s, under 60 MB", whole(zazz)


def coach():
    ours, peer = medians(9, yak(f"solve {YAHTZEE}", empty_cache), time_statement(PEER, PEER_SOLVE))
    yield (
        "Solve Yahtzee, cold: the peer's time to ours",
        "at least 12, under 200 MB",
        f"{peer.seconds / ours.seconds:.1f} ({peer.seconds:.1f} s to {whole(ours)})",
    )
    ours, peer = medians(
        9,
        yak(f"simulate {YAHTZEE} --games 1000000 --seed 1"),
        time_statement(f"{PEER}\n{PEER_SOLVE}", "solver.simulate(20_000, seed=1)"),
    )
    rates = 10**6 / ours.seconds, 20_000 / peer.seconds
    yield (
        "A million Yahtzee games: our games a second to the peer's",
        "at least 150",
        f"{rates[0] / rates[1]:.0f} ({rates[0]:,.0f} to {rates[1]:,.0f}; {whole(ours)})",
    )
    setup = (
        "import yakcli.solver.scorecard.tables\n"
        "from yakcli.solver.scorecard.best_play import best_play_of\n"
        "from yakcli.games.rules_file import load_ruleset"
    )
    (solve,) = medians(
        9, time_statement(setup, "best_play_of(load_ruleset().scoring).table.whole()", empty_cache)
    )
    yield "Solve Yakzee, cold, in process", "about 0.2 s", f"{solve.seconds:.2f} s"
    few, many = medians(3, *(yak(f"simulate --games {n} --seed 1") for n in (2 * 10**6, 2 * 10**7)))
    rate = f"{20 / many.seconds:.1f} million a second"
    yield "20 million Yakzee games", "8 million a second", rate
    yield "2 million, and 20 million", "the same memory", f"{whole(few)}; {whole(many)}"


def strategy():
    tasks = (yak(f"{command} -r yahtzee", empty_cache) for command in ("strategy", "solve"))
    cost, solve = medians(5, *tasks)
    measured = f"{ratio(cost, solve)}, {cost.megabytes:.0f} MB"
    yield "`strategy -r yahtzee`, cold, to a cold `solve`", "at most 40, under 1 GB", measured


def large():
    for rules in ("yahtzee", "yatzy"):
        (cost,) = medians(3, yak(f"solve -r {rules} --distribution", empty_cache))
        yield f"`solve -r {rules} --distribution`, cold", "about 4 s, under 500 MB", whole(cost)
    (cost,) = medians(1, yak("solve -r maxi-yatzy", empty_cache))
    solved = json.loads(subprocess.check_output([YAK, "solve", "-r", "maxi-yatzy", "--json"]))
    assert round(solved["expected"], 3) == 383.305, solved  # Published by jokkebk/maxiyatzy.
    yield "Solve Maxi Yatzy, cold, once", "about 60 s, under 2 GB", whole(cost)


DEFAULT_GROUPS = (
    moves,
    screen,
    serve,
    loading,
    rolls,
    coach,
    strategy,
    large,
    balance,
    bots,
    tournaments,
    leagues,
    release,
    goals,
    races,
    envs,
)
GROUPS = {
    group.__name__: group for group in (*DEFAULT_GROUPS, history, importing, calibration, duel)
}

if __name__ == "__main__":
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "YAK_FILE"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(YAK_CACHE="cache", YAK_HISTORY="off")
        os.environ["PATH"] = os.path.dirname(YAK) + os.pathsep + os.environ["PATH"]
        print("| Work | Target | Measured |\n| --- | --- | --- |")
        for name in sys.argv[1:] or [group.__name__ for group in DEFAULT_GROUPS]:
            for row in GROUPS[name]():
                print("|", " | ".join(row), "|", flush=True)
