"""Statistics of a history: dates, one screen, ratings, boxes, names and streams."""

import random
from datetime import date
from pathlib import Path

import pytest
from pytest import approx

import yakcli
from tests.helpers import posix_only, shell
from yakcli import History, YakWarning
from yakcli.core.errors import BadInput


def import_rows(text, rules="zazz"):
    """Import small totals, which ZAZZ allows, and which need their columns stated."""
    roles = {"Date": "date", "date": "date", "player": "player", "total": "total"}
    columns = {name: roles.get(name, "scores") for name in text.partition("\n")[0].split(",")}
    Path("past.csv").write_text(text)
    return History().import_("past.csv", rules=rules, columns=columns, add=True)


def finished(names, seed, rules="yakzee"):
    return yakcli.new_game(names, rules=rules, seed=seed).auto("greedy", to_end=True)


def as_json(game):
    game.save(f"{id(game)}.json")
    return Path(f"{id(game)}.json").read_bytes()


def test_both_ends_of_a_period_are_included_and_undated_games_are_mentioned(yak):
    import_rows("Date,Ann,Bob\n,9,1\n2024-03-13,1,2\n2024-03-14 23:59,3,2\n2024-03-15,4,2\n")
    History().add(finished(["Ann", "Bob"], 1, "zazz"))
    listing = yak("history --since 2024-03-14 --until 2024-03-15 --json")
    assert [game["number"] for game in listing.json["games"]] == [3, 4]
    assert "no date: 1 game" in listing.err
    assert yak("stats --until 2024-03-14 --json").json["players"][0]["games"] == 2
    with pytest.warns(YakWarning):
        assert yakcli.stats(since="today").rulesets[0].first_date == date.today().isoformat()
    yak.refuses("stats --since 2024-03-15 --until 2024-03-14", 2, "is after")
    yak.refuses("history --since 4/3/24", 2, "2026-03-14")


@pytest.mark.parametrize(("players", "rulesets"), [(2, 1), (4, 2), (5, 5), (16, 1), (16, 7)])
def test_the_default_text_fits_one_screen(yak, players, rulesets):
    dice, names = random.Random(1), [f"Player number {n}" for n in range(players - 1)]
    rows = (",".join(str(dice.randint(100, 240)) for _ in range(players)) for _ in range(52))
    header = ",".join(["Date", *names, names[0].upper()])
    text = header + "\n" + "".join(f"2024-03-{1 + n % 28},{row}\n" for n, row in enumerate(rows))
    for rules in yakcli.list_rules()[:rulesets]:
        import_rows(text, rules=rules.name)
    lines = yak("stats").out.splitlines()
    assert (len(lines) <= 22, max(map(len, lines)) <= 80) == (True, True)
    assert ("Not shown" in " ".join(lines)) == (players * rulesets > 2)


def test_the_default_text_says_who_won_with_form_and_records(yak):
    import_rows("Date,Ann,Bob\n2024-03-14,9,1\n2024-03-14,2,2\n2024-03-14,1,2\n2024-03-14,7,2\n")
    text = " ".join(yak("stats").out.split())
    for words in "4 games on 2024-03-14. Ann won most.", "WDLW", "LDWL", "highest total 9 (Ann)":
        assert words in text
    assert "level" not in text and "level" in yak("stats --all").out


def test_ratings_are_those_of_a_tournament_with_the_same_results():
    league = yakcli.Tournament.run("t", ["greedy", "random"], games=30, seed=1, fresh_dice=True)
    expected = {bot.name: (bot.elo, bot.elo_error) for bot in league.report().standings}
    found = yakcli.stats(league, sample=0).players
    assert {each.name: (each.rating, each.rating_error) for each in found} == expected


def test_a_rating_allows_for_the_rivals_strength():
    ann_beats_bob, bob_beats_cy, di_beats_cy = "2,1,,\n", ",2,1,\n", ",,1,2\n"
    import_rows("Ann,Bob,Cy,Di\n" + ann_beats_bob * 5 + bob_beats_cy * 5 + di_beats_cy * 5)
    ratings = {each.name: each.rating for each in yakcli.stats().players}
    assert ratings["Ann"] > ratings["Di"] == approx(ratings["Bob"])
    assert yakcli.stats(player="Ann").players[0].rating == ratings["Ann"]


