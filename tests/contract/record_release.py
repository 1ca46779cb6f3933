"""A recorder of a released yak's output.

Usage: python -m tests.contract.record_release YAK FOLDER [SESSION]...

Each file of the folder is one session in an empty directory. Each of its lines is a command, a
Python snippet, or a file that is written or read. A recording is made once, from the release
itself, and test_release.py replays it against every later version.
"""

import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.contract.release_scripts import SCRIPTS

ENVIRONMENT = {"YAK_FILE": "g.json", "YAK_HISTORY": "history", "TZ": "UTC"}
SEED = 63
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


class Session:
    """A recording of commands that run in one folder."""

    def __init__(self, yak, folder):
        self.yak, self.folder, self.lines = yak, folder, []

    def _run(self, arguments, stdin=""):
        return subprocess.run(
            arguments,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env=os.environ | ENVIRONMENT,
            timeout=600,
        )

    def ask(self, command, stdin="", keep_output=True):
        done = self._run([self.yak, *shlex.split(command)], stdin)
        line = {"command": command, "stdin": stdin, "code": done.returncode}
        self.lines.append(line | ({"out": done.stdout} if keep_output else {}))
        return done.stdout

    def python(self, code):
        """Record a snippet that uses the library and prints JSON."""
        done = self._run([Path(self.yak).with_name("python"), "-c", code])
        assert done.returncode == 0, done.stderr
        self.lines.append({"python": code, "out": done.stdout})

    def write(self, name, text):
        Path(self.folder, name).write_text(text, encoding="utf-8")
        self.lines.append({"write": name, "text": text})

    def ask_json_and_csv(self, command, stdin=""):
        for form in ("--json", "--csv"):
            self.ask(f"{command} {form}", stdin)

    def read(self, name):
        self.lines.append(
            {"file": name, "out": Path(self.folder, name).read_text(encoding="utf-8")}
        )


def play(session, rules, seed):
    chooser = random.Random(seed)
    session.ask(f"new Ann Bob bot:optimal -r {rules} --seed {seed} --force --json")
    for number in range(16):
        moves = session.ask("moves").splitlines()
        if not moves:
            break
        if number in (1, 15) or (len(moves) > 1 and rules.startswith("zazz")):
            session.ask("hint --move")
            session.ask_json_and_csv("hint")
        if number == 1 and not rules.startswith("zazz"):
            session.ask("hold --at 1 2 4 --json")
            session.ask("release --at 2 --json")
        move = chooser.choice(moves[:4] if number % 3 == 0 else moves)
        session.ask(f"{move} --json", keep_output=number < 3)
    for question in QUESTIONS:
        session.ask_json_and_csv(question)
    for command in ("show", "undo 2", "auto --bot greedy", "auto --bot random"):
        session.ask(f"{command} --json")
    session.ask("auto --to-end --json", keep_output=False)
    session.read("g.json")
    session.ask("review --csv")
    for command in ("moves -q", "moves --json", "roll", "hint", "odds", "auto"):
        session.ask(command)
    for bot in ("random", "greedy", "optimal"):
        session.ask(f"simulate -r {rules} --bot {bot} --games 60 --seed {seed} --json")


def ruleset(session, rules):
    session.ask_json_and_csv(f"rules {rules}")
    rolls = ROLLS["zazz" if rules.startswith("zazz") else "scorecard"]
    session.ask_json_and_csv(f"eval -r {rules} {rolls[0]}")
    session.ask(f"eval -r {rules} --points {rolls[1]}")
    table = "who,dice\n" + "".join(f"P{index},{roll}\n" for index, roll in enumerate([*rolls, "9"]))
    session.ask_json_and_csv(f"eval -r {rules} -i -", table)
    session.ask(f"solve -r {rules} --json")
    if rules not in ("yahtzee", "yatzy", "yacht"):  # Their distributions are slow.
        session.ask(f"solve -r {rules} --csv")
    session.ask(f"simulate -r {rules} --games 200 --seed 4 --csv")
    session.ask(f"new Ann -r {rules} --seed 1 --json")
    for command in REFUSED:
        session.ask(command)
    play(session, rules, SEED)
    run = f"tournament run optimal greedy random -r {rules} --games 14 --seed 7 --jobs 1 --out t"
    session.ask(f"{run} --json")
    session.read("t/results.jsonl")
    for command in ("report t --csv", "resume t --json", "game t 20 --json", "game t 99"):
        session.ask(f"tournament {command}")
    session.ask(run)


def general(session, _):
    for command in GENERAL:
        session.ask(command)
    for name in "kgs":
        session.read(f"{name}/results.jsonl")
    session.ask("bot new mine.py", keep_output=False)
    for command in ("bot new mine.py", "bot check mine.py --json", "bot check ./gone --json"):
        session.ask(command, keep_output=False)
    session.ask("tournament run mine.py greedy --games 4 --seed 3 --jobs 1 --out m --json")
    session.read("m/results.jsonl")
    for damaged in ("", "{", '{"format": 99}'):
        session.ask("show -f -", damaged)


def record(yak, target, names):
    target.mkdir(exist_ok=True)
    listed = subprocess.run([yak, "rules", "--json"], capture_output=True, timeout=60).stdout
    scripts = {entry["name"]: ruleset for entry in json.loads(listed)} | {"general": general}
    scripts |= SCRIPTS
    for name in names or scripts:
        with tempfile.TemporaryDirectory() as folder:
            scripts[name](session := Session(yak, folder), name)
        with (target / f"{name}.jsonl").open("x", encoding="utf-8") as file:
            file.writelines(json.dumps(line, ensure_ascii=False) + "\n" for line in session.lines)


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
