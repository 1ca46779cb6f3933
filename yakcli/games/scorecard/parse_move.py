"""A request for a move becomes a legal move here, or is refused with the reason."""

import re

from yakcli.core.dice import Dice, read_faces, read_numbers, wrong_count
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.move_request import MoveRequest
from yakcli.core.moves import NO_CHANCE, ROLL, Chance, Move, Roll
from yakcli.core.text import counted, joined, spelt
from yakcli.games.scorecard import holds
from yakcli.games.scorecard.moves import Hold, Mark, Release
from yakcli.games.scorecard.parse_ending import need_dice, parse_pass, parse_score, ways_out
from yakcli.games.scorecard.position import ScorecardPosition


def parse_move(position: ScorecardPosition, request: MoveRequest) -> tuple[Move, Chance]:
    if request.verb == "roll":
        move = _roll(position, request.hold)
        real = None if request.dice is None else _real_dice(position, move, request.dice)
        return move, Chance(real)
    if request.verb == "score":
        return parse_score(position, request)
    if request.verb == "pass":
        return parse_pass(position, request), NO_CHANCE
    if request.verb == "card":
        raise IllegalMove(f"{position.scoring.rules.name} is not played with cards")
    return _mark(position, request), NO_CHANCE


def _need_throw(position: ScorecardPosition) -> None:
    if not position.rolls_left:
        throws = counted(position.thrown, "throw")
        raise IllegalMove(f"no throws are left: a turn has {throws}", ways_out(position))


def _lacking(verb: str, faces: Dice, dice: Dice, where: str) -> IllegalMove:
    face = next(face for face in faces if faces.count(face) > dice.count(face))
    have = dice.count(face)
    lack = f"only {counted(have, str(face))}" if have else f"no {face}"
    return IllegalMove(f"cannot {verb} {joined(faces)}: {where} {joined(dice)}, with {lack}")


def _typed_faces(position: ScorecardPosition, typed: str, every: Dice) -> Dice:
    faces = {"none": (), "all": every}.get(typed.strip().lower())
    return tuple(
        sorted(read_faces(typed, position.scoring.rules.sides) if faces is None else faces)
    )


def _roll(position: ScorecardPosition, hold: str | None) -> Roll:
    _need_throw(position)
    keep = position.held_faces
    if hold is not None:
        keep = _typed_faces(position, hold, position.dice)
    if keep:
        need_dice(position, "hold")
        if holds.find_held_first(keep, position.dice, position.held) is None:
            raise _lacking("hold", keep, position.dice, "the dice are")
    return Roll(keep) if position.dice else ROLL


def _real_dice(position: ScorecardPosition, roll: Roll, typed: str) -> Dice:
    """Read real dice, which are the thrown ones or all of them."""
    count, keep = position.scoring.rules.dice, roll.hold or ()
    dice = read_faces(typed, position.scoring.rules.sides)
    if len(dice) == count - len(keep):
        return position.with_thrown(roll, dice)
    if len(dice) != count:
        or_all = f" (or all {spelt(count)}, with the held {joined(keep)})" if keep else ""
        raise BadInput(wrong_count(len(dice), count - len(keep)) + or_all)
    kept = holds.find_held_first(keep, dice, position.staying(roll))
    if kept is None:
        raise IllegalMove(
            f"{joined(dice)} does not include the held {joined(keep)}",
            "Give the thrown dice alone, or change the hold with --hold",
        )
    return position.with_thrown(roll, [dice[p] for p in holds.others(kept, count)])


def _mark(position: ScorecardPosition, request: MoveRequest) -> Mark:
    kind = Hold if request.verb == "hold" else Release
    verb, dice, held = request.verb, position.dice, position.held
    if not request.words and (verb == "hold" or request.at):
        example = "--at 1 3" if request.at else "6 6"
        raise BadInput(f"say which dice to {verb}, as in: yak {verb} {example}")
    need_dice(position, verb)
    _need_throw(position)
    if not request.words:
        return kind((), by_position=False, held=())
    if request.at:
        chosen = _positions(" ".join(request.words), len(dice))
        numbers = tuple(p + 1 for p in chosen)
        if verb == "release" and (free := [p + 1 for p in chosen if p not in held]):
            raise IllegalMove(f"the die at position {free[0]} is not held")
    else:
        every = dice if verb == "hold" else position.held_faces
        faces = _typed_faces(position, " ".join(request.words), every)
        if not faces:
            raise BadInput(f"that is no dice to {verb}", "To let go of all held dice: yak release")
        chosen, numbers = _faces(position, verb, faces), faces
    marked = {*held, *chosen} if verb == "hold" else set(held) - set(chosen)
    return kind(numbers, request.at, tuple(sorted(marked)))


def _positions(typed: str, count: int) -> holds.Positions:
    if (ends := re.fullmatch(r"([1-9])-([1-9])", typed)) and int(ends[2]) > int(ends[1]) + 1:
        raise BadInput(f"{typed} could be two dice or a range", "give each position, with spaces")
    numbers = set(read_numbers(typed, count))
    if wrong := numbers - {str(position + 1) for position in range(count)}:
        raise BadInput(f"there is no position {min(wrong)[:20]}: positions run from 1 to {count}")
    return tuple(sorted(int(number) - 1 for number in numbers))


def _faces(position: ScorecardPosition, verb: str, faces: Dice) -> holds.Positions:
    dice, held = position.dice, position.held
    if verb == "release":
        if not held:
            raise IllegalMove("no dice are held")
        if found := holds.find(faces, dice, held[::-1]):
            return found
        raise _lacking(verb, faces, position.held_faces, "you hold")
    # Faces are read as further dice if they can be, and otherwise as restating the held ones.
    further = holds.find(faces, dice, holds.others(held, len(dice)))
    if found := further or holds.find_held_first(faces, dice, held):
        return found
    raise _lacking(verb, faces, dice, "the dice are")
