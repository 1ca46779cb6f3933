"""`yak strategy` and `yakcli.strategy`."""

import copy
import os
import pickle
import re
import subprocess
from pathlib import Path

import pytest

import yakcli
from tests.helpers import ROOT, need
from yakcli.games.arguments import as_ruleset
from yakcli.solver.cache import stored_tables
from yakcli.strategies.base import MAX_LINES, known_strategist
from yakcli.strategies.scorecard.plan import HoldPattern, Pars, Plan

brief = pytest.mark.usefixtures("brief_search")


@brief
def test_the_text_has_all_of_the_json(yak):
    strategy = yak("strategy --lines 4 --json").json
    text = " ".join(yak("strategy --lines 4").out.split())
    assert len(strategy["holds"]) == 4 and strategy["expected"] == yakcli.solve().expected
    words = [strategy[key] for key in ("otherwise", "how_to_hold", "how_to_score")]
    words += [f"{number} {line['text']}" for number, line in enumerate(strategy["holds"], 1)]
    words += [f"{strategy['titles'][name]} {par}" for name, par in strategy["par"].items()]
    words += [f"{each['move']}. To {each['better']}" for each in strategy["costliest"]]
    assert [each for each in [*words, f"{strategy['mean']:.2f}"] if each not in text] == []
    assert strategy == yakcli.strategy(lines=4).to_dict()
    assert f"par,run,{strategy['par']['run']}\n" in yak("strategy --lines 4 --csv").out


@brief
def test_its_bot_scores_the_stated_mean():
    strategy = yakcli.strategy(rules="crag", lines=3)
    bot = yakcli.simulate(strategy.choose, rules="crag", games=500, seed=1).bots[0]
    error = (bot.adjusted_error**2 + strategy.standard_error**2) ** 0.5
    assert abs(bot.adjusted_mean - strategy.mean) < 3 * error < 1


@brief
def test_it_is_the_same_each_time_and_is_worked_out_once():
    labels = []
    first = yakcli.strategy(rules="crag", progress=lambda label, *_: labels.append(label))
    assert {"Working out the strategy", "Measuring the strategy"} <= set(labels)
    assert yakcli.strategy(rules="crag", progress=pytest.fail) == first
    yakcli.cache(clear=True)
    assert yakcli.strategy(rules="crag") == first


@brief
def test_the_known_strategy_is_the_one_last_asked_for(monkeypatch):
    crag = as_ruleset("crag")
    assert known_strategist(crag) is None
    for lines in (2, 1, 2):
        for table in stored_tables():  # A file's time is too coarse to tell such quick calls apart.
            os.utime(table.path, (0, table.last_used - 60))
        yakcli.strategy(rules="crag", lines=lines)
        assert known_strategist(crag).lines == lines
    assert known_strategist(as_ruleset("crag", ["throws=3"])) is None


@brief
@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_chooses_as_the_original_does(again):
    strategy = yakcli.strategy(rules="crag", lines=1)
    position = yakcli.new_game(rules="crag", seed=1).apply("roll").position()
    assert again(strategy) == strategy
    assert again(strategy).choose(position) == strategy.choose(position)


@brief
def test_its_bot_refuses_other_rules():
    with pytest.raises(yakcli.BadInput, match="differ from those given"):
        yakcli.simulate(yakcli.strategy(rules="crag", lines=0).choose, games=1)


@brief
def test_with_one_throw_there_is_only_the_table(yak):
    strategy = yak("strategy --set throws=1 --json").json
    assert (strategy["holds"], strategy["otherwise"], len(strategy["par"])) == ([], None, 12)
    assert "What to hold" not in yak("strategy --set throws=1").out


@brief
def test_a_card_with_nothing_to_decide_has_an_exact_mean():
    strategy = yakcli.strategy(rules="crag", settings={"throws": 1, "fill": "in-order"})
    assert (strategy.mean, strategy.standard_error) == (strategy.expected, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lines 25", "from 0 to 24"),
        ("--lines -1", "from 0 to 24"),
        ("--set sides=13", "too large for a strategy"),
        ("--set sides=20 --set dice=8", "too large to solve"),
        ("--html nowhere/s.html", "no such folder"),
        ("--html s.html --json", "cannot be used together"),
    ],
)
def test_it_refuses_before_any_work(yak, own_cache, options, cause):
    assert cause in yak.attempt(f"strategy {options}").err
    assert not yakcli.cache().tables


