"""Starting and restarting `yak serve`, and what it prints."""

import os
import re
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.helpers import posix_only
from tests.web.served import serve_command, served
from yakcli.web.addresses import own_addresses
from yakcli.web.seating import SeatingFile

SHORT = {"rules": "zazz", "settings": ["target=30"]}
LOCAL = "serve --host 127.0.0.1"


def test_after_a_kill_the_same_link_and_seats_work_and_no_version_repeats():
    with serve_command("Ann", "Bob") as first:
        first.join("Ann")
        before = first.move("Ann", "roll")
    with serve_command() as second:
        assert (second.url, second.host_url) == (first.url, first.host_url)
        after = first.state("Ann")
        assert after["version"] > before["version"]
        assert after | {"version": 0} == before | {"version": 0}
        assert first.send("seats", {"name": "Ann"}).status == 409


def test_the_same_command_goes_on_in_the_lobby_and_in_a_later_game():
    with served("Ann", "Bob", **SHORT) as table:
        table.join("Ann", "Bob")
        table.play_to_the_end()
    with served("Ann", "Bob", **SHORT):
        assert table.state("Ann")["over"]
        table.host("lobby")
    with served("Ann", "Bob", **SHORT):
        table.host("start", name="yahtzee", pad=True)
    with served("Ann", "Bob", **SHORT):
        assert table.move("Bob", "score sixes 18")["rules"] == "yahtzee"


def test_a_restart_neither_forces_again_nor_overrules_the_host():
    options = {"is_pad": True, "allows_hints": True, "force": True}
    with served(**options) as table:
        table.join("Ann", "Bob")
        table.host("start", name="yakzee")
        before = table.move("Ann", "roll")
    with served(**options):
        assert table.state("Ann")["turn"] == before["turn"]
        assert table.send("part/hint", token=table.tokens["Ann"]).status == 403
        table.move("Ann", "score chance")
        assert table.attempt("Ann", "score chance 30").status == 403


def test_a_restart_keeps_the_lobby_after_a_game_was_given_up_and_follows_a_rename(yak):
    with served("Ann") as table:
        table.join("Ann")
        table.move("Ann", "roll")
    yak("player rename Ann Anna")
    with served():
        table.move("Ann", "roll")
        table.host("lobby")
        table.join("Cy")
    with served():
        assert [player["name"] for player in table.state("Cy")["players"]] == ["Anna", "Cy"]
        os.remove(SeatingFile("g.json").path)  # It is written again.
        table.host("start", name="crag")
    with served():
        assert table.state("Cy")["rules"] == "crag"


def test_a_damaged_seating_never_falls_back_to_every_address(yak, monkeypatch):
    with served("Ann"):
        Path(SeatingFile("g.json").path).write_text("{")
    with monkeypatch.context() as patch:
        patch.setattr("yakcli.web.addresses.Address.listen", lambda *_: pytest.fail("it listens"))
        yak.refuses("serve --new-link", 4, "--host is lost")
    with served(new_link=True) as table:
        assert table.url.startswith("http://127.0.0.1:")


def test_a_link_ends_with_its_evening_or_when_the_host_says_so(yak):
    def link(*players, **options):
        with served(*players, **options) as table:
            return table.url.rpartition("/")[2]

    def a_day_passes():
        for path in ("g.json", SeatingFile("g.json").path):
            os.utime(path, (0, os.path.getmtime(path) - 24 * 3600))

    links = [link("Ann")]
    a_day_passes()
    assert link() == links[0]  # Its game is not finished.
    links.append(link(new_link=True))
    a_day_passes()
    yak("new --force Ann")
    links.append(link())
    yak("auto --to-end")
    a_day_passes()
    links += [link(), link("Bob"), link("Bob", force=True)]
    assert len(set(links)) == len(links)


