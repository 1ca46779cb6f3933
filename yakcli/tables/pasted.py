"""This module knows the borders and bullets of tables and lists that people paste."""

import re

_BARS = "|│┃║"
_BORDER = re.compile(r"[-—=_~`:+| \xa0─-╿]{3,}|\(\d+ rows?\)")  # psql ends with a count.
_LIST_MARK = re.compile(r"\s*(?:[-–—*+•◦▪‣●○]|\d{1,7}[.)])\s+(?:\[[ xX]\]\s+)?(?=\S)")


def is_border(line: str) -> bool:
    """Say whether the line only draws a border, an underline or a code fence."""
    return _BORDER.fullmatch(line.strip()) is not None


def without_list_mark(line: str) -> str:
    mark = _LIST_MARK.match(line)
    return line[mark.end() :] if mark else line


def is_framed(line: str) -> bool:
    """Say whether the line has a bar at each end, or bars drawn with box characters."""
    return bool(re.search(rf"^\s*\|.*\|\s*$|[{_BARS[1:]}]", line))


def framed_cells(line: str) -> list[str]:
    """Cut a row as Markdown does, where quotation marks are only text and \\| is a bar."""
    inside = re.sub(rf"^[{_BARS}]|(?<!\\)[{_BARS}]$", "", line.strip())
    cells = (cell.strip().replace("\\|", "|") for cell in re.split(rf"(?<!\\)[{_BARS}]", inside))
    return [cell[2:-2] if cell[:2] == cell[-2:] == "**" else cell for cell in cells]
