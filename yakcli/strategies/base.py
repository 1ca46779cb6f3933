"""The base class of a family's strategist, which works out a strategy, keeps it and follows it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple

import msgspec
from msgspec import Raw, Struct

from yakcli import __version__
from yakcli.coach.positions import read_sent
from yakcli.core.errors import BadInput
from yakcli.core.family import P, Position, Ruleset
from yakcli.core.moves import Move
from yakcli.games.families import FAMILIES, import_class, ruleset_from
from yakcli.solver.cache import CachedTable, digest_and_path
from yakcli.strategies.results import Strategy
from yakcli.system.progress import Progress, silent

DEFAULT_LINES = 12
MAX_LINES = 24  # More would not fit on the printed page.
_KIND = "strategy"


class Advice(NamedTuple):
    """A strategy's move, and the part of it that gives the move."""

    move: Move
    part: str = ""  # As in "line 3". It is empty if there is nothing to decide.
    text: str = ""
    reason: str = ""  # Quoted in place of `text`, where it also names the box and its margin.


class _Stored(Struct):
    strategy: Strategy
    plan: Raw  # What the family needs in order to follow it.


class Strategist(Generic[P]):
    """The strategy of one ruleset. `lines` is the most lines that its list of holds may have."""

    plan_type: ClassVar[type]

    def __init__(self, ruleset: Ruleset[Any], lines: int) -> None:
        self.ruleset, self.lines = ruleset, lines
        self._table = CachedTable(
            _KIND, _cache_key(ruleset, lines), ruleset.rules.name, self._build
        )

    def work_out(self, progress: Progress) -> tuple[Strategy, object]:
        """Return the strategy, and a plan of the `plan_type`. Refuse large rules at once."""
        raise BadInput(f"yak has no strategy for {self.ruleset.rules.name}")

    def advise(self, position: P, played: Move | None = None) -> Advice:
        """Follow the plan. If several parts give the move, name the one that `played` breaks."""
        raise NotImplementedError

    def _build(self, progress: Progress) -> memoryview:
        strategy, plan = self.work_out(progress)
        return memoryview(msgspec.json.encode(_Stored(strategy, Raw(msgspec.json.encode(plan)))))

    def _stored(self, progress: Progress) -> _Stored:
        return msgspec.json.decode(self._table.whole(progress), type=_Stored)

    def strategy(self, progress: Progress = silent) -> Strategy:
        strategy = self._stored(progress).strategy
        vars(strategy)["bot"] = self.choose
        return strategy

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the rules in place of the ruleset, which cannot be, and the plan with them."""
        rules = msgspec.json.encode(self.ruleset.worded_rules)
        return _unpickle, (rules, self.lines), {"plan": self.plan}

    @cached_property
    def plan(self) -> Any:
        return msgspec.json.decode(self._stored(silent).plan, type=self.plan_type)

    def choose(self, sent: Mapping[str, Any]) -> str:
        position: Any = read_sent(sent, self.ruleset)[1]
        return self.advise(position).move.text


def _cache_key(ruleset: Ruleset, lines: int) -> object:
    return __version__, ruleset.worded_rules, lines  # A later version may find a better one.


def strategist_of(ruleset: Ruleset, lines: int) -> Strategist[Position]:
    found: Strategist[Position] = import_class(FAMILIES[ruleset.rules.family].strategist)(
        ruleset, lines
    )
    return found


def _unpickle(rules: bytes, lines: int) -> Strategist[Position]:
    return strategist_of(ruleset_from(rules), lines)


def known_strategist(ruleset: Ruleset) -> Strategist[Position] | None:
    """Return the strategist for the lines that were last asked for, if the cache has any."""
    last_used = {}
    for lines in range(MAX_LINES + 1):
        with suppress(OSError):
            last_used[lines] = os.path.getmtime(
                digest_and_path(_KIND, _cache_key(ruleset, lines))[1]
            )
    if not last_used:
        return None
    strategist = strategist_of(ruleset, max(last_used, key=last_used.__getitem__))
    return strategist if strategist._table.is_stored() else None
