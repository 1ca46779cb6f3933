"""A tournament's settings are all that is needed to play it, and to play it again."""

from math import comb
from typing import Any, Literal

from msgspec import Struct, convert, json, to_builtins

from yakcli.arena.sprt import Method
from yakcli.bots.entrants import Entrant
from yakcli.bots.process import Conditions
from yakcli.bots.strategies.registry import strategy_named
from yakcli.core import limits
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import check_names
from yakcli.engine.document import check_format, decode_json, oldest_format

MOST_BOTS = 64
MOST_MATCHES = 100_000
MOST_GAMES = 10**9  # In a match.


class TournamentSettings(Struct, frozen=True, kw_only=True):
    bots: tuple[Entrant, ...]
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
    rules: dict[str, Any]

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    def conditions(self) -> Conditions:
        return Conditions(json.encode(self.rules), self.timeout, self.startup, self.directory)


def checked(settings: TournamentSettings) -> TournamentSettings:
    bots, seats = len(settings.bots), settings.seats
    if not 2 <= bots <= MOST_BOTS:
        raise BadInput(f"a tournament has 2 to {MOST_BOTS} bots", "the same one may enter twice")
    check_names(settings.names)
    for bot in settings.bots:
        if not bot.command or "\0" in "".join(bot.command) + settings.directory:
            raise BadInput(f"the bot {bot.name} has no command that could be run")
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
    settings.conditions()
    return settings


def write_settings(settings: TournamentSettings) -> bytes:
    """Return the text of tournament.json, in the oldest format that can say it."""
    document = {"format": 2, **to_builtins(settings)}
    if not settings.sprt or settings.sprt_test == "normal":
        built_in = [bot.command[0] for bot in settings.bots if bot.kind == "builtin"]
        document["format"] = oldest_format(settings.rules["format"], built_in)
        del document["sprt_test"]
    return json.format(json.encode(document)) + b"\n"


def read_settings(data: bytes) -> TournamentSettings:
    document = decode_json(data)
    check_format(document, "tournament")
    if document["format"] == 1:
        document["sprt_test"] = "normal"
    elif document.get("sprt") and "sprt_test" not in document:
        raise BadFile("it has an sprt, but no sprt_test to name the test")
    return checked(convert(document, TournamentSettings))
