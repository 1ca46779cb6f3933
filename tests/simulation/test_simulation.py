import pytest

from tests.helpers import RULESETS, shell


@pytest.mark.slow
@pytest.mark.parametrize("work", ["--games 600000", "-r zazz-cards --games 450"])
def test_a_simulation_depends_on_the_seed_alone(work):
    one, two, other = (
        shell(f"yak simulate {work} --json {options}").json
        for options in ("--seed 1", "--seed 1 --jobs 2", "--seed 2")
    )
    assert one == two
    assert one["mean"] != other["mean"]
    assert sum(each["games"] for each in one["histogram"]) == one["games"]


def test_the_number_of_games_is_written_with_commas(yak):
    assert yak("simulate --games 10000 --seed 1").out.startswith("10,000 games of yakzee")


def test_a_simulation_finds_the_exact_mean(yak):
    found = yak("simulate --games 200000 --seed 1 --json").json
    assert abs(found["mean"] - 172.9022) < 3 * found["standard_error"] < 0.3


@pytest.mark.parametrize(
    "rules",
    [pytest.param(name, marks=pytest.mark.slow) if "yatzy" in name else name for name in RULESETS],
)
def test_every_bot_plays_every_ruleset(yak, rules):
    if rules == "maxi-yatzy":  # With its bonus it takes half a minute, so the benchmarks do that.
        rules += " --set bonus=false"
    game = yak(f"new -r {rules} bot:random bot:greedy bot:optimal --seed 1 --json").json
    assert game["over"]
    assert [player["loss"] for player in yak("review --json").json["players"]][2] == 0


def test_solitaire_combat_says_that_it_plays_no_card(yak):
    assert "no card was played" in yak("simulate -r zazz-combat --games 5 --json").err
    for rules in "zazz-cards", "zazz", "yakzee":
        assert "no card" not in yak(f"simulate -r {rules} --games 5").err


def test_a_race_leads_with_its_turns_and_points_to_balance(yak):
    text = " ".join(yak("simulate -r zazz --games 20000 --seed 1").out.split())
    assert text.partition("points")[2].partition(" optimal ")[2].startswith("11.")
    assert "yak balance" in text