def test_the_host_and_the_url_stay_until_others_are_given(monkeypatch):
    asked, create_server = [], socket.create_server

    def on_loopback(address, family):
        asked.append(address[0])
        return create_server(("127.0.0.1", address[1]))

    def run(*players, host=None, **options):
        with served(*players, host=host, **options) as table:
            return asked[-1], re.sub(r"(:\d+)?/\w+$", "", table.url), " ".join(table.news)

    monkeypatch.setattr("socket.create_server", on_loopback)
    one, other = "https://example.org/one", "https://example.org/other"
    assert run("Ann") == ("0.0.0.0", "http://127.0.0.1", "")
    assert run(host="127.0.0.1", url=one) == ("127.0.0.1", one, "")
    host, url, news = run()
    assert (host, url) == ("127.0.0.1", one)
    assert "--host 0.0.0.0" in news and "--url none" in news
    assert run(new_link=True)[:2] == run("Bob", force=True)[:2] == ("127.0.0.1", one)
    assert run(url=other)[:2] == ("127.0.0.1", other)
    assert run(host="0.0.0.0", url="none") == run() == ("0.0.0.0", "http://127.0.0.1", "")


def test_an_unfinished_game_is_served_as_it_is_and_replaced_only_by_force(yak):
    yak("new Ann Bob -r yahtzee", "score sixes 18")
    yak.refuses(f"{LOCAL} --port 0 Cy", 4, "holds an unfinished game")
    yak.refuses(f"{LOCAL} --port 0 -r crag", 4, "holds an unfinished game")
    with served() as table:
        table.join("Ann")
        table.move("Ann", "score fives 15")  # It was on the pad, so it still is.
    old = Path("g.json").read_bytes()
    with served(force=True) as table:
        assert (table.state()["players"], Path("g.json.bak").read_bytes()) == ([], old)


def test_what_cannot_be_served_is_refused_before_a_game_is_made(yak):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yak.refuses(f"{LOCAL} Ann --port {taken.getsockname()[1]}", 2, "cannot listen")
    yak.refuses(f"{LOCAL} --url example.org", 2, "--url takes")
    yak.refuses(f"{LOCAL} -f -", 2, "in a file")
    yak.refuses(f"{LOCAL} --port 0 -r nothing", 2, "nothing")
    with serve_command():
        yak.refuses(f"{LOCAL} --port 0", 4, "already being served")
    Path(SeatingFile("g.json").path).write_text("[")
    yak.refuses(f"{LOCAL} --port 0", 4, "--new-link")


@posix_only("file modes")
def test_the_secrets_are_the_owners_alone_and_not_with_the_game():
    with served("Ann") as table:
        table.join("Ann")
    kept = Path(SeatingFile("g.json").path)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (kept, kept.parent)] == [0o600, 0o700]
    assert os.listdir() == ["g.json"]
    for secret in (table.url.rpartition("/")[2], table.host_token, table.tokens["Ann"]):
        assert (secret in kept.read_text(), secret in Path("g.json").read_text()) == (True, False)


@posix_only("signals")
def test_the_terminal_shows_the_links_and_the_moves_until_ctrl_c():
    command = f"yak {LOCAL} --port 0 -f g.json --url https://example.org/dice/ Ann".split()
    with subprocess.Popen(command, stdout=-1, stderr=-1, encoding="utf-8") as process:
        printed = ""
        while "#host=" not in printed:
            printed += process.stdout.readline() or pytest.fail(process.stderr.read())
        subprocess.run(["yak", "roll", "--dice", "11531", "-f", "g.json"], capture_output=True)
        assert process.stdout.readline() == "Ann threw 1 1 5 3 1.\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, "")
    guests, host = re.findall(r"https://example.org/dice/\S+", printed)
    assert re.fullmatch(re.escape(guests) + "#host=[0-9a-f]{32}", host)
    assert "▄" in printed


def test_the_home_network_comes_before_containers_and_tunnels(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "vEthernet (WSL)": "192.168.80.1",
        "tailscale0": "100.64.0.7",
        "eth0": "169.254.1.2",
        "eth1": "192.168.0.2",
        "wlan0": "10.0.0.5",
    }
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in adapters.items()
    }
    stats = {name: SimpleNamespace(isup=name != "eth1") for name in adapters}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: addresses)
    monkeypatch.setattr("psutil.net_if_stats", lambda: stats)
    assert own_addresses() == ["10.0.0.5", "100.64.0.7", "192.168.80.1", "172.17.0.1"]


def test_no_other_command_imports_the_servers_libraries():
    build_all = "from yakcli.cli.registry import *; subcommands(root_command())"
    command = [sys.executable, "-X", "importtime", "-c", build_all]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "yakcli.web.addresses" in imports
    assert not re.search("starlette|uvicorn|segno", imports)
