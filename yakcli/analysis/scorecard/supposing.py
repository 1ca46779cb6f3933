"""A scorecard position typed on the command line."""

import re

from msgspec.structs import replace

from yakcli.analysis.coach import Supposed
from yakcli.analysis.scorecard.lattice import lattice_of
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted
from yakcli.games.scorecard import Scorecard
from yakcli.games.scorecard.position import Card, ScorecardPosition


def suppose(game: Scorecard, typed: Supposed) -> ScorecardPosition:
    rules = game.rules
    if typed.totals is not None:
        raise BadInput(f"--totals is for a race to a target, and {rules.name} has none")
    boxes = _boxes(game, typed)
    if None not in boxes:
        raise BadInput("no trick is open, so there is no move to make")
    state = game.scoring.state_of(boxes)
    card = Card(boxes, replace(state, need=0) if typed.no_bonus else state)
    if typed.dice is None:
        if typed.rolls_left not in (None, rules.throws):
            raise BadInput("--rolls-left needs the dice on the table: give --dice")
        return ScorecardPosition(game.scoring, (card,))
    left = rules.throws - 1 if typed.rolls_left is None else typed.rolls_left
    if not 0 <= left < rules.throws:
        raise BadInput(f"--rolls-left must be from 0 to {rules.throws - 1} once dice are thrown")
    dice = game.read_roll(typed.dice)
    return ScorecardPosition(game.scoring, (card,), thrown=rules.throws - left, dice=dice)


def _boxes(game: Scorecard, typed: Supposed) -> tuple[int | None, ...]:
    filled = dict(_filled(game, item) for item in (typed.card or "").split(",") if item.strip())
    if typed.open is not None and typed.open.strip().lower() != "all":
        open_ = {game.find_trick(name) for name in typed.open.split(",")}
        if both := open_ & filled.keys():
            raise BadInput(f"{min(both)} cannot be both open and filled")
        # The points of the other tricks are unknown. A bonus for all left tricks is taken to be
        # alive; toward a left total they count nothing, and they earn no extra bonus.
        alive = bool(game.rules.bonus and game.rules.bonus.needs == "all")
        for name in game.rules.tricks.keys() - open_:
            filled.setdefault(name, int(alive and game.rules.tricks[name].column == "left"))
    return tuple(filled.get(name) for name in game.rules.order)


def _filled(game: Scorecard, item: str) -> tuple[str, int]:
    found = re.fullmatch(r"(.+)=\s*([xX]|[0-9]{1,5})\s*", item)
    if not found:
        raise BadInput(f"--card takes TRICK=POINTS or TRICK=x, as in ones=3, not {quoted(item)}")
    name, scoring = game.find_trick(found[1].strip()), game.scoring
    points = int(found[2]) if found[2].isdigit() else 0
    outcomes = lattice_of(game.rules.dice, game.rules.sides).outcomes
    if points and points not in scoring.possible_points(outcomes)[scoring.index[name]]:
        raise BadInput(f"no roll scores {points} in {name}")
    return name, points
