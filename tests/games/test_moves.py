"""A move's text and JSON follow from its fields."""

import msgspec
import pytest

from tests.helpers import play, start
from yakcli.core.moves import Pass, Roll
from yakcli.games.scorecard.position import Hold, Release, Score
from yakcli.games.zazz.cards import PlayCard

HELD = "yakzee", "roll -d 62613", "hold 66"


@pytest.mark.parametrize(
    ("before", "typed", "move", "json"),
    [
        (["yakzee"], "roll", Roll(), {"move": "roll"}),
        (HELD, "roll", Roll((6, 6)), {"move": "roll --hold 6,6", "hold": [6, 6]}),
        (HELD, "roll --hold none", Roll(()), {"move": "roll --hold none", "hold": []}),
        (HELD, "score CHANCE", Score("chance", 18), {"move": "score chance", "points": 18}),
        (HELD, "hold --at 52", Hold((2, 5), True, (0, 1, 2, 4)), {"move": "hold --at 2 5"}),
        (HELD, "release 6", Release((6,), False, (0,)), {"move": "release 6"}),
        (HELD, "release", Release((), False, ()), {"move": "release"}),
        (["zazz-cards", "roll -d 134 6 3 8 14 card=may-2"], "pass", Pass(), {"move": "pass"}),
        (
            ["zazz-cards", "roll -d 134 6 3 8 14 card=may-2"],
            "card d20 d6",
            PlayCard("may-2", ("d6", "d20"), True),
            {"move": "card may-2 d6 d20", "card": "may-2", "reroll": ["d6", "d20"]},
        ),
        (
            ["zazz-cards", "roll -d 134 6 3 8 14 card=must-d8"],
            "card",
            PlayCard("must-d8", ("d8",), False),
            {"move": "card must-d8", "card": "must-d8", "reroll": ["d8"]},
        ),
    ],
)
def test_a_typed_move(before, typed, move, json):
    assert play(start(before[0]), *before[1:], typed).last.move == move
    assert (move.text, msgspec.to_builtins(move.to_json())) == (json["move"], json)
