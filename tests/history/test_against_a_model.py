"""Generated sequences of commands, checked against a simple model of the history.

The model watches each file, and describes it by the finished games that it has held, in order.
"""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

FILES = ["a.json", "b.json", "c.json"]
NEW = "new Ann Bob -r zazz --set target=30 --force --seed"


def content(game):
    return json.dumps([game["seed"], game["log"]])


def stored(folder):
    return {content(json.loads(path.read_text())) for path in folder.rglob("*.json")}


def comes_from(newer, older):
    return newer[: len(older)] == older


class Model:
    def __init__(self):
        self.pasts = {}  # By file, the finished games that it has held.
        self.kept = set()  # The pasts of the kept games.
        self.ever_kept = set()

    def saw(self, name, game):
        if game["over"] and self.pasts[name][-1:] != (content(game),):
            self.pasts[name] += (content(game),)

    def offer(self, past, may_add):
        if any(comes_from(kept, past) for kept in self.kept):
            return
        older = {kept for kept in self.kept if comes_from(past, kept)}
        older |= {kept for kept in self.kept if kept[-1] in [each[-1] for each in older]}
        if older or (may_add and past[-1] not in self.games):
            self.kept = self.kept - older | {past}
            self.ever_kept.add(past[-1])

    @property
    def games(self):
        return {past[-1] for past in self.kept}


def change(yak, model, name, command):
    """Run a command that the rules may refuse, and tell the model what it did."""
    result = yak.attempt(f"{command} -f {name} --json")
    assert result.code in (0, 2, 3), result.err
    if result.code:
        return
    # An undo can uncover endings that the file held before, and it then has held them again.
    if command.startswith("undo") and model.pasts[name]:
        for earlier in finished_prefixes(model.pasts[name], result.json):
            model.saw(name, earlier)
    model.saw(name, result.json)
    if result.json["over"]:
        before = model.games
        model.offer(model.pasts[name], may_add=False)
        assert model.games == before or "removed" in result.err


def finished_prefixes(past, game):
    games = (game | {"log": game["log"][:size], "over": True} for size in range(len(game["log"])))
    return [each for each in games if content(each) in past]


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8))]
)
def test_the_history_follows_the_model(yak, seed):
    rng, model, folder = random.Random(seed), Model(), Path(os.environ["YAK_HISTORY"])
    for name in FILES:
        yak(f"{NEW} 1 -f {name}")
        model.pasts[name] = ()
    for _ in range(70):
        name, other = rng.sample(FILES, 2)
        points = rng.choice([20, 30, 30])
        game = json.loads(Path(name).read_text())
        action = rng.choice(["edit"] * 4 + ["add"] * 3 + ["copy", "copy", "pipe", "rare"])
        if action == "copy":
            shutil.copy(name, other)
            model.pasts[other] = model.pasts[name]
        elif not game["over"]:
            change(yak, model, name, f"score {points}")
        elif action == "edit":
            edits = ["undo", "undo 2", f"amend Ann 1 {points}", "player rename Bob Bob"]
            change(yak, model, name, rng.choice(edits))
        elif action == "add":
            yak(f"history add {name}")
            model.offer(model.pasts[name], may_add=True)
        elif action == "pipe":
            for command in ("undo", "player rename Ann Eve"):
                yak(f"{command} -f -", stdin=Path(name).read_bytes())
        elif model.kept and rng.random() < 0.5:
            gone = content(yak("history show 1").json)
            yak("history remove 1")
            model.kept = {past for past in model.kept if past[-1] != gone}
        else:
            yak(f"{NEW} {rng.randint(1, 2)} -f {name}")
            model.pasts[name] = ()
        files = [folder / each["file"] for each in yak("history --json").json["games"]]
        listed = [content(json.loads(path.read_text())) for path in files]
        assert sorted(listed) == sorted(model.games)
        assert stored(folder) == model.ever_kept
    assert len(model.ever_kept) > 1
