"""One-key play, in a real pseudo-terminal."""

import json
import random
import signal
import termios
from pathlib import Path

import pytest

from tests.helpers import RULESETS, play, play_out, shell, start
from tests.terminal import Terminal
from yakcli.engine.store import GameFile
from yakcli.service import GameService
from yakcli.tui.session import Session
from yakcli.views.terminal import RenderOptions

DOWN, LEFT = "\x1b[B", "\x1bOD"


def saved():
    return json.loads(Path("yak.json").read_text())


def press(terminal, keys):
    """Press keys that change the game, and wait until it is saved."""
    before = saved()
    terminal.send(keys)
    terminal.until(lambda: saved() != before)


def assert_restored(terminal):
    assert termios.tcgetattr(terminal.theirs) == terminal.modes_at_start
    assert terminal.raw.rfind(b"\x1b[?1049l") > terminal.raw.rfind(b"\x1b[?1049h") >= 0
    assert not terminal.screen.cursor.hidden


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param("yakzee", marks=pytest.mark.slow),
        "zazz-cards",
        pytest.param("zazz-combat", marks=pytest.mark.slow),
    ],
)
def test_a_game_to_its_end_and_its_review(rules):
    with Terminal("yak", "play", "Ann", "bot:greedy", "-r", rules, "--seed", "3") as terminal:
        terminal.expect("Ann to move", "q quit")
        while turn := saved()["turn"]:
            press(terminal, "\r" if turn["dice"] else " ")
        terminal.expect("game over", "r review")
        terminal.send("r")
        terminal.expect("Press Enter")
        terminal.send("\r")
        terminal.until(lambda: "n rematch" in terminal.text and "Press Enter" not in terminal.text)
        terminal.send("r")
        terminal.expect("Press Enter")
        terminal.send("q\r")
        assert terminal.finish() == 0
        assert "expected" in terminal.text
        assert_restored(terminal)


def test_the_keys_and_coming_back():
    with Terminal("yak", "play", "--seed", "7") as terminal:
        terminal.expect("space throw")
        for keys in (" ", "2", "3", "4", "3"):
            press(terminal, keys)
        assert saved()["turn"]["held_at"] == [2, 4]
        terminal.send("h")
        terminal.expect("2 held", "4 held", "Best: hold 4 4 and throw")
        terminal.send("?")
        terminal.expect("Any key goes back")
        terminal.send("xq")
        assert terminal.finish() == 0
    assert shell("yak roll -f yak.json --dice 422").code == 0
    with Terminal("yak", "play", "--seed", "7") as terminal:
        terminal.expect("1 throw left", "Enter: score full-house for 25")
        terminal.send(DOWN)
        terminal.expect("Enter: score chance for 16")
        terminal.send(LEFT)
        terminal.expect("Enter: score fours for 12")
        press(terminal, "\r")
        assert saved()["players"][0]["card"]["fours"] == 12
        press(terminal, "u")
        press(terminal, " ")
        terminal.send(" ")
        terminal.expect("No throws are left")


def pressing(keys, *moves, options=""):
    """The screen and the last logged move after these keys, in a game of these moves."""
    file = GameFile("g.json", pytest.fail)
    file.create(play(start(*options.split()), *moves), force=True)
    session = Session(GameService(file), file.load())
    for key in keys.split():
        session.press(key)
    screen = "\n".join(line.plain for line in session.lines(RenderOptions(), 24))
    last = file.load().last
    return screen, last and last.move.text


NO_CHANCE_LEFT = "roll -d 12346", "score chance", "roll -d 52315"
LAST_THROW = "roll -d 12346", "roll -d 12346"


@pytest.mark.parametrize(
    ("moves", "keys", "promised", "played"),
    [
        (["roll -d 52315"], "", "score chance for 16", "score chance"),
        (["roll -d 52315"], "h", "hold 5 5 and throw", "roll --hold 5,5"),
        (["roll -d 52315"], "2 h", "hold 5 5 and throw", "roll --hold 5,5"),
        (["roll -d 52315"], "h 2", "hold 2 and throw", "roll --hold 2"),
        (["roll -d 52315"], "1 5", "hold 5 5 and throw", "roll --hold 5,5"),
        (["roll -d 52315"], "1 1", "throw all the dice", "roll --hold none"),
        (["roll -d 52315"], "1 down", "score chance for 16", "score chance"),
        (["roll -d 23456"], "1 2 3 4 5", "score run for 40", "score run"),
        ([], "h", "throw all the dice", "roll"),
        (NO_CHANCE_LEFT, "", "throw all the dice", "roll --hold none"),
        (NO_CHANCE_LEFT, "down", "pass, and cross a random trick", "pass"),
        ([*NO_CHANCE_LEFT, *LAST_THROW], "", "pass, and cross a random trick", "pass"),
    ],
)
def test_enter_does_what_the_screen_led_to(moves, keys, promised, played):
    assert f"Enter: {promised}" in pressing(keys, *moves)[0]
    assert pressing(f"{keys} enter", *moves)[1] == played


