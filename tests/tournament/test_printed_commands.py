"""Odd names are accepted, and the commands that yak prints for them can be pasted."""

import re
import shlex
from pathlib import Path

import pytest

from tests.helpers import shell
from yakcli.bots.entrants import read_entrants


@pytest.mark.parametrize(
    ("spec", "name", "command"),
    [
        ("Ann - v2=greedy", "Ann - v2", ["greedy"]),
        ("Ann -v2=greedy", "Ann -v2", ["greedy"]),
        ("Ann -v2=mine.py", "Ann -v2", ["mine.py"]),
        ("Ann -- v2=sh bot --depth=2", "Ann -- v2", ["sh", "bot", "--depth=2"]),
        ("yak bot --style=greedy", "yak", ["yak", "bot", "--style=greedy"]),
        ("elsewhere --depth=2", "elsewhere", ["elsewhere", "--depth=2"]),
        ("./gone --style=greedy", "gone", ["./gone", "--style=greedy"]),
    ],
)
def test_a_name_is_told_from_a_command(spec, name, command):
    Path("mine.py").touch()
    (entrant,) = read_entrants([spec])
    assert (entrant.name, list(entrant.command)) == (name, command)


def paste(text):
    """Run each command that ends a line of the text, and return how many there were."""
    commands = re.findall(r"(?m)yak (?:tournament|bot|simulate) .*$", text)
    for command in commands:
        result = shell(f"set -o pipefail; {command}")
        assert result.code == 0, (command, result.err)
    return len(commands)


@pytest.mark.slow
@pytest.mark.parametrize("odd", ["-x", "-Ann's  long name, with spaces"])
def test_printed_commands_run(yak, odd):
    starter = yak(["bot", "new", "--", f"{odd}.py"]).out
    assert paste(starter.replace("--games 1000", "--games 2")) == 3
    run = ["tournament", "run", "--games=2", f"--out={odd}", "--", f"{odd}.py", "greedy"]
    assert paste(yak(run).out) == 1
    assert paste(yak.attempt(run).err) == 1

    folder = shlex.quote(f"./{odd}")
    assert paste(yak(f"tournament report {folder} --losses").out.rpartition("moves:")[2]) == 3
    Path(odd, "results.jsonl").write_text("")
    assert paste(yak(f"tournament report {folder}").out) == 2

    with open(f"{odd}.py", "a") as file:
        file.write("# Changed.\n")
    assert paste(yak.refuses(f"tournament resume {folder} --games 4", 4).err) == 1
    assert yak(f"tournament resume {folder} --games 4 --json").json["games"] == 4
