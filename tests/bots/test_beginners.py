"""A beginner's mistakes, and what yak says of each."""

import json
import shlex
from enum import Enum
from pathlib import Path

import numpy as np
import pytest

import yakcli
from tests.bots.helpers import PYTHON, command, slow
from tests.helpers import need, play, start
from yakcli.bots.answers import parse_answer
from yakcli.bots.host import answer_text
from yakcli.bots.tracebacks import summarize_crash
from yakcli.core.errors import BadInput

LIMITS = "--timeout 1 --startup 2"
PLACES = [
    f"bot check --games 1 {LIMITS}",
    f"simulate --games 2 {LIMITS} --bot",
    slow(f"simulate --games 2 -r zazz-cards {LIMITS} --bot"),
    f"tournament run --games 1 --fresh-dice --jobs 1 --out t {LIMITS} random",
]


def write(statement):
    """Write a bot whose statement starts on line 4."""
    top = "import random, time, yakcli\ndef choose(position):\n    moves = position['moves']"
    Path("mine.py").write_text(f"{top}\n    {statement}\n")


def said(yak, line):
    result = yak.attempt(line)
    return " ".join((result.out + result.err).split())


@pytest.mark.parametrize("place", PLACES)
def test_a_crash_in_a_library_names_the_bots_own_line(yak, place):
    write("random.choice([])")
    assert "empty sequence (mine.py, line 4)" in said(yak, f"{place} mine.py")


@pytest.mark.parametrize("place", PLACES)
def test_a_bot_that_loops_is_shown_where(yak, place):
    Path("helper.py").write_text("def pick():\n    while True: pass")
    write("import helper; helper.pick()")
    words = said(yak, f"{place} mine.py")
    assert "still in pick (helper.py, line 2), called from choose (mine.py, line 4)" in words
    assert "flush" not in words


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("print(moves[0])", "choose returned nothing"),
        ("return 0", "the text of one move, such as 'score fours'"),
        ("return moves", "the text of one move"),
        ("return 'chance'", "that is a box; the move is 'score chance'"),
        ("return 'scor chance'", "did you mean 'score chance'?"),
        ("return 'keep 4 4'", "'keep' is not a move; moves look like"),
        ("return 'hold 6 6'", "a bot holds dice with roll --hold"),
        ("return {'move': 'roll', 'hold': [4, 4]}", 'its "hold" differs from its "move"'),
        ("input('Move: ')", "(mine.py, line 4); a bot has no keyboard"),
        slow("import missing", "(mine.py, line 4); a FILE.py finds only the files beside it"),
        slow("next(iter([]))", "StopIteration (mine.py, line 4)"),
        slow("choose(position)", "recursion depth exceeded (mine.py, line 4)"),
        slow("yakcli.hint(moves)", "not list (mine.py, line 4)"),
        slow("raise SystemExit", "choose must return a move, and not exit"),
        slow("while True: print('thinking')", "still in choose (mine.py, line 4)"),
        slow(
            "for n in range(10**12):\n        if n < 0: pass", "still in choose (mine.py, line 5)"
        ),
        slow("sum(range(10**12))", "it is too slow, or stuck"),
        slow("pass\ntime.sleep(99)", "still in its top-level code (mine.py, line 5)"),
    ],
)
def test_a_functions_mistake_is_explained(yak, statement, words):
    write(statement)
    assert words in yak.attempt(f"bot check mine.py {LIMITS}").out


@pytest.mark.parametrize(
    ("turn", "words"),
    [
        ("print('thinking...', flush=True); time.sleep(0.2)", "other text to standard error"),
        ("move = 'thinking...\\n' + move", "'thinking...' and then 'score fours'; print other"),
        slow("move = 'score is 12'", "other text to standard error"),
        slow("move = position", "other text to standard error"),
        slow("input('Move: ')", "it wrote 'Move:', with no newline"),
        slow("while True: pass", "too slow or in an endless loop"),
        slow("json.loads('x')", "(bad_bot, line 8)"),
    ],
)
def test_a_commands_mistake_is_explained(yak, turn, words):
    assert words in yak.attempt(f"bot check {command(turn)} {LIMITS}").out


@pytest.mark.parametrize("top", ["", slow("import time; time.sleep(1)")])
def test_a_command_with_only_choose_needs_the_input_loop(yak, top):
    Path("mine.py").write_text(f"{top}\ndef choose(position):\n    return 'pass'")
    words = said(yak, f"bot check {shlex.quote(shlex.join([PYTHON, 'mine.py']))}")
    assert "a command needs an input loop" in words
    assert "give its FILE.py alone" in words


@pytest.mark.parametrize(
    "faces", [{5, 6}, (6, 5), [*np.array([5, 6])], [*Enum("Face", {"a": 5, "b": 6})]]
)
def test_a_hold_may_have_its_faces_in_other_types(faces):
    game = play(start("yakzee"), "roll -d 1,2,3,5,6")
    answer = answer_text({"move": "roll --hold 5,6", "hold": faces})
    moves = game.position.legal_moves()
    assert moves[parse_answer(answer, game, moves)].hold == (5, 6)


