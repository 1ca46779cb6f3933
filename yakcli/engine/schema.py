"""JSON Schema for what yak prints, made from the types that it prints."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from yakcli.core import limits
from yakcli.core.moves import Move
from yakcli.engine.document import Entry
from yakcli.games import FAMILIES, family_module

Subject = Literal["game", "position", "rules"]

_ABOUT = {
    "game": "A saved game: its setup, its log, and what follows from them.",
    "position": "What the player to move may know, as yak moves --json prints it.",
    "rules": "A whole ruleset, with no extends.",
}


def _shape(subject: Subject, family: str) -> Any:
    types = family_module("yakcli.games", family)
    if subject == "rules":
        return types.Rules
    players = Annotated[list[types.Player], Meta(min_length=1, max_length=limits.PLAYERS)]  # type: ignore[name-defined]
    fields: dict[str, Any] = {"players": players, "turn": types.Turn | None}
    if subject == "game":
        seed = Annotated[int, Meta(ge=0, le=limits.SEED)]
        fields = {"format": Literal[1], "rules": types.Rules, "seed": seed, **fields}
        fields |= {"over": bool, "winners": list[str], "log": list[Entry]}
    else:
        fields = {"protocol": Literal[1], "rules": str, **fields, "moves": list[Move]}
    return msgspec.defstruct(f"{family.title()}{subject.title()}", fields.items())


def schema(subject: Subject) -> dict[str, Any]:
    shapes, definitions = msgspec.json.schema_components([_shape(subject, f) for f in FAMILIES])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"yak {subject}",
        "description": _ABOUT[subject],
        "anyOf": shapes,
        "$defs": definitions,
    }
