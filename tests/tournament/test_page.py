import html
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.bots.helpers import PYTHON, command, log_of, slow
from tests.helpers import PIQUET, POKER, set_options, shell
from yakcli.bots.answers import CAUSES
from yakcli.bots.entrants import Entrant
from yakcli.tournament.api import Tournament
from yakcli.tournament.page import CAUSE_WORDS, league_page
from yakcli.tournament.page_charts import Scale
from yakcli.tournament.page_errors import public_error

RUN = "tournament run --seed 1 --jobs 1 --out t --html page.html --json"


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.attributes, self.words = set(), set(), []
        self.source = Path("page.html").read_text()
        self.feed(self.source)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.words.append(data)


def test_the_page_has_the_report(yak):
    report, page = yak(f"{RUN} optimal greedy --games 40").json, Page()
    first, met = report["standings"][0], report["head_to_head"][0]
    assert f"1 {first['name']} {first['elo']:+.0f} ±{first['elo_error']:.0f}" in page.text
    assert f"{met['wins']}-{met['draws']}-{met['losses']}" in page.text
    assert f"{first['name']} {first['mean']:.1f}" in page.text
    assert "optimal loses 0.0 points a game" in page.text
    for words in "yakzee tournament", "2 bots at a table", "Elo is a rating", "95% interval":
        assert words in page.text


def test_the_day_of_the_last_game_survives_a_copy(yak):
    yak(f"{RUN} greedy random --games 2")
    Path("t/last-played").write_text("2025-03-04\n")
    shutil.copytree("t", "copy", copy_function=shutil.copy)
    yak("tournament report copy --html page.html")
    assert "Last played on 4 March 2025" in Page().text


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("", "games of yakzee in a"),
        ("--set throws=2 --set rounds=2", "of yakzee (house rules: rounds=2, throws=2) in a"),
        ("-r own.toml", "of own (yakzee with house rules: throws=4) in a"),
    ],
)
def test_house_rules_stand_beside_the_name(yak, rules, words):
    Path("own.toml").write_text('extends = "yakzee"\nthrows = 4')
    yak(f"{RUN} greedy random --games 2 {rules}")
    assert words in Page().text


@pytest.mark.parametrize("rules", ["zazz-combat", "zazz-cards"])
def test_in_combat_the_dice_are_said_to_be_the_opponents(yak, rules):
    yak(f"{RUN} random random --games 4 -r {rules}")
    assert ("These dice are the opponent's" in Page().text) == (rules == "zazz-combat")


def test_a_name_links_to_the_section_that_has_its_forfeits(yak):
    yak(f"{RUN} greedy {command('1 / 0')} --games 2")
    source = Page().source
    for name, has_forfeits in ("greedy", False), ("bad", True):
        link = re.search(f'<a href="#([^"]*)">{name}</a>', source)[1]
        section = source.partition(f'id="{link}"')[2].partition("</section>")[0]
        assert f"<b>{name}</b>" in section
        assert ("ZeroDivisionError" in section) == has_forfeits


