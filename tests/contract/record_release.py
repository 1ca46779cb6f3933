"""Records what a released yak answers: python -m tests.contract.record_release YAK FOLDER

Each file of the folder is one sitting in an empty directory, a command a line. A recording is
made once, from the release itself, and test_release.py replays it ever after.
"""

import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

SEEDS = 1, 63, 2**53 - 1
QUESTIONS = ["log", "moves", "hint", "odds", "review"]
ROLLS = {
    "scorecard": ["11531", "66666", "23456", "22333", "12346"],
    "zazz": ["134 6 3 8 14", "123 5 6 7 11", "123 5 6 7 12", "124 4 4 4 4"],
}
REFUSED = [
    *("score nonsense", "score ''", "score chance", "hold 7", "hold 1", "release", "pass", "card"),
    *("roll --dice 1", "roll --hold 6", "undo", "undo 0", "new", "auto --bot nobody"),
    *("moves --json --csv", "show -f gone.json", "hint --dice 1"),
]
GENERAL = [
    *("rules --json", "rules --csv", "bot list --json", "bot list --csv", "nonsense", "roll --no"),
    *("new Ann Ann", "new ''", "new --seed -1", "new -r nonsense", "new --set dice=99", "show"),
    *("new bot:nobody", "new -f nowhere/g.json", "eval 1153", "eval 11731", "eval -i gone.txt"),
    *("simulate --games 0", "solve --set dice=8 --set sides=20", "solve --plot a.gif"),
    *("hint --card ones=2", "odds -r zazz --totals 250,0", "tournament report nowhere"),
    *("tournament run greedy --games 2 --out t", "tournament run ./gone random --games 2 --out t"),
    "hint --dice 66661 --rolls-left 1 --open chance,run --json",
    "hint --dice 23455 --card ones=3,run=x --json",
    "hint --dice 66612 --rolls-left 0 --open sixes --no-bonus --csv",
    "hint -r yahtzee --dice 44444 --card yahtzee=50,fours=12 --json",
    "hint -r yahtzee --set joker=free --dice 44444 --card yahtzee=x --json",
    "hint -r zazz-cards --dice '134 6 3 8 14' --card may-2 --json",
    "hint -r zazz-combat --dice '123 5 6 7 11' --card must-d20,must-2 --json",
    "odds --dice 23455 --json",
    "odds -r zazz --totals 180,200 --json",
    "solve --set cross=choose --set throws=2 --json",
    "new Ann bot:greedy --rounds 2 --seed 5 -f two.json --json",
    "roll --dice 62613 -f two.json --json",
    "roll --hold 66 --dice 645 -f two.json --json",
    "auto --to-end -f two.json --json",
    "review -f two.json --json",
    "tournament run optimal greedy random random --pairing knockout --games 4 --seed 2 "
    "--out k --json",
    "tournament run optimal greedy random --pairing gauntlet --fresh-dice --games 3 --seed 2 "
    "--out g --json",
    "tournament run optimal greedy random --seats 3 --games 12 --seed 2 --out s --json",
]


class Sitting:
    def __init__(self, yak, folder):
        self.yak, self.folder, self.lines = yak, folder, []

    def ask(self, command, stdin="", keep_output=True):
        done = subprocess.run(
            [self.yak, *shlex.split(command)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env={**os.environ, "YAK_FILE": "g.json"},
            timeout=600,
        )
        line = {"command": command, "stdin": stdin, "code": done.returncode}
        self.lines.append(line | ({"out": done.stdout} if keep_output else {}))
        return done.stdout

    def ask_both(self, command, stdin=""):
        for form in ("--json", "--csv"):
            self.ask(f"{command} {form}", stdin)

    def read(self, name):
        self.lines.append({"file": name, "out": Path(self.folder, name).read_text()})


def play(sitting, rules, seed):
    chooser = random.Random(seed)
    sitting.ask(f"new Ann Bob bot:optimal -r {rules} --seed {seed} --force --json")
    for number in range(16):
        moves = sitting.ask("moves").splitlines()
        if not moves:
            break
        if number in (1, 15) or (len(moves) > 1 and rules.startswith("zazz")):
            sitting.ask("hint --move")
            sitting.ask_both("hint")
        if number == 1 and not rules.startswith("zazz"):
            sitting.ask("hold --at 1 2 4 --json")
            sitting.ask("release --at 2 --json")
        move = chooser.choice(moves[:4] if number % 3 == 0 else moves)
        sitting.ask(f"{move} --json", keep_output=number < 3)
    for question in QUESTIONS:
        sitting.ask_both(question)
    for command in ("show", "undo 2", "auto --bot greedy", "auto --bot random"):
        sitting.ask(f"{command} --json", keep_output=seed == SEEDS[0])
    sitting.ask("auto --to-end --json", keep_output=False)
    sitting.read("g.json")
    sitting.ask("review --csv")
    for command in ("moves -q", "moves --json", "roll", "hint", "odds", "auto"):
        sitting.ask(command)
    for bot in ("random", "greedy", "optimal"):
        sitting.ask(f"simulate -r {rules} --bot {bot} --games 60 --seed {seed} --json")


def ruleset(sitting, rules):
    sitting.ask_both(f"rules {rules}")
    rolls = ROLLS["zazz" if rules.startswith("zazz") else "scorecard"]
    sitting.ask_both(f"eval -r {rules} {rolls[0]}")
    sitting.ask(f"eval -r {rules} --points {rolls[1]}")
    table = "who,dice\n" + "".join(f"P{at},{roll}\n" for at, roll in enumerate([*rolls, "9"]))
    sitting.ask_both(f"eval -r {rules} -i -", table)
    sitting.ask(f"solve -r {rules} --json")
    if rules not in ("yahtzee", "yatzy"):  # Their distributions take a minute each.
        sitting.ask(f"solve -r {rules} --csv")
    sitting.ask(f"simulate -r {rules} --games 200 --seed 4 --csv")
    sitting.ask(f"new Ann -r {rules} --seed 1 --json")
    for command in REFUSED:
        sitting.ask(command)
    for seed in SEEDS:
        play(sitting, rules, seed)
    run = f"tournament run optimal greedy random -r {rules} --games 14 --seed 7 --jobs 1 --out t"
    sitting.ask(f"{run} --json")
    sitting.read("t/results.jsonl")
    for command in ("report t --csv", "resume t --json", "game t 20 --json", "game t 99"):
        sitting.ask(f"tournament {command}")
    sitting.ask(run)


def general(sitting, _):
    for command in GENERAL:
        sitting.ask(command)
    for name in "kgs":
        sitting.read(f"{name}/results.jsonl")
    sitting.ask("bot new mine.py", keep_output=False)
    for command in ("bot new mine.py", "bot check mine.py --json", "bot check ./gone --json"):
        sitting.ask(command, keep_output=False)
    sitting.ask("tournament run mine.py greedy --games 4 --seed 3 --jobs 1 --out m --json")
    sitting.read("m/results.jsonl")
    for damaged in ("", "{", '{"format": 99}'):
        sitting.ask("show -f -", damaged)


def record(yak, target):
    target.mkdir()
    listed = subprocess.run([yak, "rules", "--json"], capture_output=True, timeout=60).stdout
    scripts = {each["name"]: ruleset for each in json.loads(listed)} | {"general": general}
    for name, script in scripts.items():
        with tempfile.TemporaryDirectory() as folder:
            script(sitting := Sitting(yak, folder), name)
        lines = (json.dumps(line, ensure_ascii=False) + "\n" for line in sitting.lines)
        (target / f"{name}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]), Path(sys.argv[2]))
