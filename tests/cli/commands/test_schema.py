import pytest
from jsonschema import Draft202012Validator

from tests.helpers import RULESETS


@pytest.mark.parametrize(
    "rules",
    [
        name if name in ("yakzee", "zazz-combat") else pytest.param(name, marks=pytest.mark.slow)
        for name in RULESETS
    ],
)
def test_real_output_fits_and_broken_output_does_not(yak, rules):
    game, position, ruleset = (
        Draft202012Validator(yak(f"schema {subject}").json)
        for subject in ("game", "position", "rules")
    )
    for validator in (game, position, ruleset):
        validator.check_schema(validator.schema)
    yak(f"new Ann bot:random -r {rules} --seed 2")
    while (sent := yak.attempt("moves --json").json)["moves"]:
        position.validate(sent)
        game.validate(yak(sent["moves"][0]["move"] + " --json").json)
    position.validate(sent)
    ruleset.validate(whole := yak(f"rules {rules} --json").json)
    assert not game.is_valid({**yak.game, "log": [{"player": "Ann"}]})
    assert not position.is_valid({**sent, "players": [{"name": "Ann"}]})
    assert not ruleset.is_valid({**whole, "dice": 99})