def test_no_absolute_path_of_the_league_is_on_the_page(yak, monkeypatch):
    root = Path.cwd()
    for name in "zed", "amy", "cy":
        Path("Period 3", name).mkdir(parents=True)
    monkeypatch.chdir("Period 3")
    Path("amy/bot.py").write_text("import os\nchoose = lambda _: open(os.path.abspath('w.npz'))")
    Path("cy/bot.py").write_text("import os\nraise ValueError(os.path.abspath('../t/log'))")
    Path("class.toml").write_text(
        f"""bots = [
        {{ name = "Zed", folder = "zed", command = ['{PYTHON}', "bot.py"] }},
        {{ name = "Amy", folder = "amy", command = "bot.py" }},
        {{ name = "Cy", folder = "cy", command = "bot.py" }},
        {{ name = "Dee", folder = "gone", command = "bot.py" }},
        ]"""
    )
    yak(f"{RUN} greedy --roster class.toml --skip-broken --games 2")
    page = Page()
    for words in "can't open file 'bot.py'", "directory: 'w.npz'", "ValueError: ../t":
        assert words in page.text
    for path in root.name, "Period 3", os.path.dirname(PYTHON):
        assert path not in page.text


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ("no /home/Ms Li/class/zed/a b.py here", "no a b.py here"),
        ("in /home/Ms Li/class/zed.", "in .."),
        ("'/home/Ms Li/class/zed2/x'", "'../zed2/x'"),
        ("open '/moved/Ms Li/zed/bot.py': 1/2", "open '.../bot.py': 1/2"),
        ('File "/usr/lib/random.py", line 3', 'File ".../random.py", line 3'),
        ("/usr/bin/node: at file:///srv/x/bot.mjs:3", ".../node: at .../bot.mjs:3"),
        (r"'C:\\Users\\Ms Li\\bot.py' C:\Users\li\x.py", "'.../bot.py' .../x.py"),
        ("'/roll' a / b 1/2/3 lib/a/b http://example.org/a/b", None),
        ("cannot open /home/Ms Li/data/w.npz", "cannot open .../w.npz"),
        (r"cannot open C:\home\Ms Li\data\w.npz", "cannot open .../w.npz"),
        ("the seed is 98765432109876", "the seed is ..."),
    ],
)
def test_an_error_loses_its_paths_and_the_seed_but_nothing_else(error, shown):
    bot = Entrant("Zed", "python", ("bot.py",), "zed")
    settings = SimpleNamespace(directory="/home/Ms Li/class", current_seed=98765432109876)
    assert public_error(error, bot, settings) == (shown or error)


def costly_moves(yak):
    bots = yak("tournament report t --losses --json").json["against_best_play"]
    return [move for bot in bots for move in bot["costliest_by_kind"]]


def test_the_costliest_move_of_each_kind_has_its_dice_boxes_and_reason(yak):
    yak(f"{RUN} greedy random --games 4")
    moves, page = costly_moves(yak), Page()
    assert {move["kind"] for move in moves} == {"hold", "stop", "throw-on", "box"}
    cards = page.source.split('class="card move"')[1:]
    for move, card in zip(moves, cards, strict=True):
        dice = re.findall(r'role="img".*', card.partition("<code>")[0])
        assert [die.count("<circle") for die in dice] == move["dice"]
        assert f"Open boxes: {' '.join(move['open'])} It played {move['move']} " in page.text
        assert (
            f"It played {move['move']} , which lost {move['loss']:.1f} points against the best "
            f"move. Best is {move['best']} . The hint for that best move: {move['why']}"
        ) in page.text


CUSTOM_RULES = """
family = "scorecard"
dice = 3
faces = [0, 1, 2, 3, 3]
suits = { red = [1, 3] }
cross = "choose"
[tricks]
pair = { groups = [2], points = "sum" }
threes = { column = "left", face = 3, points = "matching" }
reds = { any = true, same_suit = true, points = 9 }
"""


@pytest.mark.parametrize(
    "rules",
    [
        "-r custom.toml",
        slow(""),
        slow("-r yahtzee"),
        slow("-r crag --set tricks.crag=false --set throws=3"),
        slow("-r custom.toml --set rounds=3 --set 'tricks.pair.points=[2,20,5]'"),
        slow(f"-r crag {set_options(POKER)}"),
        slow(f"-r crag {set_options(PIQUET)}"),
        slow("-r zazz-cards"),
        slow("-r zazz-combat --set target=150 --set dice.d6.sides=10"),
    ],
)
def test_every_command_works_in_an_empty_folder(yak, rules):
    Path("custom.toml").write_text(CUSTOM_RULES)
    yak(f"{RUN} random random --games 6 {rules}")
    moves = costly_moves(yak)
    yak("tournament report t --losses --html page.html")
    commands = list(map(html.unescape, re.findall("<code>(.*)</code>", Page().source)))
    assert commands
    Path("empty").mkdir()
    for move, line in zip(moves, commands, strict=True):
        hint = shell(f"{line} --json", cwd="empty")
        assert (hint.code, hint.err) == (0, "")
        losses = {ranked["move"]: ranked["loss"] for ranked in hint.json["moves"]}
        assert losses[move["best"]] == pytest.approx(0, abs=1e-6)
        assert losses[move["move"]] == pytest.approx(move["loss"], abs=1e-3)