def test_enter_crosses_only_a_trick_that_was_chosen():
    game = {"options": "yakzee cross=choose"}
    screen, last = pressing("enter", *NO_CHANCE_LEFT, *LAST_THROW, **game)
    assert ("choose your cross" in screen, last) == (True, "roll --hold none")
    assert "Enter: cross twos" in pressing("down down", *NO_CHANCE_LEFT, *LAST_THROW, **game)[0]
    assert pressing("down down enter", *NO_CHANCE_LEFT, *LAST_THROW, **game)[1] == "score twos"


def test_a_hint_marks_its_dice():
    (edge,) = [line for line in pressing("h", "roll -d 52315")[0].splitlines() if "╭" in line]
    assert ["keep" in die for die in edge.split()] == [True, False, False, False, True]


def test_y_redoes():
    assert pressing("u y", "roll -d 52315", "score chance")[1] == "score chance"


def test_after_a_finished_game_comes_a_rematch():
    shell("yak new -r zazz Ann Bob -f yak.json; yak auto --to-end -f yak.json")
    with Terminal("yak", "play") as terminal:
        terminal.expect("zazz · Ann to move", "Bob", "yak.json.bak")


def test_a_resized_window_is_drawn_again():
    with Terminal("yak", "play") as terminal:
        terminal.expect("q quit")
        drawn = terminal.raw.count(b"quit")
        terminal.screen.resize(30, 120)
        termios.tcsetwinsize(terminal.theirs, (30, 120))
        terminal.until(lambda: terminal.raw.count(b"quit") > drawn)
        assert terminal.text.startswith("yakzee · Player to move")


def test_a_change_made_elsewhere_is_shown_and_not_played_over():
    with Terminal("yak", "play") as terminal:
        terminal.expect("space throw")
        shell("yak roll -f yak.json")
        terminal.send(" ")
        terminal.expect("changed elsewhere", "2 throws left")
        assert len(saved()["log"]) == 1


@pytest.mark.parametrize(
    ("way_out", "code"),
    [
        (lambda terminal: terminal.send("q"), 0),
        (lambda terminal: terminal.send("\x04"), 0),
        (lambda terminal: terminal.send("\x03"), 130),
        (lambda terminal: terminal.process.send_signal(signal.SIGTERM), 143),
        (lambda terminal: terminal.process.send_signal(signal.SIGHUP), 129),
        (lambda terminal: (Path("yak.json").write_text("{"), terminal.send(" ")), 4),
    ],
)
def test_the_terminal_is_restored_on_every_way_out(way_out, code):
    with Terminal("yak", "play") as terminal:
        terminal.expect("q quit")
        way_out(terminal)
        assert terminal.finish() == code
        assert_restored(terminal)


def test_ctrl_z_and_fg():
    with Terminal("bash", "--norc") as terminal:
        terminal.send("yak play\n")
        terminal.expect("q quit")
        terminal.send("\x1a")
        terminal.expect("Stopped")
        assert not terminal.screen.cursor.hidden
        terminal.send("fg\n")
        terminal.until(lambda: terminal.screen.cursor.hidden)
        press(terminal, " ")


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("seats", [1, 4, 16])
def test_every_screen_fits_80_by_24(rules, seats):
    game = start(rules, players=[f"a player called {seat}" for seat in range(seats)])
    for now in list(play_out(game, random.Random(0)))[::-17]:
        lines = Session(None, now).lines(RenderOptions(), 24)
        text = "\n".join(line.plain.rstrip() for line in lines)
        assert (len(lines) <= 24, max(map(len, text.splitlines())) <= 80) == (True, True)
        assert (text.startswith(rules), "taller" in text, "quit" in text) == (True, False, True)


def test_a_hand_shows_only_when_its_owner_asks():
    shell(
        "yak new -r zazz-combat A B -f yak.json; yak roll -d 134 6 3 8 14 card=must-d6 -f yak.json"
    )
    with Terminal("yak", "play") as terminal:
        terminal.expect("B to move")
        press(terminal, " ")
        terminal.expect("A to move", "Enter: pass")
        assert b"must-d6" not in terminal.raw
        terminal.send(DOWN)
        terminal.expect("Enter: card must-d6")


def test_without_a_terminal_it_reads_a_move_a_line(yak):
    moves = b"roll -d 66612\n\nscore run\nscore chance\nundo\nscore 6\n"
    result = yak.attempt("play Ann", stdin=moves)
    assert (result.code, result.err.startswith("yak: line 3: run needs")) == (3, True)
    assert yak.game["players"][0]["total"] == 18
    yak.refuses("play Bob", 4, "unfinished game")
    assert shell("yes roll | yak play -r zazz -f z.json >/dev/null").code == 0


def test_the_chances_to_win_and_the_key_that_hides_them():
    with Terminal("yak", "play", "Ann", "Bob", "--seed", "7") as terminal:
        terminal.expect("Ann 50%", "Bob 50%")
        terminal.send("w")
        terminal.until(lambda: "50%" not in terminal.text)
        terminal.send("wq")
        assert terminal.finish() == 0
