"""Dates as people and spreadsheets write them. A date that could be two dates is refused.

dateutil's parser would fill in a missing year, and choose between 3/4 and 4/3, without a word.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Literal

from yakcli.core.errors import BadInput
from yakcli.core.text import quoted

DateOrder = Literal["dmy", "mdy", "ymd"]

# In English whatever the locale is, unlike those of the calendar module.
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_TIME = re.compile(
    r"(?:\bat\s+|(?<=\d)t|\b)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?"
    r"\s*(z|utc|gmt|[-+]\d\d:?\d\d)?"
)
_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|(?!of\b)\b([^\W\d]+)|(?<=\d)([^\W\d]+)")
# Spreadsheets count days from here. The range is the years 1927 to 2119.
_SERIAL_ORIGIN, _SERIAL_DAYS = datetime(1899, 12, 30), range(10_000, 80_000)


def _split(text: str) -> tuple[list[str], re.Match[str] | None]:
    """Return the numbers and words of a date, and its time of day."""
    text = text.casefold()
    if clock := _TIME.search(text):
        text = text.replace(clock[0], " ")
    return ["".join(found) for found in _PART.findall(_WEEKDAY.sub(" ", text))], clock


def _day_and_month(parts: list[str]) -> tuple[int, int] | None:
    """Return the first two numbers of a date that does not say which of them is the month."""
    if len(parts) == 3 and all(map(str.isdecimal, parts)) and max(map(len, parts[:2])) <= 2:
        return int(parts[0]), int(parts[1])
    return None


def date_order_of(cells: Iterable[str]) -> DateOrder:
    """Work out from some dates whether the day or the month comes first, or raise BadInput."""
    evidence: dict[DateOrder, str] = {}
    doubtful = None
    short: dict[str, list[str]] = {}  # The dates whose year, too, could be a day.
    for cell in sorted(cells):
        parts = _split(cell)[0]
        first, second = _day_and_month(parts) or (0, 0)
        if first and len(parts[2]) == 2:
            short[cell] = parts
        if second <= 12 < first <= 31:
            evidence.setdefault("dmy", cell)
        elif first <= 12 < second <= 31:
            evidence.setdefault("mdy", cell)
        elif first != second and max(first, second) <= 12:
            doubtful = doubtful or cell
    hint = "give --date-order dmy if the day comes first, or --date-order mdy if the month does"
    firsts, lasts = ({parts[place] for parts in short.values()} for place in (0, 2))
    if "mdy" not in evidence and len(firsts) < len(lasts):  # Days vary more than years do.
        hint = "give --date-order ymd if it does, or else dmy or mdy"
        raise BadInput(f"in {quoted(next(iter(short)))}, the year might come first", hint)
    if len(evidence) == 2:
        first_day, first_month = quoted(evidence["dmy"]), quoted(evidence["mdy"])
        raise BadInput(f"{first_day} starts with its day, but {first_month} with its month", hint)
    if doubtful and not evidence:
        raise BadInput(f"in {quoted(doubtful)}, the day and the month could be swapped", hint)
    return next(iter(evidence), "dmy")


def read_date(text: str, order: DateOrder) -> str:
    """Return a date in ISO 8601, with its time of day and time zone only if it gives them."""
    with suppress(ValueError, OverflowError):
        moment = _read(text.strip(), order)
        if moment.year >= 1900:
            is_day = moment.time() == time() and not moment.tzinfo  # As a spreadsheet has a day.
            return moment.date().isoformat() if is_day else moment.isoformat(timespec="seconds")
    raise BadInput(f"{quoted(text)} is not a date with a day, a month and a year")


def looks_like_a_date(text: str) -> bool:
    """Tell whether text is a date in either order, and not just a number."""
    for order in ("dmy", "mdy"):
        with suppress(BadInput):
            return bool(read_date(text, order)) and len(_split(text)[0]) == 3
    return False


def _read(text: str, order: DateOrder) -> datetime:
    if serial := re.fullmatch(r"(\d{5})(?:[.,](\d+))?", text):
        if int(serial[1]) not in _SERIAL_DAYS:
            raise ValueError(text)
        seconds = round(86_400 * float(f"0.{serial[2] or 0}"))
        return _SERIAL_ORIGIN + timedelta(int(serial[1]), seconds)
    parts, clock = _split(text)
    if len(parts) == 1 and len(parts[0]) == 8:
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    return datetime.combine(_read_day(parts, order), _read_time(clock) if clock else time())


def _read_day(parts: list[str], order: DateOrder) -> date:
    if words := [part for part in parts if not part.isdecimal()]:
        (word,) = words
        (number,) = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(word) and word[2:])
        day, year = (part for part in parts if part != word)
        if len(day) == 4:
            day, year = year, day
        month = str(number)
    elif not _day_and_month(parts) or order == "ymd":
        year, month, day = parts
    elif order == "dmy":
        day, month, year = parts
    else:
        month, day, year = parts
    if len(year) == 2:  # Games are in the past.
        this_year = date.today().year
        return date(this_year - (this_year - int(year)) % 100, int(month), int(day))
    return date(int(year), int(month), int(day))


def _read_time(clock: re.Match[str]) -> time:
    hour, minute, second, half, zone = clock.groups("")
    hours = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
    offset = "Z" if zone.isalpha() else zone
    return time.fromisoformat(f"{hours:02}:{minute}:{second or '00'}{offset}")
