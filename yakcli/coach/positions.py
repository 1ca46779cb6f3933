"""The positions that `hint` and `odds` answer for: a game's, a bot's, or one given by options."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, TypedDict

import msgspec
from msgspec import Meta, Struct

from yakcli.coach.base import PositionSpec, coach_of
from yakcli.core import limits
from yakcli.core.arguments import as_flag, as_int, as_int_within, as_strings, wrong_type
from yakcli.core.errors import BadFile, BadInput, IllegalMove
from yakcli.core.family import Position, Ruleset
from yakcli.core.text import check_names, joined, printable, quoted
from yakcli.engine.arguments import as_game
from yakcli.engine.bot_position import PROTOCOL, rules_checksum
from yakcli.engine.document import decode_json
from yakcli.games import RULES_VARIABLE
from yakcli.games.arguments import Rules, Settings, as_ruleset
from yakcli.games.families import ruleset_from

MAX_LEAD = 100_000

BotPosition = Mapping[str, Any] | str | bytes  # What a bot is sent, as a dict or as JSON.


class PositionOptions(TypedDict, total=False):
    """The keywords that describe a position. Each also takes the text of its command's option."""

    dice: str | Sequence[int | str] | None
    rolls_left: int | None
    open: str | Sequence[str] | None
    card: str | Mapping[str, int | str] | Sequence[str] | None
    no_bonus: bool
    rival: str | Sequence[str] | None
    lead: int | None
    totals: str | Sequence[int] | None
    round: int | None


class _BotPosition(Struct):
    protocol: int
    rules: str
    players: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=limits.MAX_PLAYERS)]
    turn: dict[str, Any] | None
    rules_checksum: str | None = None


def resolve_position(
    source: object, options: PositionOptions, rules: Rules | None, settings: Settings
) -> tuple[Ruleset, Position, list[str]]:
    """Return the rules, the position and the players' names. With no source, read `options`."""
    if source is None:
        ruleset = as_ruleset(rules, settings)
        if (dice := options.get("dice")) is not None:
            options = {**options, "dice": as_dice(dice, ruleset)}
        position = coach_of(ruleset).position_from(_as_spec(options))
        return ruleset, position, [f"seat {seat + 1}" for seat in range(len(position.totals))]
    # A position is a JSON object, so any other string is a path.
    if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("{"):
        source = source.encode(errors="replace")
    has_rules = rules is not None or bool(settings)
    if _as_spec(options) or (has_rules and not isinstance(source, Mapping | bytes)):
        raise BadInput("a game has its own rules and position: give the game, or else type them")
    if isinstance(source, Mapping | bytes):
        document = decode_json(source) if isinstance(source, bytes) else source
        return read_sent(document, as_ruleset(rules, settings) if has_rules else None)
    game = as_game("game", source, "a Game, a path, or a bot's position as a dict or JSON")
    game.require_in_progress()
    return game.ruleset, game.position, game.names


def _as_spec(keywords: Mapping[str, Any]) -> PositionSpec:
    """Turn keywords into the options that they are named after."""
    options: dict[str, Any] = {}
    for name, value in keywords.items():
        if name not in PositionOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if value is not None:
            options[name] = _as_option(name, value)
    return {name: value for name, value in options.items() if value is not False}


def _as_option(name: str, value: Any) -> str | int:
    match name:
        case "no_bonus":
            return as_flag(name, value)
        case "rolls_left":
            return as_int(name, value)
        case "lead":
            return as_int_within(name, value, -MAX_LEAD, MAX_LEAD)
        case "round":
            return as_int_within(name, value, 1, limits.MAX_ROUND)
        case "card" if isinstance(value, Mapping):
            return ",".join(f"{trick}={points}" for trick, points in value.items())
        case "open" | "rival" if not isinstance(value, str):
            return ",".join(as_strings(name, value)) or "none"
    return as_text(name, value, ",")


def as_dice(dice: str | Sequence[int | str], ruleset: Ruleset) -> str:
    """Return a roll as text. A list's numbers are those of faces, whatever the labels are."""
    if isinstance(dice, str) or not (isinstance(dice, Iterable) and ruleset.labelled_die):
        return as_text("dice", dice, " ")
    items = [str(die) if isinstance(die, str) else as_int("each of dice", die) for die in dice]
    return msgspec.json.encode(items).decode()


def as_text(name: str, value: str | Iterable[object], separator: str) -> str:
    """Return an option's text, from that text or from a list of its items."""
    if not isinstance(value, Iterable):
        raise wrong_type(name, "a string or a list", value)
    return value if isinstance(value, str) else joined(value, separator)


def read_sent(document: object, given: Ruleset | None) -> tuple[Ruleset, Position, list[str]]:
    """Return the rules, the position and the players' names. The given `moves` are ignored."""
    try:
        sent = msgspec.convert(document, _BotPosition)
        if sent.protocol != PROTOCOL:
            raise BadInput(f"this position is of protocol {sent.protocol}", "upgrade yakcli")
        if sent.turn is None:
            raise IllegalMove("the game is over")
        ruleset = _find_ruleset(sent, given)
        players: list[Any] = [
            msgspec.convert(player, ruleset.player_json_type) for player in sent.players
        ]
        turn = msgspec.convert(sent.turn, ruleset.turn_json_type)
    except msgspec.ValidationError as error:
        raise BadInput(f"this is not a whole position: {printable(str(error))}") from None
    check_names(names := [player.name for player in players])
    try:
        if (die := ruleset.labelled_die) and sent.turn["dice"]:
            die.read(str(list(sent.turn["dice"])))  # Refuses a number that is only a label.
        return ruleset, coach_of(ruleset).position_sent(players, turn), names
    except BadInput as error:
        raise BadInput(f"no game has this position: {error.message}", error.hint) from None


def _find_ruleset(sent: _BotPosition, given: Ruleset | None) -> Ruleset:
    for ruleset in [_cached_copy(given)] if given else _likely_rulesets(sent.rules):
        if sent.rules_checksum == rules_checksum(ruleset):
            return ruleset
        if sent.rules_checksum is None and (given or sent.rules == ruleset.rules.name):
            return ruleset
    raise BadInput(
        f"this position is of rules named {quoted(sent.rules)} that "
        + ("differ from those given" if given else "yak cannot find by that name"),
        "Give the same rules and settings as its game has: yak hint -f FILE -r RULES --set ...",
    )


def _likely_rulesets(name: str) -> Iterator[Ruleset]:
    """Yield the rules that a bot was started with, and then the rules with this name."""
    if path := os.environ.get(RULES_VARIABLE):
        with suppress(OSError, BadFile, BadInput), open(path, "rb") as file:
            if isinstance(decode_json(rules := file.read(limits.MAX_RULES_BYTES)), dict):
                yield ruleset_from(rules)
    with suppress(BadInput):
        yield _cached_copy(as_ruleset(name, ()))


def _cached_copy(ruleset: Ruleset) -> Ruleset:
    """Return the one copy of these rules whose tables the coach has loaded."""
    return ruleset_from(msgspec.json.encode(ruleset.rules))