def test_each_box_has_its_mean_beside_that_of_best_play(yak):
    games = [finished(["Ann"], seed) for seed in range(3)]
    found = yakcli.stats(*games)
    cards = [game.to_dict()["players"][0] for game in games]
    assert found.players[0].boxes["chance"] == approx(sum(c["card"]["chance"] for c in cards) / 3)
    assert sum(found.players[0].boxes.values()) == approx(found.players[0].mean)
    best = found.rulesets[0].best_play
    assert sum(best.values()) == approx(172.9022, abs=1e-4)
    assert (best["yakzee"], best["bonus"]) == approx((50 * 0.3247, 35 * 0.1808), abs=0.005)
    History().add(games[0])
    assert "best play" in yak("stats --player ann").out


@pytest.mark.slow
def test_best_plays_boxes_and_both_bonuses_agree_with_a_simulation():
    game = yakcli.new_game(["bot:greedy"], rules="yahtzee", seed=1)
    best = yakcli.stats(game).rulesets[0].best_play
    report = yakcli.balance(rules="yahtzee", players=1, games=100_000, seed=1)
    for points, part in zip(best.values(), report.parts, strict=True):
        assert abs(points / report.total.value - part.share.value) < 4 * part.share.standard_error


def test_rename_merges_two_spellings_in_played_and_imported_games(yak):
    History().add(game := finished(["ann", "Bob"], 1), date="2024-01-05")
    import_rows(
        "date,player,total\n2024-02-01,ann,5\n2024-02-02,Ann,6\n2024-02-03,A nn,7\n", "yakzee"
    )
    assert yakcli.stats().similar_names == (("A nn", "Ann", "ann"),)
    command = " ".join(yak("stats").out.split()).partition("To merge two: yak ")[2]
    yak(command.partition(" For more")[0])
    assert "in 2 games" in yak("history rename ann Ann").out
    found = yakcli.stats()
    assert {each.name: (each.games, each.graded) for each in found.players} == {
        "Ann": (4, 1),
        "Bob": (1, 1),
    }
    assert History().list().games[0].date.startswith("2024-01-05")
    assert History().add(game).outcome == "outdated"
    yak.refuses("history rename ann Ann", 2, "no game of 'ann'")


def test_rename_changes_nothing_if_both_names_played_in_one_game():
    import_rows("Ann,Bob,Cy\n1,,2\n1,2,\n")
    with pytest.raises(BadInput, match="both played in game 2"):
        History().rename("Ann", "Bob")
    assert History().list().games[0].players[0].name == "Ann"


@pytest.mark.parametrize("form", [b"%b%b", b"%b\n\n%b", b"[%b,%b]"])
def test_add_and_stats_read_a_stream_of_games(yak, form):
    games = [finished(["Ann", "Bob"], seed) for seed in (1, 2)]
    stream = form % tuple(map(as_json, games))
    assert yak("stats - --json", stdin=stream).json == yakcli.stats(*games).to_dict()
    lines = yak("history add -", stdin=stream).out.splitlines()
    assert lines == [f"game {number} of standard input is kept" for number in (1, 2)]


@posix_only("bash")
def test_a_game_in_a_pipe_is_read_once():
    finished(["Ann"], 1).save("one.json")
    result = shell("yak stats <(cat one.json) --player Ann")
    assert (result.code, result.err, "best play" in result.out) == (0, "", True)


def test_a_bad_game_in_a_stream_is_named_and_the_others_are_kept(yak):
    games = [finished(["Ann"], 1), yakcli.new_game(), finished(["Ann"], 2)]
    result = yak.attempt("history add -", stdin=b"".join(map(as_json, games)) + b'{"format": 1, "r')
    assert (result.code, len(History().list().games)) == (4, 2)
    assert "game 2 of standard input" in result.err and "game 4 of standard input" in result.err
