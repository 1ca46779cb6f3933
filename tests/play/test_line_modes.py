"""The tutor, replay and practice, a line at a time."""

import json
import re
from pathlib import Path

import pytest

from tests.helpers import shell


@pytest.fixture
def mistakes(yak):
    """Ann's game of random moves, and the decisions of it that lose over half a point, in order."""
    yak("new Ann --seed 4", "auto --to-end --bot random")
    decisions = yak("review --json").json["players"][0]["decisions"]
    return sorted((each for each in decisions if each["loss"] > 0.5), key=lambda d: d["number"])


def numbers(out):
    return [int(number) for number in re.findall(r"Move (\d+) of", out)]


def test_replay_steps_and_jumps_to_mistakes(yak, mistakes):
    first, second = (each["number"] for each in mistakes[:2])
    before = Path("g.json").read_bytes()
    out = yak("replay", stdin=b"mistake\nmistake\nback\nnext 2\ngo 5\nend\n").out
    assert numbers(out) == [1, first, second, second - 1, second + 1, 5]
    assert f"loses {mistakes[0]['loss']:.2f} points" in out
    assert out.endswith("This is the end of the game.\n")
    assert Path("g.json").read_bytes() == before
    assert numbers(shell("yak replay -f - < g.json").out) == [*range(1, len(yak.game["log"]) + 1)]
    for number in 0, 999:
        yak.refuses(f"replay --at {number}", 2, f"no move {number}")
    refused = yak.attempt("replay", stdin=b"go 0\ngo x\nnext x\n")
    assert (refused.code, refused.err.count("means nothing")) == (2, 3)


def test_the_next_mistake_is_a_bots_only_if_no_person_played(yak):
    yak("new bot:random Ann --seed 4", "auto --to-end --bot random")
    out = yak("replay", stdin=b"mistake\n" * 5).out
    assert re.findall(r"Move \d+ of \d+: (\w+)", out) == ["random", *["Ann"] * 5]
    yak("new bot:random --seed 4")
    assert len(numbers(yak("replay", stdin=b"mistake\n").out)) == 2


def test_playing_on_makes_a_new_game_and_overwrites_nothing(yak, mistakes):
    yak("history add", "replay --at 20 --out on.json")
    assert json.loads(Path("on.json").read_text())["log"] == yak.game["log"][:19]
    yak.refuses("replay --at 3 --out g.json", 2, "not free")
    yak("auto --to-end -f on.json", "history add on.json")
    assert len(yak("history --json").json["games"]) == 2


def answers(*moves):
    return "".join(f"{move}\n" for move in moves).encode()


def test_practice_takes_own_mistakes_first_and_brings_missed_ones_back(yak, mistakes):
    yak("history add")
    worst, next_, *_ = sorted(mistakes, key=lambda each: -each["loss"])
    given = answers(worst["move"], next_["best"], worst["best"])
    out = yak("practice --count 2", stdin=given).out
    assert re.findall(r"(?m)^(Drill \d|Once more|Wrong|Right)", out) == [
        *("Drill 1", "Wrong", "Drill 2", "Right", "Once more", "Right")
    ]
    assert out.endswith(f"Score: 1 of 2 right, with {worst['loss']:.2f} points lost.\n")
    assert "1 of 1 right" in yak("practice --count 1", stdin=answers(worst["best"])).out
    first_board = out.partition("Drill 1")[0]
    assert not yak("practice --count 1").out.startswith(first_board)


@pytest.mark.parametrize("rules", ["yakzee", "zazz-cards", "zazz-combat"])
def test_a_seed_gives_everyone_the_same_drills(yak, mistakes, rules):
    first = yak(f"practice --seed 1 --count 2 -r {rules}").out
    yak("history add")
    assert yak(f"practice --seed 1 --count 2 -r {rules}").out == first
    assert yak(f"practice --seed 2 --count 2 -r {rules}").out != first


def test_a_missed_seeded_drill_comes_back_another_day(yak):
    board = yak("practice --seed 1 --count 1").out.partition("Drill")[0]
    assert (
        "Wrong"
        in yak.attempt(
            "practice --seed 1 --count 1", answers("hold all", "score 3k", "score chance")
        ).out
    )
    assert yak("practice").out.startswith(board)
    yak.refuses("practice -r zazz", 2, "nothing to decide")


@pytest.mark.parametrize(
    ("move", "told"),
    [
        ("roll --hold none --dice 25334", "Ann chose to throw all the dice."),
        ("roll --hold 5", "Ann chose to hold 5 and throw."),
        ("score chance", "Ann scored 15 in chance."),
    ],
)
def test_replay_grades_the_decision_and_not_its_outcome(yak, move, told):
    yak("new Ann --seed 1", "roll --dice 12345", move)
    assert f"Move 2 of 2: {told}\nBlunder: it loses" in yak("replay --at 2").out


def test_replay_names_a_card_without_the_dice_that_it_brought(yak):
    yak("new -r zazz-cards Ann", "roll --dice 134 6 3 8 14 card=must-2", "card d6 d20 --dice 3 17")
    assert "Move 2 of 2: Ann chose to re-roll the d6 and d20.\n" in yak("replay --at 2").out


def test_practice_names_the_wrong_choice(yak):
    out = yak("practice --seed 1 --count 1", stdin=answers("score chance")).out
    assert "Wrong: choosing to score chance for 21 loses" in out


def test_the_tutor_holds_back_a_costly_move(yak):
    lines = b"roll -d 66612\nscore chance\nbest\nroll --hold 1\ngo\nplayer add Bob\nhint\n"
    out = " ".join(yak("play Ann --tutor --seed 1", stdin=lines).out.split())
    assert all(
        words in out for words in ("Tutor: score chance loses", "Best: hold 6 6 6", "better odds")
    )
    assert [entry["move"] for entry in yak.game["log"]] == ["roll", "roll --hold 1", "player add"]
    assert yak.attempt("play --tutor", stdin=b"go\n").code == 3
    assert "score sixes 18" in yak.attempt("play --pad", stdin=b"18\n").err
    yak.refuses("play --tutor --goal win --force Ann", 2, "somebody to beat")


@pytest.mark.slow
def test_the_line_modes_do_not_import_the_screens(yak, mistakes):
    done = shell(
        "set -e; export PYTHONPROFILEIMPORTTIME=1; echo hint | yak play --tutor -f new.json;"
        "echo next | yak replay; echo quit | yak practice --count 1"
    )
    assert (done.code, done.err.count("yakcli.play.tutor\n")) == (0, 3)
    assert "yakcli.tui" not in done.err and "textual" not in done.err


def test_without_a_terminal_it_reads_a_move_a_line(yak):
    moves = b"roll -d 66612\n\nscore run\nscore chance\nundo\nscore 6\n"
    result = yak.attempt("play Ann", stdin=moves)
    assert (result.code, result.err.startswith("yak: line 3: run needs")) == (3, True)
    assert yak.game["players"][0]["total"] == 18
    yak.refuses("play Bob", 4, "unfinished game")
    assert shell("yes roll | yak play -r zazz -f z.json >/dev/null").code == 0


def test_as_moves_only_for_its_player_without_a_terminal_too(yak):
    yak("new Ann Bob bot:greedy -r zazz")
    result = yak.attempt("play --as ann", stdin=b"roll\nroll\nhint\n")
    assert (result.code, result.err.count("it is Bob's turn"), len(yak.game["log"])) == (3, 2, 1)
    yak.refuses("play --as Cy", 2, "nobody here is 'Cy'")
    yak.refuses("play --as greedy", 2, "is a bot")