@pytest.mark.parametrize("rules", ["yakzee", slow("zazz-cards")])
@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ("moves[-1]", "moves[-1]['move']"),
        ("yakcli.hint(position)[-1]", "yakcli.hint(position)[-1].move"),
        ("yakcli.hint(position)", "yakcli.hint(position)[0].move"),
    ],
)
def test_a_moves_dict_or_a_hint_means_its_text(yak, rules, answer, text):
    def function(expression):
        return eval(f"lambda position: {expression.replace('moves', 'position[KEY]')}", names)

    names = {"yakcli": yakcli, "KEY": "moves"}
    write(f"return {answer}")
    run = yakcli.simulate(function(text), function(answer), "mine.py", rules=rules, games=3, seed=1)
    assert run.bots[0].histogram == run.bots[1].histogram == run.bots[2].histogram
    assert yak(f"bot check mine.py -r {rules} --games 1").out.startswith("ok")


@pytest.mark.parametrize("printed", ["json.dumps(position['moves'][-1])", "position['moves'][-1]"])
def test_a_command_may_print_the_whole_move(yak, printed):
    whole = command(f"move = {printed}", name="whole")
    text = command("move = position['moves'][-1]['move']", name="text")
    first, second = yak(f"simulate --bot {whole} --bot {text} --games 3 --json").json["bots"]
    assert first["histogram"] == second["histogram"]


def test_a_function_in_the_library_is_told_the_same():
    with pytest.raises(BadInput, match="choose returned nothing"):
        yakcli.simulate(lambda position: None)


@pytest.mark.slow
def test_javascript_may_print_the_whole_move_and_is_shown_its_own_line(yak):
    need("node")
    loop = "require('readline').createInterface(process.stdin).on('line', line => {{\n{}\n}})"
    Path("bot.js").write_text(loop.format("console.log(JSON.parse(line).moves.at(-1))"))
    assert yak("bot check 'node bot.js' --games 1").out.startswith("ok")
    Path("bot.js").write_text(loop.format("require('fs').readFileSync('missing')"))
    assert "'missing' (bot.js, line 2)" in said(yak, "bot check 'node bot.js'")


@pytest.mark.parametrize(
    ("own", "library"),
    [
        ("/class/lib/mine.py", "/usr/lib64/python3.12/random.py"),
        ("/class/mine.py", "/class/venv/lib/python3.12/site-packages/numpy/core.py"),
        ("C:/class/mine.py", r"C:\Python311\Lib\random.py"),
        ("mine.py", "<frozen os>"),
    ],
)
def test_libraries_are_told_from_a_bots_files(own, library):
    frames = f'  File "{library}", line 9, in f\n    f()\n' * 50
    stderr = f'Traceback:\n  File "{own}", line 3, in choose\n{frames}Oops: no\nsee above\n'
    assert summarize_crash(stderr) == "Oops: no (mine.py, line 3)"


def test_a_file_cannot_take_a_seat(yak):
    yak.refuses("new Ann bot:mine.py", 2, "only a built-in bot", "yak bot check mine.py")
    assert "'mine.py' is a person here" in said(yak, "new Ann mine.py")


def test_the_check_gives_its_loss_an_interval(yak):
    line = "bot check random"
    graded = json.loads(yak(f"{line} --json").out)["against_best_play"]
    margin = graded["loss_error"] / 1.96 * 2.093  # Student's t for 20 games.
    assert f"loses {graded['loss']:.1f} points a game (+/-{margin:.1f})" in said(yak, line)


def test_the_check_leaves_out_the_loss_of_a_few_games(yak):
    words = said(yak, "bot check random --games 19")
    assert ("loses" in words, "--games 20 or more" in words, "best is" in words) == (
        False,
        True,
        True,
    )


def test_a_bot_whose_thread_never_ends_has_still_loaded(yak):
    top = "import queue, threading\nthreading.Thread(target=queue.Queue().get).start()"
    Path("mine.py").write_text(f"{top}\ndef choose(position):\n    return position['moves'][0]")
    assert said(yak, f"bot check --games 1 {LIMITS} mine.py").startswith("ok: ")


@pytest.mark.slow
@pytest.mark.parametrize("place", ["bot check --games 1", "simulate --games 2 --bot"])
def test_a_new_python_can_call_a_function_of_the_bots_file(yak, place):
    Path("my-bot.py").write_text(
        "import functools, multiprocessing\n"
        "pool = functools.cache(lambda: multiprocessing.get_context('spawn').Pool(1))\n"
        "def first(moves): return moves[0]\n"
        "def choose(position): return pool().apply(first, [position['moves']])\n"
    )
    assert yak.attempt(f"{place} my-bot.py").code == 0


@pytest.mark.parametrize("name", ["os", "msgspec", "time", "tips", "mine.v2"])
def test_a_bots_file_hides_no_module_of_the_same_name(yak, name):
    Path("tips").mkdir()
    Path("tips/__init__.py").write_text("BEST = 6")
    Path(f"{name}.py").write_text(
        "import msgspec, os, time, tips\n"
        "assert msgspec.json and os.sep and time.sleep and tips.BEST\n"
        "def choose(position): return position['moves'][0]\n"
    )
    assert said(yak, f"bot check --games 1 {name}.py").startswith("ok: ")
