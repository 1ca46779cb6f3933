"""How hints, the tutor, reviews, drills, statistics and the full screen use a known strategy."""

import pytest

import yakcli
from tests.helpers import play, start
from tests.tui.driver import playing, run_async
from yakcli.games.arguments import as_ruleset
from yakcli.play.tutor import Tutor
from yakcli.solver.goals import Win
from yakcli.strategies.scorecard.plan import HoldLine, Pars, Plan
from yakcli.strategies.scorecard.vocabulary import Vocabulary

LINE = 'line 1 agrees: "Two or more alike: hold them."'


@pytest.fixture
def known(brief_search, monkeypatch):
    """Make Yakzee's strategy: hold a pair or else nothing, and take the most points."""
    ruleset = as_ruleset("yakzee")
    patterns = Vocabulary(ruleset.scoring, ruleset.worded_rules).patterns()
    pair = next(pattern for pattern in patterns if pattern.text == "Two or more alike")
    plan = Plan((HoldLine(pair),), patterns[0], Pars((0,) * 12, 1))
    monkeypatch.setattr("yakcli.strategies.scorecard.search.search", lambda *_: plan)
    yakcli.strategy(lines=1)


def words(result):
    return " ".join(result.out.split())


def test_nothing_is_quoted_or_worked_out_until_it_is_asked_for(yak, own_cache):
    assert "strategy" not in yak("hint --dice 66612").out
    assert [table.kind for table in yakcli.cache().tables] == ["best-play"]


@pytest.mark.parametrize(
    ("position", "quoted"),
    [
        ("--dice 66612", LINE),
        ("--dice 11236", 'line 1 is nearly as good (hold 1 1): "Two or more alike'),
        ("--dice 23456 --rolls-left 0", 'par table agrees: "Run has the highest margin, +40."'),
        ("--dice 66666", 'line 1 agrees: "Two or more alike: hold them. Yakzee has the highest'),
        ("--dice 23455", None),  # To hold the 5s is a mistake.
        ("--dice 12346 --rolls-left 0", None),  # There is no choice.
        ("--dice 66612 --goal 200", None),
        ("--dice 66612 --json", None),
        ("--dice 66612 --set throws=4", None),
    ],
)
def test_a_hint_quotes_a_line_that_is_nearly_the_best(yak, known, position, quoted):
    out = words(yak(f"hint {position}"))
    assert quoted in out if quoted else "strategy" not in out


def test_the_tutor_quotes_it_for_points(known):
    game = play(start(players=["Ann", "Bob"]), "roll --dice 66612")
    graded = Tutor().grade(game, game.position.legal_moves()[0])
    assert Tutor().hint(game, mention_win=False)[1].endswith(LINE)
    assert Tutor().describe_best(game, graded).endswith(LINE)
    assert "strategy" not in Tutor(Win()).hint(game, mention_win=False)[1]


def test_a_review_and_the_statistics_count_the_broken_lines(yak, known):
    yak("new Ann bot:random --seed 1", "roll --dice 66612", "roll --hold 1 --dice 6662")
    yak("roll --hold 2 --dice 6661", "score chance", "auto --to-end")
    decisions = yak("review --json").json["players"][0]["decisions"]
    held = sum(each["loss"] for each in decisions if each["kind"] == "hold")
    review = words(yak("review"))
    assert f'line 1 would have saved Ann {held:.1f} points, in two decisions: "Two or' in review
    assert "saved random" not in review

    yak("history add g.json", "new Ann --seed 2", "auto --to-end", "history add g.json")
    line = yakcli.stats(player="ann").players[0].broken_line
    assert (line.part, line.times, line.games) == ("line 1", 2, 2)
    assert line.loss == pytest.approx(held / 2)
    assert f"two times in two games, and cost {held / 2:.1f}" in words(yak("stats --player Ann"))
    assert yakcli.stats().players[0].broken_line is None


def test_a_wrong_box_breaks_the_table_even_where_a_line_says_to_stop(yak, known):
    yak("new Ann --seed 1", "roll --dice 66666", "score chance")
    yak("score sixes --dice 66666", "score ones 3")
    assert "par table would have saved Ann" in words(yak("review"))


@run_async
async def test_one_key_shows_it_on_the_full_screen(brief_search):
    async with playing(start("crag")) as ui:
        await ui.press("s")
        assert "What to hold" in ui.text
        assert yakcli.strategy(rules="crag").holds[0].text[:20] in ui.text
        await ui.press("s")
        assert "What to hold" not in ui.text
