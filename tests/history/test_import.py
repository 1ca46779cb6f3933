"""Importing past games from spreadsheets."""

import csv
import io
import json
import os
import signal
import subprocess
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest

import yakcli
from tests.helpers import shell, wait_for
from yakcli import History

WIDE = "Date,Ann,Bob,Cy\n2024-03-14,245,198,\n2024-03-14,180,210,210\n2024-04-01,,150,175\n"
GAMES = [
    ("2024-03-14", {"Ann": 245, "Bob": 198}),
    ("2024-03-14", {"Ann": 180, "Bob": 210, "Cy": 210}),
    ("2024-04-01", {"Bob": 150, "Cy": 175}),
]
CARD = {
    "Aces": 3,
    "Twos": 6,
    "Threes": 9,
    "Fours": 12,
    "Fives": 15,
    "Sixes": 18,
    "Bonus": 35,
    "3 of a kind": 20,
    "4 of a kind": "x",
    "Full House": 25,
    "Sm. Straight": 30,
    "Lg. Straight": 40,
    "YAHTZEE": 50,
    "Chance": 22,
    "Yahtzee bonus": 100,
    "Total": 385,
}


def imported(yak, text, options="", name="past.csv"):
    Path(name).write_text(text)
    return yak(f"history import {name} --json {options}").json


def kept():
    games = History().list().games
    return [(game.date, {each.name: each.total for each in game.players}) for game in games]


def errors(yak, text, options=""):
    Path("past.csv").write_text(text)
    result = yak.attempt(f"history import past.csv {options}")
    assert (result.code, result.out, kept()) == (2, "", [])
    return result.err


def box_rows(card, player="Ann", game=1):
    return "".join(f"{game},{player},{box},{points}\n" for box, points in card.items())


def boxes(card):
    return "game,player,category,score\n" + box_rows(card)


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        WIDE.replace(",", ";"),
        WIDE.replace(",", "\t").replace("Date", "DATE"),
        "Our games, since 2024\nKept by,Ann\n\n" + WIDE.replace("\n2024-04", "\n,,,\n2024-04"),
        WIDE.replace("2024-03-14", "14/3/24").replace("2024-04-01", "1/4/24"),
        WIDE.replace("2024-03-14", "3/14/2024").replace("2024-04-01", "4/1/2024"),
        WIDE.replace("2024-03-14", '"Thu, March 14th, 2024"').replace("2024-04-01", "01-Apr-24"),
        WIDE.replace("2024-03-14", "45365").replace("2024-04-01", "20240401"),
        WIDE.replace("Date", "").replace("245", "245.0").replace(",,", ",-,"),
        WIDE + "Average,212.5,186,192.5\n,,,\nWins,1,0.5,1.5\n",
        WIDE + ",425,558,385\n,212.5,186,192.5\nWin %,50,17,75\nMarch total,1,2,3\nPB,4,5,6\n",
        "Year,Month,Day,Ann's score,Bob Total,Cy,Ann wins,Memo\n2024,3,14,245,198,x,1,2 yahtzees!\n"
        "2024,March,14,180,210,210,1,\n2024,4,1,,150,175,1,\n",
        "Date,Ann,Bob,Cy,Winner,Max,Notes,Where\n2024-03-14,245,198,,Ann,245,3 in a row,home\n"
        "2024-03-14,180,210,210,tie,210,,\n2024-04-01,,150,175,Cy,175,,away\n",
        "Date,Ann,Bob,Cy\n2024-04-01,,150,175\n2024-03-14,180,210,210\n2024-03-14,245,198,\n",
        "| Date | Ann | Bob | Cy |\n|---|---|---|---|\n| 2024-03-14 | 245 | 198 | |\n"
        "| 2024-03-14 | 180 | 210 | 210 |\n| 2024-04-01 | | 150 | 175 |\n",
        "date,player,total\n2024-03-14,Ann,245\n2024-03-14,Bob,198\n2024-03-14,Ann,180\n"
        "2024-03-14,Bob,210\n2024-03-14,Cy,210\n2024-04-01,Bob,150\n2024-04-01,Cy,175\n",
        "Game #,Date,Name,Final score\n1,2024-03-14,Ann,245\n,,Bob,198\n3,2024-04-01,Bob,150\n"
        "2,2024-03-14,Ann,180\n2,,Bob,210\n3,2024-04-01,Cy,175\n2,2024-03-14,Cy,210\n,,Average,195.4\n",
    ],
)
def test_every_spelling_gives_the_same_games(yak, text):
    assert imported(yak, text)["added"] == 3
    assert kept() == GAMES


