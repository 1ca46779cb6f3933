"""A check that version 1.1.0 refuses or skips each file of format 3, and leaves it as it is.

Usage: python -m tests.contract.check_older_release YAK

YAK is the command of an installed yak 1.1.0, which is commit 804db6d. That is why this is no test.
It prints each file's messages, and exits with 1 if any command did something else.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.contract.comparing import contains, json_values
from tests.contract.stored_files import answer, read_json
from tests.contract.test_format_3 import FIXTURES

TOO_NEW = "of format 3"
GAME_COMMANDS = [
    *("show -f {}", "log -f {}", "hint -f {}", "review -f {}", "replay -f {} --at 1"),
    *("roll -f {}", "undo -f {}", "auto --to-end -f {}", "player add Eve -f {}", "play -f {}"),
    *("new -f {}", "history add {}", "stats {}"),
]
RULES_COMMANDS = ["rules {}", "new -r {} -f new.json", "solve -r {}", "eval -r {} 12345"]
TOURNAMENT_COMMANDS = [
    *("tournament report {}", "tournament game {} 1", "stats {}"),
    *("tournament resume {} --games 8 --directory bots", "tournament add {} late=random"),
    *("tournament drop {} house", "tournament run greedy random --games 2 --out {}"),
]


def contents(folder="."):
    """Return the bytes of each file, apart from the empty locks and the history's cache."""
    files = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".index"]
    return {path: path.read_bytes() for path in files if path.stat().st_size}


class Checker:
    """A runner of the older yak in a copy of the fixtures, which counts what goes wrong."""

    def __init__(self, yak):
        self.yak, self.commands, self.failures = yak, 0, 0

    def run(self, command):
        self.commands += 1
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return subprocess.run(
            [self.yak, *shlex.split(command)],
            input="",
            capture_output=True,
            encoding="utf-8",
            env=variables | {"YAK_HISTORY": "history", "YAK_FILE": "g.json", "TZ": "UTC"},
            timeout=600,
        )

    def expect(self, is_right, what):
        if not is_right:
            self.failures += 1
            print(f"FAILED: {what}")

    def refuses(self, path, commands):
        before, messages = contents(), set()
        for command in commands:
            done = self.run(command.format(path))
            is_refusal = done.returncode in (2, 4) and "Traceback" not in done.stderr
            self.expect(is_refusal, f"{command.format(path)} exited with {done.returncode}")
            messages.add(" ".join(done.stderr.split()))
        self.expect(contents() == before, f"a command on {path} changed a file")
        print(path, *sorted(messages), sep="\n    ")

    def answers(self, command, stored):
        """Check that a command says nothing but what version 1.2.0 said."""
        done = self.run(command)
        said = json_values(done.stdout)[0] if done.returncode == 0 else None
        self.expect(said and contains(stored, said), f"{command} gave another answer")
        print(command, "gives the same answer", sep="\n    ")


def check_history(checker):
    paths = sorted(Path("history").glob("*.json"))
    too_new = {path: path.read_bytes() for path in paths if read_json(path)["format"] == 3}
    for command in ("history --json", "stats --json", "history --json"):  # The last has an index.
        done = checker.run(command)
        checker.expect(done.returncode == 0 and TOO_NEW in done.stderr, f"{command} did not warn")
        print(command, *done.stderr.splitlines(), sep="\n    ")
    listed = json_values(done.stdout)[0]["games"]
    checker.expect(len(listed) == len(paths) - len(too_new), "the history has other games")
    for command in ("history remove 1", "history add games/reopened.json", "practice -r yakzee"):
        checker.expect(checker.run(command).returncode == 0, f"{command} failed")
    checker.expect(too_new.items() <= contents("history").items(), "a kept game was changed")


def check(checker):
    for path in [*sorted(Path().glob("games/*.json")), min(Path().glob("history/imported-*"))]:
        if read_json(path)["format"] == 3:
            checker.refuses(path.as_posix(), GAME_COMMANDS)
        else:
            checker.answers(f"log -f {path.as_posix()} --json", answer(f"log-{path.stem}"))
    for path in sorted(Path().glob("rules/*.toml")):
        checker.refuses(path.as_posix(), RULES_COMMANDS)
    for path in sorted(Path().glob("*/tournament.json")):
        name = path.parent.name
        if read_json(path)["format"] == 3:
            checker.refuses(name, TOURNAMENT_COMMANDS)
        else:
            checker.answers(f"tournament report {name} --json", answer(f"report-{name}"))
    checker.refuses("bots/roster.toml", ["tournament run --roster {} --games 2 --out new"])
    check_history(checker)


def main(yak):
    checker, start = Checker(yak), os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(shutil.copytree(FIXTURES, folder, dirs_exist_ok=True))
        check(checker)
        os.chdir(start)
    print(f"{checker.commands} commands, {checker.failures} failures")
    return 1 if checker.failures else 0


if __name__ == "__main__":
    sys.exit(main(os.path.abspath(sys.argv[1])))
