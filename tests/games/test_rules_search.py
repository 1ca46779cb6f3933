from pathlib import Path

import pytest

from tests.helpers import RULESETS, shell


@pytest.fixture(autouse=True)
def files(monkeypatch):
    monkeypatch.setenv("YAK_RULES_DIR", "mine")
    Path("mine").mkdir()
    for name, text in {
        "mine/club.toml": '# Fridays at the \u202eclub\nextends = "zazz"\ntarget = 1',
        "mine/both.toml": 'extends = "zazz"\ntarget = 2',
        "mine/broken.toml": "extends = ",
        "both.toml": 'extends = "zazz"\ntarget = 3',
        "zazz.toml": 'extends = "zazz"\ntarget = 4',
        "child.toml": 'extends = "club"',
        "pyproject.toml": "[project]",
    }.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("name", "target"), [("zazz", 250), ("zazz.toml", 4), ("both", 3), ("club", 1), ("child", 1)]
)
def test_a_name_is_bundled_or_else_here_or_else_in_the_users_folder(yak, name, target):
    assert yak(f"new -r {name} --json").json["rules"]["target"] == target


def test_the_default_folder_is_the_platforms():
    Path("config").mkdir()
    Path("mine").rename("config/yakcli")
    result = shell("unset YAK_RULES_DIR; XDG_CONFIG_HOME=$PWD/config yak rules club --json")
    assert result.json["name"] == "club"


def test_the_list_and_tab_have_just_the_names_that_work(yak):
    listed = {listing.pop("name"): listing for listing in yak("rules --json").json}
    assert list(listed) == [*RULESETS, "both", "child", "broken", "club"]
    club = str(Path("mine/club.toml"))
    assert listed["club"] == {"summary": "Fridays at the \\u202eclub", "file": club}
    assert (listed["both"]["file"], listed["zazz"]["file"]) == ("both.toml", None)
    assert "not valid TOML" in listed["broken"]["summary"]
    assert club in yak("rules").out
    assert yak(["__complete", "zsh", "new", "-r", "cl"]).out.splitlines()[1].startswith("club\t")
    yak.refuses("new -r clubs", 2, "did you mean club?")


@pytest.mark.parametrize("path", ["crag.toml", "mine/crag.toml"])
def test_a_later_preset_does_not_hide_a_file_of_the_users(yak, path):
    Path(path).write_text('extends = "zazz"\ntarget = 5')
    assert yak("new -r crag --json").json["rules"]["target"] == 5
    listed = [listing["file"] for listing in yak("rules --json").json if listing["name"] == "crag"]
    assert listed == [str(Path(path))]


def test_a_file_may_extend_the_preset_of_its_own_name(yak):
    Path("crag.toml").write_text('extends = "crag"\nthrows = 3')
    rules = yak("new -r crag --json").json["rules"]
    assert (rules["dice"], rules["throws"]) == (3, 3)