def test_a_workbook_has_typed_dates_and_several_sheets(yak):
    book = openpyxl.Workbook()
    book.active.append(["Nothing but a note"])
    for title, games in ("March", GAMES[:2]), ("April", GAMES[2:]):
        sheet = book.create_sheet(title)
        sheet.append(["Date", "Ann", "Bob", "Cy"])
        for day, totals in games:
            sheet.append([datetime.fromisoformat(day), *map(totals.get, ("Ann", "Bob", "Cy"))])
    book["March"].merge_cells("A2:A3")
    summary = book.create_sheet("So far")
    for row in ("Player", "Total"), ("Ann", 425), ("Bob", 558):
        summary.append(row)
    book.save("past.xlsx")
    (file,) = yak("history import past.xlsx --json").json["files"]
    assert (kept(), "sheet 'Sheet' is left out" in file["notes"][-1]) == (GAMES, True)


def test_it_says_what_it_understood_and_a_dry_run_stops_there(yak):
    Path("past.csv").write_text(WIDE.replace("Cy", "Cy,Notes").replace("175", "175,fun") + "Best,1")
    text = " ".join(yak("history import past.csv -r yahtzee --dry-run").out.split())
    for words in (
        "3 games of yahtzee from 2024-03-14 to 2024-04-01",
        "Ann, Bob and Cy",
        "a row for each game",
        "the column Notes",
        "row 5 is left out: it is headed 'Best'",
        "Would add 3 games",
    ):
        assert words in text
    assert not os.path.exists(History().folder)


def test_what_is_doubtful_but_kept_is_named(yak):
    text = "Game,Date,Ann,Bob\n1,2024-03-14,5,0\n2,,1,2\n3,2999-01-01,1,2\nOverall,,7,4\n"
    notes = " ".join(imported(yak, text, "--ignore Anne")["files"][0]["notes"])
    for words in "'Anne'", "row 2: 'Bob'", "row 3 has no date", "future", "row 5 is left out":
        assert words in notes
    again = imported(yak, text, "-r yahtzee --dry-run")
    assert (again["added"], again["lookalikes"]) == (3, 3)


def test_numbers_that_start_again_each_evening_stay_apart(yak):
    evening = "{0},1,Ann,{1}\n,,Bob,1\n,2,Ann,{1}\n,,Bob,2\n"
    text = evening.format("2024-03-14", 7) + evening.format("2024-04-01", 8)
    imported(yak, "Date,Game,Player,Total\n" + text)
    assert sorted(tuple(totals.values()) for _, totals in kept()) == [
        (7, 1),
        (7, 2),
        (8, 1),
        (8, 2),
    ]


def test_rows_that_a_form_stamped_one_by_one_are_one_game(yak):
    imported(yak, "Timestamp,Player,Score\n2024-03-14 20:00:05,Ann,2\n2024-03-14 20:00:40,Bob,1\n")
    assert kept() == [("2024-03-14T20:00:05", {"Ann": 2, "Bob": 1})]


@pytest.mark.parametrize("grand_total", ["Grand total,385,385\n", ""])
def test_a_printed_cards_subtotals_are_not_its_total(yak, grand_total):
    rows = [f"{box},{points},{points}\n" for box, points in CARD.items() if box != "Total"]
    upper = "Total of upper section,98,98\n"
    text = "".join(
        [*rows[:6], "Total Score,63,63\n", rows[6], upper, *rows[7:], upper, grand_total]
    )
    assert imported(yak, "Box,Ann,ann\n" + text, "-r yahtzee")["files"][0]["notes"] == []
    assert kept() == [(None, {"Ann": 385, "ann": 385})]


