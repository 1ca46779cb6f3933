"""A tournament's settings are all that is needed to play it, and to play it again."""

from collections.abc import Sequence
from math import comb
from typing import Any, Literal

from msgspec import Struct, convert, json, to_builtins

from yakcli.bots.entrants import Entrant
from yakcli.bots.process import Conditions
from yakcli.bots.strategies.registry import strategy_named
from yakcli.core import limits
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import check_names
from yakcli.engine.document import check_format, decode_json, oldest_format
from yakcli.tournament.sprt import Method

MOST_BOTS = 64
MOST_MATCHES = 100_000
MOST_GAMES = 10**9  # In a match.


class Phase(Struct, frozen=True, omit_defaults=True):
    """A phase lasts from the start, or from a change to the tournament, until the next change."""

    after: int  # The games in the log when it began.
    games: int  # Asked for in each match.
    field: tuple[str, ...]  # The bots that take part.
    replaced: tuple[str, ...] = ()  # Those whose earlier games it takes out of the standings.
    by_match: bool = False  # Whether each match is played whole, as in format 1.


class TournamentSettings(Struct, frozen=True, kw_only=True):
    bots: tuple[Entrant, ...]  # All that were ever entered, each as it is now.
    games: int  # Asked for in each match, before rounding up to whole deals.
    seed: int
    pairing: Literal["round-robin", "gauntlet", "knockout"]
    seats: int
    fresh_dice: bool
    sprt: tuple[float, float] | None
    sprt_test: Method = "generalised"
    timeout: float
    startup: float
    directory: str  # Where the bots' commands are run.
    phases: tuple[Phase, ...]
    rules: dict[str, Any]

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    @property
    def field(self) -> list[Entrant]:
        """Return the bots that are in the standings."""
        return [bot for bot in self.bots if bot.name in self.phases[-1].field]

    def conditions(self) -> Conditions:
        return Conditions(json.encode(self.rules), self.timeout, self.startup, self.directory)


def checked(settings: TournamentSettings) -> TournamentSettings:
    bots, seats = len(settings.bots), settings.seats
    if not 2 <= bots <= MOST_BOTS:
        raise BadInput(f"a tournament has 2 to {MOST_BOTS} bots", "the same one may enter twice")
    check_names(settings.names)
    for bot in settings.bots:
        if not bot.command or "\0" in "".join((*bot.command, bot.folder, settings.directory)):
            raise BadInput(f"the bot {bot.name} has no command that could be run")
        if any("=" in name or "\0" in name + value for name, value in bot.environment.items()):
            raise BadInput(f"the bot {bot.name} has an environment that could not be set")
        if bot.kind == "builtin":
            strategy_named(bot.command[0])
    if not 2 <= seats <= min(bots, limits.PLAYERS):
        raise BadInput(f"--seats must be from 2 to {min(bots, limits.PLAYERS)} with {bots} bots")
    matches = {"round-robin": comb(bots, seats), "gauntlet": comb(bots - 1, seats - 1)}
    if (count := matches.get(settings.pairing, 0)) > MOST_MATCHES:
        raise BadInput(f"these tables make {count:,} matches, and the limit is {MOST_MATCHES:,}")
    if not 1 <= settings.games <= MOST_GAMES:
        raise BadInput(f"--games must be from 1 to {MOST_GAMES:,}")
    if settings.sprt and bots != 2:
        raise BadInput("--sprt needs a match of just two bots")
    if settings.sprt and not -1000 <= settings.sprt[0] < settings.sprt[1] <= 1000:
        raise BadInput("--sprt takes two Elo differences within 1000 of 0, the lower first: 0,10")
    limits.check_seed(settings.seed)
    _check_phases(settings)
    settings.conditions()
    return settings


def _check_phases(settings: TournamentSettings) -> None:
    phases, names = settings.phases, settings.names
    starts = [phase.after for phase in phases]
    if starts[:1] != [0] or starts != sorted(starts) or phases[-1].games != settings.games:
        raise BadInput("its phases do not lead from the start to its present number of games")
    if settings.pairing == "knockout" and phases != (
        Phase(0, settings.games, (*names,), (), True),
    ):
        raise BadInput("a knockout has one phase, which is played by match")
    for phase in phases:
        is_known = list(phase.field) == [name for name in names if name in phase.field]
        is_whole = len(phase.field) >= settings.seats and 1 <= phase.games <= settings.games
        has_host = settings.pairing != "gauntlet" or names[0] in phase.field
        if not (is_known and is_whole and has_host and set(phase.replaced) <= set(phase.field)):
            raise BadInput(f"its phase after game {phase.after} does not fit its bots")


def _as_in_format_1(games: object, names: Sequence[object]) -> list[dict[str, object]]:
    return [{"after": 0, "games": games, "field": tuple(names), "by_match": True}]


def write_settings(settings: TournamentSettings) -> bytes:
    """Return the text of tournament.json, in the oldest format that can say it."""
    document = {"format": 2, **to_builtins(settings)}
    if is_plain := list(document["phases"]) == _as_in_format_1(settings.games, settings.names):
        del document["phases"]
    if not settings.sprt:
        del document["sprt_test"]
    has_roster_keys = any(bot.folder or bot.environment for bot in settings.bots)
    if is_plain and not has_roster_keys and document.get("sprt_test") != "generalised":
        built_in = [bot.built_in for bot in settings.bots]
        document["format"] = oldest_format(settings.rules["format"], built_in)
    return json.format(json.encode(document)) + b"\n"


class _Outline(Struct):
    bots: tuple[Entrant, ...]
    games: int


def read_settings(data: bytes) -> TournamentSettings:
    document = decode_json(data)
    check_format(document, "tournament")
    if document["format"] == 1:
        document["sprt_test"] = "normal"
    elif document.get("sprt") and "sprt_test" not in document:
        raise BadFile("it has an sprt, but no sprt_test to name the test")
    outline = convert(document, _Outline)
    document.setdefault("phases", _as_in_format_1(outline.games, [b.name for b in outline.bots]))
    return checked(convert(document, TournamentSettings))
