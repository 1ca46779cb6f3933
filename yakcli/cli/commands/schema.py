"""The command `yak schema`."""

from typing import Annotated

import msgspec
from typer import Argument

from yakcli.cli.output import write_bytes
from yakcli.engine.schema import Subject, json_schema


def schema(
    subject: Annotated[
        Subject,
        Argument(metavar="SUBJECT", help="game, position or rules."),
    ],
) -> None:
    """Print the JSON Schema of a game, a position or a ruleset.

    A game is what yak show --json prints, a position what yak moves --json prints, and a ruleset
    what yak rules NAME --json prints.

    Examples:
        yak schema game > game.schema.json
    """
    write_bytes(msgspec.json.format(msgspec.json.encode(json_schema(subject))) + b"\n")
