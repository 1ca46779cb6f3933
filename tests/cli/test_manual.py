"""Checks that the README, the manual, the man pages and the help match the program."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer import Context
from typer.core import TyperGroup

from tests.helpers import ROOT, need, shell
from tests.terminal import at_terminal
from yakcli import __version__
from yakcli.cli.registry import root_command

README = ROOT / "README.md"
INDEX = ROOT / "docs/README.md"
PAGES = [README, *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLE = re.compile(r"(?ms)^```(sh(?: \w+)?|python|toml|text|csv \S+)\n(.*?)^```")


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=() if page == README else pytest.mark.slow)
        for page in PAGES
        if EXAMPLE.search(page.read_text())
    ],
)
def test_examples(page, monkeypatch, tmp_path_factory):
    # Other tests are using the shared cache, and their hints would quote a strategy in it.
    if re.search(r"(?m)^yak (cache clear|strategy)", page.read_text()) and page != README:
        monkeypatch.setenv("YAK_CACHE", str(tmp_path_factory.mktemp("cache")))
    if "jq " in page.read_text():
        need("jq")
    if "curl " in page.read_text():
        need("curl")
    if "exec bwrap " in page.read_text():
        need("bwrap")
    output, python = "", ""
    for language, text in EXAMPLE.findall(page.read_text()):
        if named := re.match(r"# (\S+\.(?:toml|py))\n", text):
            Path(named[1]).write_text(text)
        elif language.startswith("csv "):
            Path(language.removeprefix("csv ")).write_text(text)
        elif language == "sh":
            result = shell(f"set -e -o pipefail\n{text}")
            assert (result.code, result.err) == (0, ""), text
            output = result.out
        elif language in ("sh refused", "sh stderr"):
            result = shell(f"set -e -o pipefail\n{text}")
            assert bool(result.code) == (language == "sh refused"), text
            output = result.err
        elif language == "sh failing":
            result = shell(text)
            assert (result.code, result.err) == (1, ""), text
            output = result.out
        elif language == "sh terminal":
            terminal = at_terminal(f"set -e -o pipefail\n{text}")
            assert (terminal.code, b"yak:" in terminal.raw) == (0, False), terminal.text
            output = terminal.text
        elif language == "text":
            for line in text.splitlines():
                assert line.removesuffix("...") in output
        else:
            python += text
    subprocess.run([sys.executable, "-c", python], check=True)


@pytest.mark.slow
def test_the_python_examples_pass_mypy():
    for page in PAGES:
        script = ""
        for language, text in EXAMPLE.findall(page.read_text()):
            if named := re.match(r"# (\S+\.py)\n", text):  # A later version replaces a broken one.
                Path(named[1].replace("/", "_")).write_text(text)
            elif language == "python":
                script += text
        Path(f"{page.parent.name}_{page.stem}.py".replace("-", "_")).write_text(script)
    Path("mypy.ini").write_text(
        f"[mypy]\nmypy_path = {ROOT}\nfollow_imports = silent\ncheck_untyped_defs = true\n"
        "[mypy-pandas]\nignore_missing_imports = true\n"
    )
    result = subprocess.run([sys.executable, "-m", "mypy", "."], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    """List a page's relative links, each as the path and the anchor that it leads to."""
    targets = (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", prose(page)))
    return [((page.parent / path).resolve() if path else page, name) for path, _, name in targets]


def anchors(page):
    """List the anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_to_one_heading(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchors(path).count(anchor) == 1, f"{path.name}#{anchor}"


def test_the_index_lists_every_page_and_the_readme_every_guide():
    assert set(PAGES) - {README, INDEX} <= {path for path, _ in links(INDEX)}
    assert {INDEX, *ROOT.glob("docs/guides/*.md")} <= {path for path, _ in links(README)}


def test_pages_that_the_code_names_exist():
    for source in (*ROOT.glob("yakcli/**/*.py"), *ROOT.glob("tests/**/*.py")):
        for name in re.findall(r"docs/[\w/-]+\.md", source.read_text(encoding="utf-8")):
            assert (ROOT / name).exists(), source


def test_generated_files_are_fresh(tmp_path):
    """If this fails, run `python docs/generate.py`."""
    subprocess.run([sys.executable, ROOT / "docs/generate.py", tmp_path], check=True)

    def contents(root):
        paths = [*root.glob("man/*/*"), *root.glob("completions/*")]
        return {path.relative_to(root): path.read_bytes() for path in paths}

    assert contents(ROOT) == contents(tmp_path)
    words = [
        re.findall(r">([^<]+)</text>", (root / "docs/game.svg").read_text())
        for root in (ROOT, tmp_path)
    ]
    assert words[0] == words[1]


def test_man_pages_are_clean():
    need("mandoc")
    result = shell("mandoc -Tlint man/man?/*", cwd=ROOT)
    assert (result.code, result.out) == (0, "")


def commands(command=None, words=()):
    """List every command that is not a group, with the words that invoke it."""
    command = command or root_command()
    if not isinstance(command, TyperGroup):
        return [(words, command)]
    context = Context(command)
    found = []
    for name in command.list_commands(context):
        found += commands(command.get_command(context, name), (*words, name))
    return found


@pytest.mark.parametrize(("words", "command"), commands(), ids=str)
def test_every_command_has_help_examples_and_a_page(yak, words, command):
    text = yak([*words, "--help"]).out
    assert f"yak {' '.join(words)}" in text.partition("Examples:")[2]
    assert all(parameter.help for parameter in command.params)
    assert (ROOT / f"man/man1/yak-{'-'.join(words)}.1").exists()


@pytest.mark.parametrize("arguments", ["", "--help"])
def test_help_leads_with_first_commands_and_then_lists_all(yak, arguments):
    text = yak(arguments).out
    opening, _, rest = text.partition("Usage:")
    assert re.findall(r"(?m)^  yak (\w+)", opening) == ["play", "play", "rules", "new", "eval"]
    assert {words[0] for words, _ in commands()} <= set(rest.split())
    assert max(map(len, text.splitlines())) <= 80


def test_help_fits_a_screen_and_describes_what_a_player_needs(yak):
    text = yak("--help").out
    assert len(text.splitlines()) < 24  # The last line is the prompt's.
    assert re.search(r"(?m)^  serve +Play or keep score with friends", text)
    assert "--version" in text


def test_help_wraps_between_words_on_a_narrow_terminal(yak, monkeypatch):
    wide = yak("--help").out
    monkeypatch.setenv("COLUMNS", "40")
    narrow = yak("--help").out
    assert max(map(len, narrow.splitlines())) <= 40
    assert narrow.split() == wide.split()


def test_plain_yak_is_short_and_usage_errors_are_too(yak):
    text = yak("").out
    assert (len(text.splitlines()) < 20, "yak play" in text) == (True, True)
    assert yak("--version").out == f"yak {__version__}\n"
    yak.refuses("rol", 2, "did you mean roll?")
    yak.refuses("roll --hlod 6", 2, "--hold", "yak roll --help")
    yak.refuses("moves --json --csv", 2, "together")