def test_a_zazz_move_has_named_dice_and_the_card(yak):
    yak(f"{RUN} random random --games 4 -r zazz-cards")
    move = costly_moves(yak)[0]
    dice = "{} {} {} d4 {} d6 {} d8 {} d12 {} d20".format(*move["dice"])
    assert f"holding {move['position'][-1]} {dice}" in Page().text


def test_a_knockout_has_its_stages_byes_and_final(yak):
    report = yak(f"{RUN} Ann=random Ben=optimal Cy=random --games 4 --pairing knockout").json
    assert report["knockout"][0]["players"] == ["Ben", "Cy"]
    for words in (
        "order is by the stage",
        "Won the final 1 Ben",
        "Reached the final 2 Ann",
        "Reached stage 1 3 Cy",
        "without playing: Ann Ben goes on 4 Cy 0 The final Ann 0 Ben champion 4",
    ):
        assert words in Page().text
    assert not re.search("By rating|(?i:still in)", Page().text)


def test_an_unfinished_knockout_says_who_is_through(yak):
    yak(f"{RUN} Ann=random Ben=optimal Cy=random --games 4 --pairing knockout")
    Path("t/results.jsonl").write_bytes(log_of("t").splitlines(keepends=True)[0])
    yak("tournament report t --html page.html")
    assert re.search("Through to the next stage 1 Ann .* stage 1 =2 .* No match is", Page().text)
    assert "Still in: Ann, Ben and Cy" in Page().text


def test_an_unfinished_knockout_says_who_is_still_in(yak):
    yak(f"{RUN} Ann=optimal Ben=random Cy=random Dee=random --games 4 --pairing knockout")
    lines = log_of("t").splitlines(keepends=True)[:4]
    Path("t/results.jsonl").write_bytes(b"".join(lines))
    (loser,) = set(json.loads(lines[0])["players"]) - {"Ann"}
    text = yak("tournament report t --html page.html").out
    still_in = set(re.findall(r"(\w+) still in", Page().text))
    assert still_in == {"Ann", "Ben", "Cy", "Dee"} - {loser}
    assert set(re.findall(r"[A-Z]\w+", re.search("Still in: (.*)", text)[1])) == still_in


def test_tied_bots_share_a_place(yak):
    yak(f"{RUN} Ann=greedy Ben=greedy --games 4")
    assert re.search("=1 Ann .* =1 Ben", Page().text)


def test_each_cause_of_forfeit_is_explained(yak):
    turn = "move = 'nonsense' if os.path.exists('crashed') else open('crashed', 'w') and 1 / 0"
    yak(f"{RUN} greedy {command(turn)} --games 4")
    assert re.search(
        "1 by crash: .* game 1: .*ZeroDivisionError.* 3 by illegal-move: .* game 2: .*nonsense",
        Page().text,
    )
    assert set(CAUSE_WORDS) == set(CAUSES)


def test_the_title_and_the_skipped_bots_are_shown_as_text(yak):
    Path("broken.py").write_text("raise ValueError('<img src=x>')")
    Path("class.toml").write_text(
        'title = "Period <3> & co"\n[[bots]]\nname = "Ann"\ncommand = "broken.py"'
    )
    yak(f"{RUN} greedy random --roster class.toml --skip-broken --games 2")
    page = Page()
    assert "<h1>Period &lt;3&gt; &amp; co</h1>" in page.source
    assert re.search("Skipped bots .* Ann .*ValueError: <img src=x>", page.text)
    assert "img" not in page.tags


def test_each_bot_has_its_luck_and_a_flag_if_that_is_too_much():
    tournament = Tournament.run("t", ["optimal", "random"], games=4, seed=1, jobs=1)
    report = tournament.report(losses=True)
    assert "too lucky" not in league_page(report, tournament._folder).lower()
    (first, second), (winner, loser) = report.against_best_play, report.standings
    flagged = replace(
        report,
        against_best_play=(first, replace(second, luck=61.5)),
        standings=(winner, replace(loser, too_lucky=True)),
    )
    Path("page.html").write_text(league_page(flagged, tournament._folder))
    for words in (
        f"worth {first.luck:+.1f} ",
        "worth +61.5 ",
        "Too lucky: random .",
        "2 random too lucky",
    ):
        assert words in Page().text
    assert "optimal too lucky" not in Page().text
    assert "are worth 0. It is not flagged. Where" in Page().text


