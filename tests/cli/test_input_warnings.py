"""Input that is probably not meant gets a warning, or a refusal if it would spoil a total."""

import json
import warnings
from pathlib import Path

import pytest

import yakcli
from tests.terminal import Terminal
from yakcli.cli.registry import root_command

PAYS_FIRST = "-r yahtzee --set tricks.full-house.first_throw=5"


def test_a_card_copied_from_the_top_down_is_told_which_box_comes_first(yak):
    yak("new Ann -r yahtzee")
    yak.refuses("score fours 20 --extra", 3, "yahtzee must be entered first")
    yak("score yahtzee 50", "score fours 20 --extra")
    assert yak.game["players"][0]["total"] == 170


@pytest.mark.parametrize(
    ("rules", "commands", "words"),
    [
        ("-r yahtzee", ["score yahtzee 50 --extra"], "entered first, with points"),
        ("-r yahtzee", ["score yahtzee x", "score fours 20 --extra"], "entered first, with points"),
        ("-r yahtzee", ["score fours --dice 44444 --extra"], "yahtzee must be entered first"),
        ("-r yahtzee", ["roll --dice 44444", "score fours --extra"], "yahtzee must be entered"),
        (
            "-r yahtzee",
            ["score fours 20", "score yahtzee 50", "amend Ann fours 20 --extra"],
            "yahtzee must be entered first",
        ),
        ("-r yahtzee --set extra_bonus=0", ["score fours 20 --extra"], "has no extra bonus"),
        ("", ["score chance 9", "score x --extra"], "--extra earns nothing"),
        ("", ["score chance 9", "score x --first-throw"], "--first-throw earns nothing"),
        ("-r yahtzee", ["score fh --dice 33322 --first-throw"], "--first-throw earns nothing"),
        (PAYS_FIRST, ["score chance --dice 33322 --first-throw"], "--first-throw earns nothing"),
        (
            PAYS_FIRST,
            ["score chance --dice 33322", "amend Ann chance --to fh --first-throw"],
            "--first-throw earns nothing",
        ),
        ("-r zazz", ["score --dice 1 3 4 6 3 8 14 --extra"], "no bonus for --extra"),
        ("-r zazz", ["score 20", "amend Ann 1 --dice 1 3 4 6 3 8 14 --first-throw"], "no bonus"),
    ],
)
def test_a_flag_that_earns_nothing_is_refused(yak, rules, commands, words):
    *earlier, entry = commands
    yak(f"new Ann {rules}", *earlier)
    before = yak.game
    yak.refuses(entry, 2 if "zazz" in rules else 3, words)
    assert yak.game == before


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("eval 33322 --first-throw", "no trick of yakzee pays"),
        ("eval -r zazz 134 6 3 8 14 --first-throw", "zazz has no tricks"),
        (f"eval {PAYS_FIRST} --trick chance 33322 --first-throw", "only in full-house"),
    ],
)
def test_eval_warns_once_of_a_flag_with_no_effect(yak, command, words):
    result = yak(command)
    assert (result.err.count("yak: warning:"), words in result.err) == (1, True), result.err


def test_a_saved_game_with_flags_that_earned_nothing_opens_and_can_be_amended(yak):
    yak("new Ann -r yahtzee")
    entries = ["score fours 20 --extra", "score chance --dice 3,3,3,2,2 --first-throw"]
    log = [{"player": "Ann", "move": move} for move in entries]
    amendment = {"move": "amend", "replaces": 1, "replacement": "score fives 25 --extra"}
    game = yak.game | {"log": [*log, {"player": "Ann", **amendment}]}
    Path("old.json").write_text(json.dumps(game))
    assert yak("show --json -f old.json").json["players"][0]["total"] == 38
    yak("amend Ann chance --to full-house -f old.json", "amend Ann fives --to 3k -f old.json")
    assert yak("show --json -f old.json").json["players"][0]["total"] == 50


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
def test_the_line_mode_and_the_pad_warn_and_refuse(yak):
    result = yak.attempt("play 2 -r yahtzee", stdin=b"score fours 20 --extra\n")
    assert "not a number of players" in result.err
    assert (result.code, "yahtzee must be entered first" in result.err) == (3, True)
    with Terminal("yak", "play", "--pad", "--force", "Ann", "ann", "-r", "yahtzee") as terminal:
        terminal.expect("almost the same name")
        terminal.send("fours 20e\r")
        terminal.expect("yahtzee must be entered first")
        terminal.send("\x7f" * len("fours 20e") + "q\r")
        assert terminal.finish() == 0
        assert b"yak: warning:" in terminal.raw
    assert yak.game["log"] == []


def test_the_api_warns_its_caller_and_loads_in_silence():
    with pytest.warns(UserWarning, match="seat bot:optimal") as caught:
        game = yakcli.new_game(["optimal"], rules="yahtzee")
    assert caught[0].filename == __file__
    with pytest.raises(yakcli.IllegalMove, match="yahtzee must be entered first"):
        game.apply("score fours 20 --extra")
    game.apply("score fours 20").save("g.json")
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
    commands[commands.index("serve")] += " --url nonsense"  # This is refused, so no server starts.
    for command in [*commands, "roll --dice 1 2 3 4 5", "score sixes 18"]:
        assert "give -f night.json" in yak.attempt(f"{command} night.json").err, command
    assert yak("new Ann -f b.json").err == yak("show --file=b.json").err == ""


def test_a_stray_file_is_noticed_after_a_flag(yak):
    assert "give -f ours.json" in yak("new --force ours.json").err
    assert yak("new --force --file ours.json").err == ""
