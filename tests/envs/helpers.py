"""A reference for the environments: the engine's own game, with the actions numbered by hand."""

import gymnasium
import msgspec
import numpy as np

from yakcli.core.family import Seat
from yakcli.core.moves import PASS, ROLL, Roll
from yakcli.engine.bot_position import position_line
from yakcli.engine.game import new_game

ID = "yakcli.envs:yakcli/Scorecard-v0"
TOO_MANY_KEEPS = {"settings": ["dice=8", "sides=20"]}
TOO_MANY_TRICKS = {
    "rules": {
        "extends": "yahtzee",
        "rounds": 2,
        "tricks": {f"more-{'x' * n}": {"groups": [3], "points": [n, 9]} for n in range(1, 20)},
    }
}


def make(**options):
    return gymnasium.make(ID, **options).unwrapped


def make_vec(count, **options):
    return gymnasium.make_vec(ID, count, **options)


def keys_of(ruleset):
    """Return a ruleset as the keys of a rules file."""
    return msgspec.json.decode(msgspec.json.encode(ruleset.rules))


def random_actions(masks, generator):
    """Choose legal actions at random. Holds get less than their share, so turns may end early."""
    scores = generator.random(masks.shape) ** np.linspace(8, 1, masks.shape[-1])
    return (scores + masks).argmax(axis=-1)


class Reference:
    """One card of a game in the engine."""

    def __init__(self, ruleset, seed, round_=1):
        self.game, self.round = new_game(ruleset, [Seat("Ann")], seed), round_
        while self.game.position.round < round_:
            self.game = self.game.apply(self.game.position.legal_moves()[0])
        self.game = self.game.apply(ROLL)

    @property
    def is_over(self):
        return self.game.over or self.game.position.round > self.round

    @property
    def sent(self):
        return msgspec.json.decode(position_line(self.game, self.game.position.legal_moves()))

    def moves(self):
        """List each action's move, or None if it is illegal."""
        position = self.game.position
        legal, dice = position.legal_moves(), sorted(position.dice)
        holds = [
            tuple(face for bit, face in enumerate(dice) if action & 2**bit)
            for action in range(2 ** len(dice))
        ]
        rolls = {move.hold: move for move in legal if isinstance(move, Roll)}
        scores = {move.trick: move for move in position.scores()}
        return [
            *map(rolls.get, holds),
            *map(scores.get, position.scoring.names),
            PASS if PASS in legal else None,
        ]

    def step(self, action):
        """Play an action, and return its points."""
        (before,) = self.game.position.totals
        self.game = self.game.apply(self.moves()[action])
        if not self.is_over and not self.game.position.dice:
            self.game = self.game.apply(ROLL)
        return self.game.position.totals[0] - before
