"""The pad and the tutor of `yak play`."""

import pytest

from tests.helpers import RULESETS, start
from tests.terminal import Terminal
from yakcli.analysis.goals import Win
from yakcli.engine.store import GameInMemory
from yakcli.lessons.tutor import Tutor
from yakcli.service import GameService
from yakcli.tui.keyboard import keys_in
from yakcli.tui.session import Session
from yakcli.views.terminal import RenderOptions


def after(keys, game, **options):
    """Return the screen and the log. Among the keys, | is Enter, < is Backspace and V is down."""
    session = Session(GameService(GameInMemory(game)), game, **options)
    for key in keys:
        session.press({"|": "enter", "V": "down", "<": "backspace"}.get(key, key))
    screen = " ".join(line.plain.strip() for line in session.lines(RenderOptions(), 24))
    return screen, [step.move.text for step in session.game.steps()]


@pytest.mark.parametrize(
    ("rules", "keys", "log"),
    [
        (
            "yahtzee",
            "18|25|30|12|",
            ["sixes 18", "full-house 25", "small-straight 30", "fours 12"],
        ),
        ("yahtzee", "33324<2|xVV|", ["full-house --dice 3,3,3,2,2", "twos x"]),
        ("yahtzee", "50|20Ve|", ["yahtzee 50", "fours 20 --extra"]),
        ("yakzee", "11246|x|", ["chance --dice 1,1,2,4,6", "x"]),
        ("zazz", "20|", ["20"]),
    ],
)
def test_a_turn_takes_a_few_keys(rules, keys, log):
    assert after(keys, start(rules), is_pad=True)[1] == [f"score {entry}" for entry in log]


def test_nothing_is_entered_by_mistake():
    for keys, words in {
        "|": "Type the turn's",
        "99|": "No roll scores 99",
        "x|": "Choose the box",
    }.items():
        screen, log = after(keys, start("yahtzee"), is_pad=True)
        assert (words in screen, log) == (True, [])


WORDS = ["12 fours", "25 full house", "full house", "fours 12", "FOURS 12", "12fours", "33322 fh"]
WORDS += ["?full house"]  # Typed while the help is showing.
WORDS += ["x run", "house 25", "3 of a kind", "50 yatzy", "yatzy 50", "Bob: 4 quads", "ones 3"]
WORDS += ["Hugo 12", "Mum 12", "Ruby 12", "upper 12"]


@pytest.mark.parametrize("words", WORDS)
def test_words_on_the_pad_change_no_entry(words):
    game, entries = start("yatzy", players="ABCD"), "18|20|22|24|u|"  # Redo has work to do, too.
    screen, log = after(f"{entries}{words}|", game, is_pad=True)
    assert log == after(entries, game, is_pad=True)[1]
    assert len(log) == 3
    assert "Type only points, dice or x" in screen


@pytest.mark.parametrize("words", ["12 fours", "full house", "ones 3"])
def test_words_after_the_last_turn_change_no_entry(words):
    screen, log = after(f"20|{words}|", start("zazz-1963", "target=10"), is_pad=True)
    assert (log, "The game is over" in screen) == (["score 20"], True)


def test_a_command_that_can_lose_an_entry_waits_for_enter():
    screen, log = after("18|u|y", start("yahtzee"), is_pad=True)
    assert (log, "Press Enter to redo" in screen) == ([], True)
    assert after("18|u|y|", start("yahtzee"), is_pad=True)[1] == ["score sixes 18"]
    assert after("20|u|y|", start("zazz"), is_pad=True)[1] == ["score 20"]


def test_letters_are_commands_again_once_the_text_is_cleared():
    assert after([*"18|12 fours", "escape", "u", "|"], start("yahtzee"), is_pad=True)[1] == []


@pytest.mark.parametrize(
    "sequence",
    [
        *("\x1bb", "\x1bu", "\x1bé", "\x1b\r", "\x1b\x7f", "\x1b\x1b[A", "\x1b[1;3D"),  # Alt
        *("\x1bOP", "\x1bOQ", "\x1bO2Q", "\x1b[15~", "\x1b[[A", "\x1b[23^"),  # Function keys
        *("\x1b[117;3u", "\x1b[?1u", "\x1b[<0;1;1m", "\x1b[M uu", "\x1b]11;rgb:a/a/a\x07"),
    ],
)
def test_alt_function_and_unknown_keys_are_dropped_whole(sequence):
    assert keys_in(f"1{sequence}2\x1b[A\x1b") == ["1", "2", "up", "escape"]


def test_alt_keys_leave_a_prompt_open(yak):
    with Terminal("yak", "play", "--pad", "Ann", "-r", "yahtzee") as terminal:
        terminal.expect("Ann: _")
        terminal.send("18\r\x1bu\x1b[[Apadd \x1bbCy\r")
        terminal.expect("Cy joined")
    assert [entry["move"] for entry in yak.game["log"]] == ["score sixes 18", "player add"]


def test_a_hint_is_one_key_away_once_dice_are_typed():
    screen, _ = after("66612h", start(), is_pad=True)
    assert "With two throws left: hold 6 6 6 and throw." in screen
    assert after("66612h|", start(), is_pad=True)[1] == ["score sixes --dice 6,6,6,1,2"]


@pytest.mark.parametrize("rules", RULESETS)
def test_the_pad_shows_a_table_of_six_at_80_by_24(rules):
    names = ["Annabel", "Bob", "Grandma", "Dmitri", "Eve", "Fay"]
    game = start(rules, players=names)
    lines = [
        line.plain.rstrip() for line in Session(None, game, is_pad=True).lines(RenderOptions(), 24)
    ]
    assert (len(lines) <= 24, max(map(len, lines)) <= 80, "quit" in lines[-1]) == (True,) * 3
    assert all(name[:5] in "".join(lines[1:-2]) for name in names)


def test_an_evening_with_a_slip_a_late_comer_and_a_rematch(yak):
    with Terminal(
        "yak", "play", "--pad", "Ann", "Bob", "-r", "zazz", "--set", "target=50"
    ) as terminal:
        terminal.expect("Ann: _")
        terminal.send("20\r8\rpadd Cy O'Neil\r10\raann 1 24\r")
        terminal.expect("amended", "Ann: _")
        terminal.send("30\r")
        terminal.expect("Ann won with 54", "kept in the history")
        terminal.send("a")
        terminal.expect("as in Ann 3 24")
        terminal.send("ann 1 20\r")
        terminal.expect("amended", "history now")
        terminal.send("n\r")
        terminal.expect("g.json.bak", "turn 1", "Cy O'Neil", "Ann: _")
    (kept,) = yak("history --json").json["games"]
    assert [player["total"] for player in kept["players"]] == [50, 8, 10]


ROLLED = ":roll -d 66612|"


def test_the_tutor_offers_to_think_again_to_show_the_best_or_to_go_on():
    def tutored(keys, threshold=1):
        return after(ROLLED + keys, start(), tutor=Tutor(threshold=threshold))

    screen, log = tutored("| |")
    assert ("That loses" in screen, "Best" in screen, log) == (True, False, ["roll"])
    assert tutored("|t")[1] == ["roll"]
    assert tutored("|g")[1] == tutored("|", threshold=50)[1] == ["roll", "score three-of-a-kind"]
    assert tutored("|b|")[1] == ["roll", "roll --hold 6,6,6"]
    screen, _ = after(ROLLED + "|", start(players="AB"), tutor=Tutor(Win(), 1))
    assert "of the chance to win" in screen