def test_a_trick_may_be_called_subtotal(yak):
    Path("own.toml").write_text(yak("rules yahtzee --toml").out.replace("chance", "subtotal"))
    card = {"subtotal" if box == "Chance" else box: points for box, points in CARD.items()}
    del card["Total"]
    imported(yak, boxes(card), "-r own.toml")
    assert kept() == [(None, {"Ann": 385})]


@pytest.mark.parametrize("total", ["Result", "Final points", "Total [all]", "Grand total (all)"])
def test_rows_and_columns_have_the_same_words_for_a_total(yak, total):
    names = {"Total": total, "Aces": "Aces [add the ones]"}
    card = {names.get(box, box): points for box, points in (CARD | {"Total": 390}).items()}
    imported(yak, boxes(card), "-r yahtzee")
    imported(yak, f"game,player,{total}\n2,Bob,200\n")
    assert kept() == [(None, {"Ann": 390}), (None, {"Bob": 200})]


def test_a_player_may_be_called_max(yak):
    imported(yak, "Game,Max,Ann,Bob\n1,200,150,100\n2,120,150,100\n")
    assert kept()[0] == (None, {"Max": 200, "Ann": 150, "Bob": 100})


def test_a_game_may_be_older_than_the_systems_clock(yak):
    imported(yak, "Date,Ann,Bob\n1968-05-01,150,140\n2001-02-03,130,160\n")
    (game,) = yak("history --since 1968-05-01 --until 1968-05-01 --json").json["games"]
    assert game["date"].startswith("1968-05-01")
    assert "1968-05-01" in yak("history").out


def test_day_and_month_are_never_guessed(yak):
    text = "Date,Ann,Bob\n03/04/2024,1,2\n05/05/2024,3,4\n"
    assert "--date-order" in errors(yak, text)
    assert "--date-order" in errors(yak, text + "13/01/2024,1,2\n01/13/2024,1,2\n")
    imported(yak, text, "--date-order mdy")
    assert [day for day, _ in kept()] == ["2024-03-04", "2024-05-05"]


def test_every_error_is_listed_with_its_row(yak):
    text = errors(yak, WIDE + "2024-02-30,1,2,3\n2024-05-01,2O0,-5,1.5\nMarch 3,1,2,3\n")
    causes = "row 5: '2024-02-30'", "row 6, 'Ann': '2O0'", "row 6, 'Bob'", "row 6, 'Cy'", "row 7"
    assert [cause in text for cause in causes] == [True] * 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row of headings"),
        ("1,2,3\n4,5,6\n", "no row of headings"),
        ("Player,Game 1,Game 2,Total\nAnn,1,2,3\n", "Game 1"),
        ("Date,Player 1,Score 1\n2024-01-01,Ann,3\n", "Score 1"),
        ("date,player,score,total\n2024-01-01,Ann,3,3\n", "--ignore"),
        ("Date,Ann,Ann\n2024-01-01,1,2\n", "given twice"),
        ("Date,Ann,Bob\n2024-01-01,1,2,3\n", "row 2"),
        ("game,player,total\n1,Ann,1\n1,Ann,2\n", "given twice"),
        ("date,player,total\n" + "".join(f"2024-01-01,{name},1\n" for name in "ABCBC"), "Game"),
        ("date,player,total\n" + "".join(f"2024-01-01,{name},1\n" for name in "ABABCDCD"), "Game"),
        ("Date,Ann,Bob\n25-03-14,1,2\n25-03-15,3,4\n", "--date-order ymd"),
        ("Date,Winner,Winning score,Loser,Losing score\n2024-01-01,A,2,B,1\n", "no column"),
        ("Game,Ann,Bob\n1,1,2\n2,1,2\nGame,Bob,Ann\n3,2,1\n", "row 4"),
        ("Date,Game,Name,Total\n2024-03-14,2,A,1\n2024-04-01,1,B,1\n,2,C,1\n", "row 4"),
        (boxes(CARD), "-r yahtzee"),
        (boxes({"ones": 3}), "row 2: 'Ann' has no total and only 1 of the boxes"),
        (boxes({"ones": 3}) + "1,Ann,aces,4\n", "row 3: 'Ann' has ones twice"),
    ],
)
def test_what_cannot_be_understood_is_refused(yak, text, cause):
    assert cause in errors(yak, text)


