import html
import json
import os
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.bots.helpers import command, log_of
from tests.helpers import shell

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


def test_the_page_has_the_report_and_commands_that_run(yak):
    report, page = yak(f"{RUN} optimal greedy --games 40").json, Page()
    first, met = report["standings"][0], report["head_to_head"][0]
    assert f"1 {first['name']} {first['elo']:+.0f} ±{first['elo_error']:.0f}" in page.text
    assert f"{met['wins']}-{met['draws']}-{met['losses']}" in page.text
    assert f"{first['name']} {first['mean']:.1f}" in page.text
    assert "optimal loses 0.0 points a game" in page.text
    commands = list(map(html.unescape, re.findall("<code>(.*)</code>", page.source)))
    assert len(commands) == 3 + 2
    for line in commands[0], commands[-1]:
        assert shell(f"set -o pipefail; {line}").code == 0


def test_names_and_output_stay_text_and_nothing_is_fetched(yak):
    loud = command("move = '<script>alert(1)</script>'")
    yak(f"{RUN} '<img src>=greedy' '\" onclick \"=random' {loud} --games 2")
    page = Page()
    assert not page.tags & {"script", "img", "link", "a"}
    assert not page.attributes & {"src", "href", "onclick"}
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