@pytest.mark.parametrize(
    "low, high, marks",
    [
        (-1, 1, [-1, 0, 1]),
        (-430, 210, [-400, -200, 0, 200]),
        (7, 8, [7, 8]),
        (101, 184, [150, 200]),
    ],
)
def test_a_scale_has_at_least_two_round_marks(low, high, marks):
    scale = Scale.covering(low, high)
    assert scale.marks == marks
    assert all(0 <= scale.percent(value) <= 100 for value in (low, high, *marks))


def test_names_and_output_stay_text_and_nothing_is_fetched(yak):
    loud = command("move = '<script>alert(1)</script>'")
    yak(f"{RUN} '<img src>=greedy' '\" onclick \"=random' {loud} --games 2")
    page = Page()
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "onclick"}
    assert set(re.findall('href="(.*?)"', page.source)) == {
        "#standings",
        "#bot-1",
        "#bot-2",
        "#bot-3",
    }
    assert not re.search(r"url\(|@import", page.source)
    for text in "<img src>", '" onclick "', "4 by illegal-move", "<script>alert(1)</script>":
        assert text in page.text


@pytest.mark.parametrize("options", ["--pairing knockout", "-r zazz", "--seats 3"])
def test_any_tournament_has_a_page_even_with_no_games(yak, options):
    yak(f"{RUN} greedy random random --games 6 {options}")
    assert "Head to head" in Page().text
    Path("t/results.jsonl").write_text("")
    yak("tournament report t --html page.html")
    assert "Only 0 of" in Page().text


def test_the_page_replaces_no_other_kind_of_file(yak):
    Path("mine.py").write_text("kept")
    yak.refuses(f"{RUN} greedy random --games 2 --html mine.py", 2, "would replace mine.py")
    yak.refuses(f"{RUN} greedy random --games 2 --html no/page.html", 4, "no such folder")
    assert (Path("mine.py").read_text(), Path("t").exists()) == ("kept", False)


def test_no_seed_is_on_the_page_or_in_the_text(yak):
    crashing = command("1 / 0")
    run = yak(f"tournament run optimal greedy {crashing} --games 4 --out t --html page.html")
    seeds = [json.loads(line)["seed"] for line in log_of("t").splitlines()]
    seeds.append(yak("tournament report t --json").json["seed"])
    shown = Page().source + run.out + run.err
    assert "seed" not in shown
    assert not [seed for seed in seeds if str(seed) in shown]


def test_a_page_of_a_guessable_seed_comes_with_a_warning(yak):
    assert "without --seed" in yak(f"{RUN} greedy random --games 2").err
    assert yak("tournament report t").err == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "tournament run greedy random --games 2 --out new --html out.html",
        "tournament resume t --html out.html",
        "tournament add t late=random --html out.html",
        "tournament drop t greedy --html out.html",
        "tournament report t --html out.html",
        "tournament report t --plot out.svg",
        "bot new out.py",
    ],
)
def test_files_are_written_though_nobody_reads_the_output(yak, line):
    if "--plot" in line:
        pytest.importorskip("matplotlib")
    yak("tournament run greedy random random --games 2 --out t")
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed_pipe:
        done = subprocess.run(["yak", *line.split()], stdout=closed_pipe, check=False)
    assert (done.returncode, Path(line.split()[-1]).exists()) == (141, True)


@pytest.mark.parametrize(("games", "has_interval"), [(19, False), (20, True)])
def test_a_loss_has_an_interval_only_from_enough_games(yak, games, has_interval):
    yak("tournament run greedy random --games 30 --seed 1 --jobs 1 --out t")
    yak(f"tournament report t --sample {games} --html page.html")
    text = yak(f"tournament report t --losses --sample {games}").out
    losses = " ".join(text.partition("against best play")[2].split())
    assert ("+/-" in losses, "needs 20 graded" in losses) == (has_interval, not has_interval)
    assert ("loss is known to" in Path("page.html").read_text()) == has_interval