def test_one_bad_file_keeps_the_others_out_too(yak):
    Path("good.csv").write_text(WIDE)
    assert "past.csv" in errors(yak, "Date,Ann\nsoon,1\n", "good.csv")


def test_importing_again_adds_only_new_games_and_equal_games_stay_two(yak):
    twice = WIDE + "2024-04-01,,150,175\n"
    assert imported(yak, twice)["added"] == 4
    assert imported(yak, twice.replace(",", ";").replace("Ann", "ANN"))["added"] == 0
    again = imported(yak, twice + "2024-04-01,,150,175\n2023-01-01,1,2,3\n")
    assert (again["added"], again["already_kept"], len(kept())) == (2, 4, 6)


def test_undated_games_with_equal_totals_are_told_apart_by_their_numbers(yak):
    imported(yak, "Game,Ann,Bob\n1,200,150\n")
    assert imported(yak, "Game,Ann,Bob\n57,200,150\n", name="later.csv")["added"] == 1
    assert kept() == [(None, {"Ann": 200, "Bob": 150})] * 2


def test_a_removed_or_renamed_game_does_not_come_back(yak):
    imported(yak, WIDE)
    put_back = yak("history remove 1").out.partition("To put it back: yak ")[2]
    yak("history rename Bob Rob")
    again = imported(yak, WIDE)
    assert (again["added"], again["already_kept"], again["removed_earlier"]) == (0, 2, 1)
    yak(put_back)
    assert kept()[0] == GAMES[0]


def test_totals_count_for_wins_and_records_and_for_nothing_that_needs_more(yak):
    imported(yak, WIDE)
    found = yakcli.stats()
    assert [(p.name, p.games, p.wins, p.best) for p in found.players] == [
        ("Cy", 2, 1.5, 210),
        ("Ann", 2, 1, 245),
        ("Bob", 3, 0.5, 210),
    ]
    assert {(p.bonus_rate, p.graded, p.loss, p.cards) for p in found.players} == {
        (None, 0, None, 0)
    }
    assert (found.records[0].value, found.records[0].date) == (245, "2024-03-14")
    assert found.ungraded_rules == ()
    refusal = shell("yak history show 1 | yak review -f -")
    assert (refusal.code, "a result but no moves" in refusal.err) == (4, True)


def test_a_paper_card_in_any_order_has_its_boxes_and_bonuses(yak):
    (file,) = imported(yak, boxes(dict(reversed(CARD.items()))), "-r yahtzee")["files"]
    (ann,) = yakcli.stats(best_play=False).players
    assert (file["notes"], ann.mean, ann.bonus_rate) == ([], 385, 1)
    assert (ann.boxes["small-straight"], ann.boxes["extra-bonus"]) == (30, 100)


def test_one_card_may_spell_its_player_and_its_game_in_several_ways(yak):
    text = boxes(CARD).replace("1,Ann,Aces", "１,ANN.,Aces").replace("1,Ann,Fours", ",,Fours")
    assert imported(yak, text, "-r yahtzee")["files"][0]["notes"] == []
    assert kept() == [(None, {"Ann": 385})]


def test_a_card_may_also_have_a_column_for_each_player(yak):
    rows = "".join(f"{box},{points},{points}\n" for box, points in CARD.items())
    assert imported(yak, ",Ann,Bob\n" + rows, "-r yahtzee")["files"][0]["layouts"] == ["card"]
    assert kept() == [(None, {"Ann": 385, "Bob": 385})]


def test_a_card_without_its_bonus_or_total_gets_those_that_follow(yak):
    card = {box: points for box, points in CARD.items() if box not in ("Bonus", "Total")}
    assert imported(yak, boxes(card), "-r yahtzee")["files"][0]["notes"] == []
    assert kept() == [(None, {"Ann": 385})]


