"""The blank score cards of `yak rules --html`."""

import html
import re
import subprocess
from pathlib import Path

import pytest

from tests.helpers import need
from yakcli.games.rules_file import preset_names

PIXELS_PER_MM = 96 / 25.4


def sheets(yak, *arguments):
    """Write the cards, and return the words of each."""
    assert "cards.html" in yak(["rules", *arguments, "--html", "cards.html"]).out
    found = re.findall(r"(?s)<section.*?</section>", Path("cards.html").read_text())
    return [" ".join(html.unescape(re.sub("<.*?>", " ", sheet)).split()) for sheet in found]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("", "sixes at least three 6s those dice left column total"),
        ("", "left column total bonus every left trick, with none crossed 35 right column"),
        ("", "an open trick, picked at random, is crossed"),
        ("yahtzee", "right column total extra bonus five alike again 100 each time total"),
        ("kismet", "at least 63, 71 or 78 35, 55 or 75"),
        ("kismet", "The suits are black (1 6)"),
        ("-r kniffel", "Große Straße five faces in a row 40"),
        ("crag", "right column total total A turn is"),
        ("yakzee", "yakzee Date"),
        ("yakzee --set cross=choose", "yakzee House rules Date"),
        ("zazz --set target=500", "The first to reach 500"),
        ("zazz-combat", "Turn Points Total Points Total"),
        ("zazz-combat", "must-d20 3 re-roll the d20"),
    ],
)
def test_a_card_has_its_boxes_and_its_rules(yak, rules, words):
    (sheet,) = sheets(yak, *rules.split())
    assert words in sheet


def test_a_card_says_nothing_of_typing(yak):
    assert "also type" in yak("rules yatzy").out
    assert "also type" not in sheets(yak, "yatzy")[0]


def test_each_round_has_a_card_with_its_own_points(yak):
    first, second = sheets(yak, "--set", "rounds=2", "--set", "tricks.run.points=[40, 70]")
    assert "Round 1 of 2" in first and "in a row 40" in first and "earlier rounds" not in first
    assert "Round 2 of 2" in second and "in a row 70" in second and "earlier rounds" in second


def test_the_words_of_a_rules_file_stay_text(yak):
    Path("ours.toml").write_text(
        'extends = "yakzee"\nname = "<i>Ours</title>"\ntricks.yakzee.title = "<i>Five & all"\n'
        "extra_bonus = 10\n"
    )
    (sheet,) = sheets(yak, "ours.toml")
    assert sheet.startswith("<i>Ours</title>") and sheet.count("<i>Five & all") == 2
    assert not re.search(r"<i>|<script|<link|src=|url\(", Path("cards.html").read_text())


def test_a_bad_file_or_a_second_form_is_refused(yak):
    Path("ours.toml").write_text("mine")
    yak.refuses("rules --html ours.toml", 2, "would replace ours.toml")
    yak.refuses(["rules", "--html", ""], 2, "needs the name of a file")
    yak.refuses("rules --html nowhere/cards.html", 4, "no such folder")
    yak.refuses("rules --html cards.html --json", 2, "cannot be used together")
    assert Path("ours.toml").read_text() == "mine" and not Path("cards.html").exists()


@pytest.mark.slow
@pytest.mark.parametrize("rules", [*preset_names(), "maxi-yatzy --set rounds=2"])
def test_each_card_prints_on_one_sheet_with_room_to_write(yak, browser, rules):
    need("pdftotext")
    count = len(sheets(yak, *rules.split()))
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(Path("cards.html").absolute().as_uri())
        sizes = page.locator(".pad td:empty").evaluate_all(
            "cells => cells.map(cell => [cell.offsetWidth, cell.offsetHeight])"
        )
        assert min(width for width, _ in sizes) > 13 * PIXELS_PER_MM
        assert min(height for _, height in sizes) > 6.5 * PIXELS_PER_MM
        for paper in ("A4", "Letter"):
            page.pdf(path="cards.pdf", format=paper)
            assert subprocess.check_output(["pdftotext", "cards.pdf", "-"]).count(b"\f") == count
