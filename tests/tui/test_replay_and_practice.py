"""The screens of replay and practice."""

from pathlib import Path

from tests.terminal import Terminal


def test_replay_by_keys_of_a_piped_game(yak):
    yak("new Ann --seed 4", "auto --to-end --bot random")
    decisions = yak("review --json").json["players"][0]["decisions"]
    mistake = min(decision["number"] for decision in decisions if decision["loss"] > 0.5)
    with Terminal("bash", "-c", "yak show --json | yak replay -f -") as terminal:
        terminal.expect("Move 1 of")
        terminal.send("m")
        terminal.expect(f"Move {mistake} of", "Best: ")
        terminal.send("p\r")
        terminal.expect("u undo")
        terminal.send("q")
        assert terminal.finish() == 0
    assert Path(f"from-move-{mistake}.json").exists()


def test_practice_by_keys():
    with Terminal("yak", "practice", "--seed", "1", "--count", "1") as terminal:
        terminal.expect("Drill 1 of 1")
        terminal.send("\r")
        terminal.expect("Best: ", "Enter go on")
        terminal.send("q")
        assert (terminal.finish(), "of 1 right" in terminal.text) == (0, True)