@pytest.mark.parametrize(
    ("changes", "cause", "cards"),
    [
        ({"Total": 390}, "add up to 385, not 390", 1),
        ({"Fours": 13, "Total": 390}, "fours cannot be 13", 0),
        ({"Bonus": 0, "Total": 390}, "the boxes earn 35", 0),
        ({"YAHTZEE": 0, "Total": 390}, "needs points in yahtzee", 0),
        ({"Yahtzee bonus": 1, "Total": 390}, "cannot be 1", 0),
        ({"Chance": "", "Total": 390}, "chance is empty", 0),
    ],
)
def test_a_wrong_card_is_named_and_kept_with_its_recorded_total(yak, changes, cause, cards):
    (file,) = imported(yak, boxes(CARD | changes), "-r yahtzee")["files"]
    assert cause in file["notes"][0]
    assert [(each.best, each.cards) for each in yakcli.stats(best_play=False).players] == [
        (390, cards)
    ]


@pytest.mark.parametrize("rules", ["yakzee", "yahtzee", "crag", "kismet", "yatzy", "yacht"])
def test_no_card_that_was_really_played_is_called_impossible(yak, rules):
    for seed in range(8):
        History().add(yakcli.new_game(["bot:random"] * 2, rules=rules, seed=seed))
    Path("all.csv").write_text(yak("history --csv --boxes").out)
    assert History("other").import_("all.csv").files[0].notes == ()


@pytest.mark.parametrize("options", ["--csv", "--csv --boxes"])
def test_what_is_exported_imports_with_the_same_results(yak, options):
    for seed, (rules, settings) in enumerate(
        [("yakzee", []), ("yakzee", ["rounds=2"]), ("zazz", []), ("yakzee", ["name=ours"])]
    ):
        game = yakcli.new_game(["=Ann", "Bob, Jr."], rules=rules, settings=settings, seed=seed)
        History().add(game.auto("greedy", to_end=True))
    imported(yak, WIDE)
    imported(yak, "Game,Ann,Bob\n1,200,150\n2,200,150\n")
    imported(yak, boxes(CARD | {"Fours": 13}), "-r yahtzee")
    Path("all.csv").write_text(exported := yak(f"history {options}").out)
    assert History().import_("all.csv").added == 0
    assert History("other").import_("all.csv").added == 10
    assert shell(f"YAK_HISTORY=other yak history {options}").out == exported

    def results(history):
        players = yakcli.stats(history, best_play=False).players
        return [
            (p.name, p.rules, p.variant, p.games, p.wins, p.mean, p.rating, p.form) for p in players
        ]

    assert results(History("other")) == results(History())


def test_boxes_that_come_later_are_added_to_a_game_of_totals(yak):
    imported(yak, "game,player,total\n1,Ann,385\n", "-r yahtzee")
    again = imported(yak, boxes(CARD), "-r yahtzee")
    assert (again["added"], again["boxes_added"]) == (0, 1)
    rows = list(csv.DictReader(io.StringIO(yak("history --csv --boxes").out)))
    assert (len(rows), rows[0]["category"], rows[-1]["score"]) == (16, "ones", "385")


def test_add_points_to_import_and_takes_an_imported_game(yak):
    imported(yak, WIDE)
    yak.refuses("history add past.csv", 4, "yak history import past.csv")
    shown = yak("history show 1").out.encode()
    assert "kept already" in yak("history add -", stdin=shown).out
    yak("history add - --date 2020-01-02", stdin=shown)
    assert kept()[0] == ("2020-01-02", GAMES[0][1])
    damaged = json.dumps(json.loads(shown) | {"imported": "../x"})
    Path("bad.json").write_text(damaged)
    yak.refuses("history add bad.json", 4, "not a valid imported game")


@pytest.mark.slow
def test_a_kill_leaves_the_history_sound_and_running_again_finishes(yak):
    days = (date.fromordinal(730_000 + number // 3) for number in range(6000))
    Path("past.csv").write_text("Date,Ann,Bob\n" + "".join(f"{day},200,150\n" for day in days))
    folder = Path(History().folder)
    with subprocess.Popen(["yak", "history", "import", "past.csv"]) as process:
        wait_for(lambda: folder.exists() and len(os.listdir(folder)) > 100)
        process.send_signal(signal.SIGKILL)
    listing = shell("yak history --json")
    assert (listing.err, 0 < len(listing.json["games"]) < 6000) == ("", True)
    yak("history import past.csv")
    assert len(kept()) == 6000
