import pytest

from yakcli import BadInput, new_game
from yakcli.coach.api import solve
from yakcli.listings import cache, describe_rules, list_rules, rules_toml, schema


def test_the_list_of_rulesets_equals_the_command(yak):
    assert [ruleset.to_dict() for ruleset in list_rules()] == yak("rules --json").json


@pytest.mark.parametrize("rules", ["yatzy", "zazz-cards"])
def test_one_ruleset_equals_the_command(yak, rules):
    described = describe_rules(rules, settings=["name=ours"])
    assert described.to_dict() == yak(f"rules {rules} --set name=ours --json").json
    assert new_game(rules=described.keys).to_dict()["rules"] == described.keys
    assert rules_toml(rules) == yak(f"rules {rules} --toml").out


def test_the_cache_equals_the_command(yak, monkeypatch, tmp_path):
    monkeypatch.setenv("YAK_CACHE", str(tmp_path / "cache"))
    solve(
        settings=[
            "dice=2",
            "bonus=false",
            'replace=["tricks"]',
            "tricks.pair={groups=[2], points=5}",
        ]
    )
    listed = cache()
    assert listed.tables and listed.to_dict() == yak("cache --json").json
    assert set(cache(clear=True).removed) == set(listed.tables)
    assert cache(clear=True).to_dict() == yak("cache clear --json").json
    assert (cache().tables, cache().bytes) == ((), 0)


@pytest.mark.parametrize("subject", ["game", "position", "rules", "balance"])
def test_a_schema_equals_the_command(yak, subject):
    assert schema(subject) == yak(f"schema {subject}").json


def test_a_wrong_argument_is_named():
    with pytest.raises(BadInput, match="did you mean game"):
        schema("games")
    with pytest.raises(TypeError, match="rules must be a name or a path"):
        rules_toml({"extends": "yatzy"})


def test_the_csv_of_rules_has_names_where_the_text_has_titles(yak):
    assert "Einser" in yak("rules kniffel").out
    assert yak("rules kniffel --csv").out.splitlines()[1].startswith("ones,left,")