@brief
def test_the_words_of_a_rules_file_stay_text(yak):
    Path("ours.toml").write_text(
        'extends = "crag"\nname = "<i>Ours"\ntricks.crag.title = "<i>A & b"'
    )
    yak("strategy -r ours.toml --html s.html")
    page = Path("s.html").read_text()
    assert "&lt;i&gt;Ours (house rules)" in page and "&lt;i&gt;A &amp; b" in page
    assert not re.search(r"<i>|<script|<link|src=|url\(", page)


def test_plain_zazz_has_nothing_to_learn(yak, own_cache):
    assert "nothing to learn" in yak("strategy -r zazz").out
    assert "no MAY cards" in yak("strategy -r zazz-combat").out


def test_a_may_card_is_played_below_its_best_limit(own_cache):
    settings = ["cards.effects.may-twenty={ times = 0, plus = 20 }", "cards.deck.may-twenty=1"]
    settings += ["cards.effects.may-double.times=2", "cards.deck.may-double=1"]
    strategy = yakcli.strategy(rules="zazz-cards", settings=settings)
    rules = {rule.card: rule for rule in strategy.cards}
    assert rules["may-twenty"].below == 20 and rules["may-double"].text.endswith("always play it")
    assert len(rules) == 10 and 0 < strategy.expected - strategy.mean < 0.2


@pytest.mark.slow
def test_the_zazz_bot_loses_what_is_stated(own_cache):
    strategy = yakcli.strategy(rules="zazz-cards")
    bot = yakcli.simulate(strategy.choose, rules="zazz-cards", games=3000, seed=1).bots[0]
    stated = (strategy.expected - strategy.mean) * bot.turns
    assert bot.against_best_play.loss == pytest.approx(stated, rel=0.25)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "settings", "lines", "least"),
    [
        ("yahtzee", ["joker=free"], 8, 243.5),
        ("yahtzee", ["joker=free"], 12, 246.5),
        ("yahtzee", ["joker=free"], 20, 249),
        ("yakzee", [], 12, 169.5),
        ("yatzy", [], 12, 238),
        ("yacht", [], 12, 0),
        ("kismet", [], 12, 0),
        ("crag", [], 12, 0),
    ],
)
def test_it_is_good_and_short(own_cache, rules, settings, lines, least):
    strategy = yakcli.strategy(rules=rules, settings=settings, lines=lines)
    assert strategy.mean >= max(least, 0.95 * strategy.expected)
    assert strategy.standard_error <= 0.05
    assert len(strategy.holds) <= lines
    assert max(len(line.text.split()) for line in strategy.holds) <= 26
    assert len(strategy.costliest) == 4
    row = f"| {lines} | {strategy.mean:.2f} | {strategy.expected:.2f} |"
    assert row in (ROOT / "docs/reference/strategy.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("options", [f"-r yatzy --lines {MAX_LINES}", "--lines 3", "-r zazz-cards"])
def test_it_prints_on_one_sheet(yak, browser, brief_search, options):
    need("pdftotext")
    yak(f"strategy {options} --html s.html")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(Path("s.html").absolute().as_uri())
        for paper in ("A4", "Letter"):
            page.pdf(path="s.pdf", format=paper)
            assert subprocess.check_output(["pdftotext", "s.pdf", "-"]).count(b"\f") == 1


@brief
def test_a_loss_may_be_larger_than_the_mean(monkeypatch):
    tricks = {"lucky": {"groups": [2], "total": 12, "points": 90}}
    rules = {"extends": "crag", "replace": ["tricks"], "dice": 2, "throws": 2, "tricks": tricks}
    never_holds = Plan((), HoldPattern("", "", keeps=(((), 0),)), Pars((0,), 1))
    monkeypatch.setattr("yakcli.strategies.scorecard.search.search", lambda *_: never_holds)
    strategy = yakcli.strategy(rules=rules, lines=0)
    worst = max(strategy.costliest, key=lambda each: each.loss)
    hints = yakcli.hint(rules=rules, dice=worst.dice, rolls_left=worst.rolls_left)
    exact = next(hint.loss for hint in hints if hint.move == "roll --hold none")
    assert (worst.move, worst.better) == ("hold nothing", "score Lucky")
    assert worst.loss == pytest.approx(exact, abs=0.05) and exact > strategy.expected


@brief
def test_the_words_explain_unusual_dice():
    strategy = yakcli.strategy(rules="crag", settings=["faces=[0,1,2,3,4,5,6]"], lines=0)
    assert "A 0 is a blank" in strategy.how_to_hold
