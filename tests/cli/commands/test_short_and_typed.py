"""Short hints and reviews at a terminal, and the marks on typed dice."""

import pytest

from tests.terminal import at_terminal


def test_a_hint_fits_a_screen_and_a_pipe_gets_every_move(yak):
    yak("new -r yahtzee", "roll -d 12346")
    assert len(yak("hint").out.splitlines()) > 40
    screen = at_terminal("yak hint").text
    assert screen.split()[0] == "move" and "For all 45 moves, add --all" in " ".join(screen.split())
    assert at_terminal("yak hint --all", lines=60).text.count("roll --hold") > 30


@pytest.mark.slow
def test_a_review_fits_a_screen(yak):
    yak("new Ann Bob Cy --seed 1", "auto --bot random --to-end")
    screen = at_terminal("yak review").text
    assert screen.startswith("The costliest of") and "expected" in screen
    assert at_terminal("yak review --all", lines=200).text.count("the costliest first") == 3


def test_dice_that_are_not_the_seeds_are_marked(yak):
    seeded = yak("new Ann Bob --seed 1", "roll --json").json["turn"]["dice"]
    yak("undo", f"roll -d {' '.join(map(str, seeded))}", "roll -d 66661", "score chance", "auto")
    log = yak("log --json").json
    assert [number for number, entry in enumerate(log, 1) if entry.get("typed")] == [2]
    assert "typed" not in log[0] and all("typed" not in entry for entry in yak.game["log"])
    assert yak("log").out.count("(typed)") == 1
    ann, bob = yak("review --json").json["players"]
    assert (ann["typed_throws"], bob["typed_throws"]) == (1, 0)
    assert [each["number"] for each in ann["decisions"] + bob["decisions"] if each["typed"]] == [3]
    assert "*6 6 6 6 1" in yak("review").out and "one throw of Ann" in yak("review").out
