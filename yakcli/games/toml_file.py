"""A TOML file is read here as any editor may have saved it, within limits."""

import re
import tomllib
from pathlib import Path
from typing import Any

from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.text import encoding_of


def read_toml(path: Path) -> tuple[dict[str, Any], str]:
    """Return a file's data and its text."""
    try:
        with path.open("rb") as file:
            raw = file.read(limits.RULES_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read the file: {error.strerror}") from None
    if len(raw) > limits.RULES_BYTES:
        raise BadInput("the file is over the limit of 1 MiB")
    try:
        text = raw.decode(encoding_of(raw))
    except UnicodeDecodeError:
        raise BadInput("the file is not UTF-8 text", "save it as UTF-8") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return parse_toml(text), text


def parse_toml(text: str) -> dict[str, Any]:
    too_deep = BadInput("it is nested too deeply")
    # The parser takes quadratic time over a key of very many parts.
    if any(len(re.findall(r"\.\s*[\w\"'-]", line)) > 100 for line in text.split("\n")):
        raise too_deep
    try:
        data = tomllib.loads(text + "\n")  # So that a fault at the very end has a line number.
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise BadInput(f"it is not valid TOML: {error}") from None
    if limits.is_too_deep(data):
        raise too_deep
    return data
