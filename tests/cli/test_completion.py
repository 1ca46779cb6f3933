import os
from pathlib import Path

import pytest

from tests.helpers import ROOT, need, shell
from tests.terminal import Terminal

SCRIPTS = ROOT / "completions"
SHELLS = {
    "bash": (["bash", "--norc"], f"source {SCRIPTS}/yak.bash"),
    "zsh": (["zsh", "-f"], f"fpath=({SCRIPTS} $fpath); autoload compinit; compinit -u -D"),
    "zsh-eval": (["zsh", "-f"], 'autoload compinit; compinit -u -D; eval "$(yak completion zsh)"'),
    "fish": (["fish", "--no-config"], f"source {SCRIPTS}/yak.fish"),
}


@pytest.mark.parametrize("name", SHELLS)
def test_tab_in_a_real_shell(yak, name, tmp_path):
    command, set_up = SHELLS[name]
    need(command[0])
    yak("new", "roll -d 66622")
    Path("damaged.json").write_text("{")
    with Terminal(*command, columns=200, HOME=str(tmp_path)) as terminal:
        terminal.send(f"{set_up}; echo $PWD-ready\r")
        terminal.expect(f"{tmp_path}-ready")
        for typed, completed in [
            ("yak sco\tfu\t", "yak score full-house"),
            ("yak hold 6 6 6 \t", "yak hold 6 6 6 2"),
            ("yak new -r zazz-com\t--set cards.mo\tdr\t", "zazz-combat --set cards.mode=draw"),
            ("yak new bot:op\t", "yak new bot:optimal"),
            ("yak tournament ru\tgree\t--pairing kn\t", "tournament run greedy --pairing knockout"),
            ("yak score -f dam\tfu\t.", "yak score -f damaged.json fu."),
        ]:
            terminal.send(f"\x15{typed}")
            terminal.expect(completed)
        terminal.send("\x15yak score \t" + "\t" * (name == "bash"))
        terminal.expect("sixes", "three-of-a-kind", *["25 points"] * (name != "bash"))
        assert "fives" not in terminal.text
        assert b"yak:" not in terminal.raw


def offers(yak, line):
    result = yak(["__complete", "zsh", *line.split(" ")])
    assert result.err == ""
    return [each.split("\t")[0] for each in result.out.splitlines()[1:]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("hold ", "1 2 6"),
        ("hold 6 ", "1 2"),
        ("hold --at 2 ", "4 5"),
        ("release ", "6"),
        ("roll --hold 6,", "6,6,6 6,6"),
        ("eval -r yatzy --trick t", "twos threes two-pairs three-of-a-kind"),
        ("hint --open chance,ru", "chance,run"),
        ("auto --bot ", "random greedy optimal"),
        ("solve --rules=yat", "--rules=yatzy"),
        (
            "solve --set tricks.yakzee.points=",
            "tricks.yakzee.points=sum tricks.yakzee.points=matching",
        ),
        ("tournament run me=gr", "me=greedy"),
        ("solve -rzazz --set tar", "target="),
        ("show --j", "--json"),
        ("completion ", "bash zsh fish"),
        ("nonsense ", ""),
        ("score -f gone.json ", ""),
    ],
)
def test_offers(yak, line, expected):
    yak("new", "roll -d 66621", "hold --at 1 3")
    assert offers(yak, line) == expected.split()


def test_cards_and_their_dice(yak):
    yak("new -r zazz-cards", "roll -d 134 6 3 8 14 card=must-2")
    assert offers(yak, "card ") == ["must-2"]
    assert offers(yak, "card must-2 d6 ") == ["d4", "d8", "d12", "d20"]
    assert offers(yak, "card must-2 d6 d4 ") == offers(yak, "score ") == []


def test_it_never_reads_stdin_or_a_pipe():
    os.mkfifo("fifo")
    for file in ("", "-f -", "-f fifo", "-f /dev/stdin"):
        script = f"yak new | yak roll | {{ yak __complete zsh score {file} ''; yak moves -q; }}"
        assert shell(script, timeout=60) == shell("true")
