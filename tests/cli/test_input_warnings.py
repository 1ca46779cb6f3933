"""Input that is accepted, but probably not meant, gets a warning and advice that works."""

import shlex
import warnings
from pathlib import Path

import pytest

import yakcli
from tests.terminal import Terminal
from yakcli.cli.registry import root_command

PAYS_FIRST = "-r yahtzee --set tricks.full-house.first_throw=5"


def advice(result):
    lines = result.err.splitlines()
    return [line.removeprefix("  yak ") for line in lines if line.startswith("  yak ")]


@pytest.mark.parametrize("name", ["Ann", "Cy O'Neil", "-x"])
def test_a_card_copied_from_the_top_down_gets_its_bonus(yak, name):
    yak(f"new -r yahtzee -f other.json -- {shlex.quote(name)} Bob")
    result = yak("score fours 20 --extra --json -f other.json")
    assert "--extra had no effect" in result.err
    assert result.json["players"][0]["total"] == 20
    amend, score = advice(result)
    assert yak(amend, "score ones 3 -f other.json").err == yak(score).err == ""
    assert yak("show --json -f other.json").json["players"][0]["total"] == 170


@pytest.mark.parametrize("crossed", ["", "ones twos threes"])
def test_amend_says_how_to_swap_two_filled_boxes(yak, crossed):
    yak("new Ann -r yahtzee", *(f"score {box} x" for box in crossed.split()))
    yak("score fours 20", "score yahtzee 50")
    commands = advice(yak("amend Ann fours 20 --extra"))
    assert [yak(command).err for command in commands] == ["", "", ""]
    assert yak.game["players"][0]["total"] == 170


def test_the_swap_can_go_by_way_of_chance_and_a_full_card_needs_undo(yak):
    yak("new Ann -r yahtzee", "score fours 20")
    boxes = ["ones", "twos", "threes", "fives", "sixes", "3k", "4k", "fh"]
    yak(*(f"score {box} x" for box in [*boxes, "small-straight", "large-straight"]))
    yak("score yahtzee 50")
    commands = advice(yak("amend Ann fours 20 --extra"))
    yak("score chance 20")
    assert "yak undo until fours is open" in yak("amend Ann fours 20 --extra").err
    yak("undo 2", *commands)
    assert yak.game["players"][0]["total"] == 170


@pytest.mark.parametrize(
    ("rules", "commands", "words"),
    [
        ("-r yahtzee", ["score yahtzee 50 --extra"], "the first yahtzee earns no bonus"),
        ("-r yahtzee", ["score yahtzee x", "score fours 20 --extra"], "yahtzee is crossed"),
        ("-r yahtzee", ["score fours --dice 44444 --extra"], "only after yahtzee"),
        ("-r yahtzee", ["roll --dice 44444", "score fours --extra"], "only after yahtzee"),
        ("-r yahtzee --set extra_bonus=0", ["score fours 20 --extra"], "has no extra bonus"),
        ("", ["score chance 9", "score x --extra"], "--extra had no effect"),
        ("", ["score chance 9", "score x --first-throw"], "a cross scores nothing"),
        ("-r yahtzee", ["score fh --dice 33322 --first-throw"], "no trick of yahtzee pays"),
        (PAYS_FIRST, ["score chance --dice 33322 --first-throw"], "only in full-house"),
        (
            PAYS_FIRST,
            ["score chance --dice 33322", "amend Ann chance --to fh --first-throw"],
            "both --dice and --first-throw",
        ),
        ("-r zazz", ["score --dice 1 3 4 6 3 8 14 --extra"], "no such bonus"),
        ("-r zazz", ["score 20", "amend Ann 1 --dice 1 3 4 6 3 8 14 --first-throw"], "no such"),
        ("", ["eval 33322 --first-throw"], "no trick of yakzee pays"),
        ("", ["eval -r zazz 134 6 3 8 14 --first-throw"], "zazz has no tricks"),
        ("", [f"eval {PAYS_FIRST} --trick chance 33322 --first-throw"], "only in full-house"),
    ],
)
def test_a_flag_with_no_effect_warns_once(yak, rules, commands, words):
    result = yak(f"new Ann {rules}", *commands)
    assert (result.err.count("yak: warning:"), words in result.err) == (1, True), result.err
    assert yak("show").err == ""


def test_a_flag_whose_bonus_is_paid_is_silent(yak):
    yak(f"new Ann bot:random {PAYS_FIRST}", "score yahtzee 50")
    for command in [
        "score fours 20 --extra",
        "amend Ann fours --extra",
        "score fh --dice 33322 --first-throw",
        f"eval {PAYS_FIRST} 33322 --first-throw",
    ]:
        assert yak(command).err == ""


@pytest.mark.slow
def test_the_line_mode_and_the_pad_warn(yak):
    result = yak("play 2 -r yahtzee", stdin=b"score fours 20 --extra\n")
    assert ("not a number of players" in result.err, len(advice(result))) == (True, 2)
    with Terminal("yak", "play", "--pad", "--force", "Ann", "ann", "-r", "yahtzee") as terminal:
        terminal.expect("almost the same name")
        terminal.send("44444e\r")
        terminal.expect("--extra had no effect")
        terminal.send("q\r")
        assert terminal.finish() == 0
        assert b"yak: warning: --extra had no effect" in terminal.raw


def test_the_api_warns_its_caller_and_loads_in_silence():
    with pytest.warns(UserWarning, match="seat bot:optimal"):
        game = yakcli.new_game(["optimal"], rules="yahtzee")
    with pytest.warns(UserWarning, match="--extra had no effect") as caught:
        game.apply("score fours 20 --extra").save("g.json")
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert yakcli.load("g.json").totals == {"optimal": 20}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("optimal", "seat bot:optimal"),
        ("Greedy", "seat bot:greedy"),
        ("2", "not a number of players"),
        ("ann lee", "almost the same name"),
        ("AnnLee", "almost the same name"),
    ],
)
def test_a_doubtful_name_is_accepted_with_one_line(yak, name, words):
    for commands in [
        [f"new --force 'Ann Lee' '{name}'"],
        [f"play --force 'Ann Lee' '{name}'"],
        ["new --force 'Ann Lee'", f"player add '{name}'"],
        ["new --force 'Ann Lee' Bob", f"player rename Bob '{name}'"],
    ]:
        (line,) = yak(*commands).err.splitlines()
        assert words in line
        assert [player["name"] for player in yak.game["players"]] == ["Ann Lee", name]
        assert yak("play").err == yak("player add Cy").err == ""


def test_ordinary_names_are_silent(yak):
    assert yak("new ann 'Player 2' bot:random bot:random").err == ""
    assert yak("player rename ann Ann").err == ""


def commands_with_a_file(group, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "list_commands"):
            yield from commands_with_a_file(command, (*path, name))
        elif any("-f" in parameter.opts for parameter in command.params):
            yield " ".join((*path, name))


def test_every_command_that_takes_a_file_suggests_the_option(yak):
    commands = list(commands_with_a_file(root_command()))
    assert {"show", "new", "undo", "player add"} <= set(commands)
    for command in [*commands, "roll --dice 1 2 3 4 5", "score sixes 18"]:
        assert "give -f night.json" in yak.attempt(f"{command} night.json").err, command
    Path("saved").touch()
    result = yak.attempt("show saved")
    assert (result.code, "give -f saved" in result.err) == (2, True)
    assert yak("new saved a.json -f b.json").err == ""
