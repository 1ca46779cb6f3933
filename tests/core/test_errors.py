import pickle

import pytest

import yakcli
from yakcli.core.errors import BadFile, BadInput, IllegalMove


@pytest.mark.parametrize(
    ("error", "text", "brief"),
    [
        (BadInput("no. 7 is odd"), "no. 7 is odd", "no. 7 is odd"),
        (BadInput("no rol", "did you mean roll?"), *["no rol; did you mean roll?"] * 2),
        (IllegalMove("no dice", "Try: yak roll"), "no dice. Try: yak roll", "no dice"),
        (BadFile("no game", "Try: yak new"), "no game.\nTry: yak new", "no game"),
    ],
)
def test_the_text_is_made_from_the_fields_in_any_process(error, text, brief):
    for each in (error, pickle.loads(pickle.dumps(error))):
        assert (str(each), each.args, each.brief) == (text, (text,), brief)


def test_a_refusal_keeps_its_hint_apart():
    with pytest.raises(BadInput) as refusal:
        yakcli.new_game(rules="zaz")
    assert refusal.value.message == "rules zaz: no such ruleset or .toml file"
    assert refusal.value.hint == "did you mean zazz?"
