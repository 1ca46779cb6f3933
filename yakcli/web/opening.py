"""Opening a table: going on with the one that was served before, or setting up another."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from yakcli.core.errors import BadFile, BadInput
from yakcli.core.family import Ruleset
from yakcli.core.text import shell_quoted
from yakcli.engine.store import GameFile, Warn
from yakcli.games.arguments import as_ruleset
from yakcli.games.rules_file import list_rulesets, load_ruleset
from yakcli.moves.service import no_progress
from yakcli.play.game_in_play import GameInPlay
from yakcli.play.start import resume_or_start, was_on_the_pad
from yakcli.play.summary import EVENING
from yakcli.play.tutor import Tutor
from yakcli.system import files
from yakcli.web.addresses import EVERY_ADDRESS, NO_URL, Address
from yakcli.web.seating import Seating, SeatingFile, new_secret
from yakcli.web.server import TableServer
from yakcli.web.table import Table, offering, players_of

if TYPE_CHECKING:
    from yakcli.moves.service import ShowProgress


class TableOptions(Struct, frozen=True):
    """The options of `yak serve` that open a table."""

    players: Sequence[str] = ()
    rules: str | None = None
    settings: Sequence[str] = ()
    seed: int | None = None
    is_pad: bool = False
    allows_hints: bool = False
    force: bool = False
    new_link: bool = False
    host: str | None = None  # With None, this and the URL stay as they were.
    port: int | None = None
    url: str | None = None

    @property
    def command(self) -> dict[str, object]:
        """The options that choose the game. Only given ones are stored, so more can be added."""
        options = {
            "players": list(self.players) or None,
            "rules": self.rules or None,
            "settings": list(self.settings) or None,
            "seed": self.seed,
            "force": self.force or None,
        }
        return {name: value for name, value in options.items() if value is not None}


@contextmanager
def serving(
    path: str,
    options: TableOptions,
    announce: Callable[[str], None],
    warn: Warn,
    show_progress: "ShowProgress" = no_progress,
) -> Iterator[TableServer]:
    """Open the table of a game file, and yield its server, which is listening but not yet run."""
    game_file, file = GameFile(path, warn), SeatingFile(path)
    in_play = GameInPlay(game_file, Tutor(show_progress=show_progress), True, warn)
    with file.claimed():
        earlier = _earlier_seating(game_file, file, options)
        address = _address(file, options, warn)
        # A port that is in use is refused before any game is started.
        with address.listen(earlier.port if earlier else 0) as listener:
            port = listener.getsockname()[1]
            table = _open_table(
                in_play, file, earlier, options, replace(address, port=port), announce
            )
            server = TableServer(table, listener, address.urls(listener), warn)
            in_play.show_progress = lambda: nullcontext(server.check_running)
            if earlier and earlier.link == table.snapshot.seating.link and earlier.port != port:
                warn(f"the port is no longer {earlier.port}, so guests need the link again")
            yield server


def _address(file: SeatingFile, options: TableOptions, warn: Warn) -> Address:
    """Keep the last run's --host and --url, so that forgetting one never opens up the server.

    Unlike the link and the seats, they outlast the game.
    """
    try:
        last = file.load() or Seating()
    except BadFile as error:
        if options.host is None:
            advice = f"Its --host is lost too. Give it, or for every address --host {EVERY_ADDRESS}"
            raise BadFile(error.message, advice) from None
        last = Seating()
    host = last.host if options.host is None else options.host
    url = last.url if options.url is None else options.url
    if options.host is None and host != EVERY_ADDRESS:
        warn(f"keeping --host {shell_quoted(host)}. For every address: --host {EVERY_ADDRESS}")
    if options.url is None and url:
        warn(f"keeping --url {shell_quoted(url)}. To drop it: --url {NO_URL}")
    return Address(host, options.port, None if url == NO_URL else url)


def _earlier_seating(
    game_file: GameFile, file: SeatingFile, options: TableOptions
) -> Seating | None:
    """Return the seating of the last run on this file, unless its link should admit nobody now."""
    try:
        seating = file.load()
        game = game_file.load() if seating and game_file.exists() else None
    except BadFile:
        if options.force or options.new_link:
            return None
        raise
    if seating is None or (seating.lobby is None and game is None):
        return None
    is_its_game = game is None or game.opening.setup.seed == seating.game_seed
    # A restart repeats the command, --force and all, and must not lose the game that it started.
    if options.force and not (is_its_game and options.command == seating.command):
        return None
    paths = [file.path, game_file.path] if game and is_its_game else [file.path]
    is_recent = time.time() - max(map(os.path.getmtime, paths)) < EVENING.total_seconds()
    if not (is_recent or (game and is_its_game and not game.over)):
        return None
    if options.new_link:
        return replace(seating, link=new_secret(), host_token=new_secret(), tokens={})
    return seating


def _open_table(
    in_play: GameInPlay,
    file: SeatingFile,
    earlier: Seating | None,
    options: TableOptions,
    address: Address,
    announce: Callable[[str], None],
) -> Table:
    games = _listed_games()
    if options.rules or options.settings:
        games = offering(as_ruleset(options.rules, options.settings), games, "with house rules")
    # The same command goes on where it was, whatever the table has played since.
    if earlier and options.command in ({}, earlier.command):
        seating = earlier
    else:
        seating = _set_up(in_play, earlier, options)
    flags = {flag for flag in ("is_pad", "allows_hints") if getattr(options, flag)}
    new = dict.fromkeys(flags - seating.flags, True)  # The host may have turned the others off.
    seating = replace(seating, **new, flags=seating.flags | flags, runs=seating.runs + 1)
    seating = replace(seating, host=address.host, port=address.port, url=address.url)
    has_played = seating.lobby is None or seating.game_seed is not None
    return Table(in_play, file, seating, games, None if has_played else options.seed, announce)


def _set_up(in_play: GameInPlay, earlier: Seating | None, options: TableOptions) -> Seating:
    """Start or resume the game that the options describe, or else open the lobby for one."""
    store, fresh = in_play.store, Seating(command=options.command)
    assert isinstance(store, GameFile)
    stored = in_play.refresh() if store.exists() and not options.force else None
    players = options.players
    if stored and not stored.over and not players:
        if not options.command:
            return replace(fresh, is_pad=was_on_the_pad(stored))
        players = players_of(stored)
    if not players:
        if store.exists() and options.force:
            with files.reporting_errors("replace", store.name):
                files.move(store.path, f"{store.path}.bak")
        return replace(fresh, lobby=())
    start = resume_or_start(
        in_play,
        players=players,
        rules=options.rules,
        settings=options.settings,
        seed=options.seed,
        force=options.force,
    )
    if earlier and start.game is stored:
        return replace(earlier, command=options.command, lobby=None)
    return replace(fresh, is_pad=start.is_pad)


def _listed_games() -> dict[str, Ruleset]:
    """Load the games of `yak rules` now, so that no request ever makes yak open a rules file."""
    games = {}
    for listed in list_rulesets():
        with suppress(BadInput):  # `yak rules NAME` says what is wrong with it.
            games[listed.name] = load_ruleset(listed.name)
    return games
