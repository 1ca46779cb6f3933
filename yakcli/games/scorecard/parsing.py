"""Parsing of typed moves into the legal moves of a scorecard game."""

import re
from contextlib import suppress

from yakcli.core.dice import Dice, Die, read_numbers, wrong_count
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.moves import NO_CHANCE, PASS, ROLL, Chance, Move, MoveRequest, Roll, parse_points
from yakcli.core.text import counted, joined, listed, nearest_points, number_word
from yakcli.games.scorecard import pad, trick_sets
from yakcli.games.scorecard.position import (
    Hold,
    Indexes,
    Mark,
    PadPass,
    PadScore,
    Release,
    Score,
    ScorecardPosition,
    find_held_first,
    find_indexes,
    other_indexes,
)
from yakcli.games.scorecard.rules import ScorecardRules
from yakcli.games.scorecard.scoring import is_cross_chosen
from yakcli.games.scorecard.text import find_trick, why_missed


def parse_move(position: ScorecardPosition, request: MoveRequest) -> tuple[Move, Chance]:
    """Return the legal move that a request means, or raise an error that says why there is none."""
    if request.verb == "roll":
        move = _parse_roll(position, request.options.get("--hold"))
        real = None if request.dice is None else _read_real_dice(position, move, request.dice)
        return move, Chance(real)
    if request.verb == "score":
        return _parse_score(position, request)
    if request.verb == "pass":
        return _parse_pass(position, request), NO_CHANCE
    return _parse_hold_or_release(position, request), NO_CHANCE


def _legal_moves_hint(position: ScorecardPosition) -> str:
    """Say how the player can end the turn, as the hint of an error."""
    ranked = sorted(position.scores(), key=lambda score: -score.points)
    title = position.scoring.rules.title
    if scores := [f"{title(score.trick)} {score.points}" for score in ranked if score.points]:
        return f"You can score: {', '.join(scores)}"
    if ranked:
        return f"You can cross: {', '.join(title(score.trick) for score in ranked)}"
    again = "throw again with yak roll, or " if position.rolls_left else ""
    return f"No trick can be scored: {again}take the cross with yak pass"


def _require_dice(position: ScorecardPosition, verb: str, from_pad: str = "") -> None:
    if not position.dice:
        alternative = f", or enter a turn of real dice with: yak {from_pad}" if from_pad else ""
        raise IllegalMove(
            f"you cannot {verb} before the first throw", f"Start with: yak roll{alternative}"
        )


def _parse_trick_and_points(
    rules: ScorecardRules, words: tuple[str, ...], expects_points: bool
) -> tuple[str, int | None]:
    """Read TRICK or TRICK POINTS.

    "pair 2" is ambiguous if the rules have both a pair and a pair-2. `expects_points` decides.
    """
    text = " ".join(words)
    *first, last = text.split() or [""]
    last_points = parse_points(last)
    if not first or last_points is None:
        return find_trick(rules, text), None
    readings = [(text, None), (" ".join(first), last_points)]
    for name, points in reversed(readings) if expects_points else readings:
        with suppress(BadInput):
            return find_trick(rules, name), points
    return find_trick(rules, " ".join(first)), None  # This raises the error for an unknown trick.


def _parse_score(position: ScorecardPosition, request: MoveRequest) -> tuple[Move, Chance]:
    rules, is_from_pad = position.scoring.rules, not position.dice
    has_no_dice = is_from_pad and request.dice is None
    if request.words in (("x",), ("X",)) and (is_from_pad or "x" not in rules.tricks):
        move = _pass_without_dice(position) if has_no_dice else _parse_pass(position, request)
        return move, NO_CHANCE
    name, points = _parse_trick_and_points(rules, request.words, expects_points=has_no_dice)
    if has_no_dice:
        if points is None:
            _require_dice(position, "score", from_pad=f"score {name} POINTS")
        return _score_from_points(position, name, points or 0, request), NO_CHANCE
    thrown = _final_position(position, request)
    dice, labels = rules.die.spell(thrown.dice), rules.die.labels
    if not (thrown.scores() or points) and (is_from_pad or points == 0):
        _require_usable(thrown, name)  # The players drew the cross themselves.
        if is_from_pad:
            return PadScore(name, 0, thrown.dice, labels), NO_CHANCE
        return PASS, Chance(cross=name)
    score = _find_score(thrown, name)
    if points not in (None, score.points):
        raise IllegalMove(
            f"{dice} scores {score.points} in {rules.title(name)}, not {points}",
            _legal_moves_hint(thrown),
        )
    all_alike = bool(position.scoring.joker.face_of(thrown.dice))
    if request.has("--extra") and not all_alike:
        raise IllegalMove(f"{dice} can earn no extra bonus", "leave out --extra")
    if is_from_pad:
        is_first = request.has("--first-throw")
        score = PadScore(
            name, score.points, thrown.dice, labels, all_alike=all_alike, first_throw=is_first
        )
    return score, NO_CHANCE


def _final_position(position: ScorecardPosition, request: MoveRequest) -> ScorecardPosition:
    """Return the position in which the turn ends: with the dice on the table, or as typed."""
    rules = position.scoring.rules
    dice = position.dice if request.dice is None else position.die.read(request.dice)
    if request.dice is not None and len(dice) != rules.dice:
        raise BadInput(wrong_count(len(dice), rules.dice))
    if not position.dice:
        return position.with_final_dice(dice, request.has("--first-throw"))
    if sorted(dice) != sorted(position.dice) or (
        request.has("--first-throw") and position.thrown > 1
    ):
        raise IllegalMove(f"this turn is already thrown: {rules.die.spell(position.dice)}")
    return position


def _require_usable(position: ScorecardPosition, name: str, face: int = 0) -> None:
    """Refuse a box that the turn may not fill. `face` is `Joker.face_of` the dice."""
    scoring = position.scoring
    filled = position.card.boxes[scoring.index[name]]
    usable, _ = scoring.usable(face, position.card.state.open)
    if trick_sets.has(usable, scoring.index[name]):
        return
    title = scoring.rules.title
    names = listed((title(scoring.names[trick]) for trick in trick_sets.members(usable)), "or")
    if filled is not None:
        why = f"{title(name)} is already " + (f"scored, with {filled}" if filled else "crossed")
    elif scoring.is_in_order:
        why = f"this card is filled in order, and {names} is next"
    else:
        why = f"the joker rule sends these dice to {names}"
    raise IllegalMove(why, _legal_moves_hint(position) if position.dice else "")


def _find_score(position: ScorecardPosition, name: str) -> Score:
    for score in position.scores():
        if score.trick == name:
            return score
    _require_usable(position, name, position.scoring.joker.face_of(position.dice))
    raise IllegalMove(
        why_missed(position.scoring.rules, name, position.dice), _legal_moves_hint(position)
    )


def _score_from_points(
    position: ScorecardPosition, name: str, points: int, request: MoveRequest
) -> PadScore:
    """Check an entry that has points but no dice."""
    scoring = position.scoring
    open_, trick, title = position.card.state.open, scoring.index[name], scoring.rules.title(name)
    _require_usable(position, name)
    if request.has("--first-throw"):
        raise BadInput("--first-throw goes with --dice", "points should include what it adds")
    if not request.has("--extra") and points in pad.ordinary_points(scoring, open_, trick):
        return PadScore(name, points)
    if points in pad.alike_points(scoring, open_, trick):
        # Either no other dice give these points, or the player gave --extra.
        return PadScore(name, points, all_alike=True, claims_alike=request.has("--extra"))
    possible = pad.possible_points(scoring, open_, trick)
    if points in possible:
        raise IllegalMove(f"no dice that earn an extra bonus score {points} in {title} now")
    if not points:
        raise IllegalMove(f"every roll scores in {title}, so it cannot be crossed")
    hint = nearest_points(points, possible) if possible else ""
    if scoring.rules.dice > 3 and len(str(points)) == scoring.rules.dice:
        hint = f"if those are the dice, give --dice {points}"
    raise IllegalMove(f"no roll scores {points} in {title}", hint)


def _pass_without_dice(position: ScorecardPosition) -> PadPass:
    if is_cross_chosen(position.scoring.rules):
        raise IllegalMove("in this game you choose the trick to cross", "as in: yak score TRICK x")
    if not pad.can_pass(position.scoring, position.card.state.open):
        raise IllegalMove(
            "every roll achieves one of the open tricks, so no cross is drawn",
            "If your table crossed one all the same, name it: yak score TRICK x",
        )
    return PadPass()


def _parse_pass(position: ScorecardPosition, request: MoveRequest) -> Move:
    if request.dice is None:
        _require_dice(position, "pass")
    thrown = _final_position(position, request)
    if not thrown.scores():
        return PASS if position.dice else PadPass(thrown.dice, thrown.die.labels)
    if is_cross_chosen(position.scoring.rules):
        why = "in this game you choose the trick to cross, with yak score"
    else:
        why = "you cannot pass while the dice can score"
    raise IllegalMove(why, _legal_moves_hint(thrown))


def _require_throw_left(position: ScorecardPosition) -> None:
    if not position.rolls_left:
        throws = counted(position.thrown, "throw")
        raise IllegalMove(f"no throws are left: a turn has {throws}", _legal_moves_hint(position))


def _missing_faces_error(die: Die, verb: str, faces: Dice, dice: Dice) -> IllegalMove:
    among = "held dice" if verb == "release" else "dice"
    return IllegalMove(f"cannot {verb} {die.spell(faces)}: the {among} are {die.spell(dice)}")


def _read_held_faces(position: ScorecardPosition, typed: str, all_faces: Dice) -> Dice:
    """Read faces, or the word "none" or "all"."""
    faces = {"none": (), "all": all_faces}.get(typed.strip().lower())
    if faces is None:
        faces = position.die.read(typed)
    return tuple(sorted(faces))


def _parse_roll(position: ScorecardPosition, hold: str | None) -> Roll:
    _require_throw_left(position)
    keep = position.held_faces
    if hold is not None:
        keep = _read_held_faces(position, hold, position.dice)
    if keep:
        _require_dice(position, "hold")
        if find_held_first(keep, position.dice, position.held) is None:
            raise _missing_faces_error(position.die, "hold", keep, position.dice)
    return Roll(keep, position.die.labels) if position.dice else ROLL


def _read_real_dice(position: ScorecardPosition, roll: Roll, typed: str) -> Dice:
    """Read real dice: either only the thrown ones, or all of them."""
    count, keep = position.scoring.rules.dice, roll.hold or ()
    dice, held = position.die.read(typed), position.die.spell(keep)
    held_at = position.held_by(roll)
    if len(dice) == count - len(keep):
        return position.with_thrown(held_at, dice)
    if len(dice) != count:
        or_all = f" (or all {number_word(count)}, with the held {held})" if keep else ""
        raise BadInput(wrong_count(len(dice), count - len(keep)) + or_all)
    kept = find_held_first(keep, dice, held_at)
    if kept is None:
        raise IllegalMove(f"{position.die.spell(dice)} does not include the held {held}")
    return position.with_thrown(held_at, [dice[index] for index in other_indexes(kept, count)])


def _parse_hold_or_release(position: ScorecardPosition, request: MoveRequest) -> Mark:
    kind = Hold if request.verb == "hold" else Release
    verb, dice, held = request.verb, position.dice, position.held
    if not request.words and (verb == "hold" or request.has("--at")):
        raise BadInput(f"say which dice to {verb}, as in: yak {verb} 6 6")
    _require_dice(position, verb)
    _require_throw_left(position)
    if not request.words:
        return kind((), by_position=False, held=())
    if request.has("--at"):
        chosen = _read_positions(" ".join(request.words), len(dice))
        numbers = tuple(index + 1 for index in chosen)
        if verb == "release" and (free := [index + 1 for index in chosen if index not in held]):
            raise IllegalMove(f"the die at position {free[0]} is not held")
    else:
        all_faces = dice if verb == "hold" else position.held_faces
        faces = _read_held_faces(position, " ".join(request.words), all_faces)
        if not faces:
            raise BadInput(f"no dice were given to {verb}", "To release all held dice: yak release")
        chosen, numbers = _find_faces(position, verb, faces), faces
    now_held = {*held, *chosen} if verb == "hold" else set(held) - set(chosen)
    return kind(numbers, request.has("--at"), tuple(sorted(now_held)), position.die.labels)


def _read_positions(typed: str, count: int) -> Indexes:
    if (ends := re.fullmatch(r"([1-9])-([1-9])", typed)) and int(ends[2]) > int(ends[1]) + 1:
        raise BadInput(f"{typed} could be two dice or a range", "give each position, with spaces")
    numbers = set(read_numbers(typed, count))
    if wrong := numbers - {str(number) for number in range(1, count + 1)}:
        raise BadInput(f"there is no position {min(wrong)[:20]}: positions run from 1 to {count}")
    return tuple(sorted(int(number) - 1 for number in numbers))


def _find_faces(position: ScorecardPosition, verb: str, faces: Dice) -> Indexes:
    """Return the indexes of the dice to hold or to release."""
    dice, held = position.dice, position.held
    if verb == "release":
        if not held:
            raise IllegalMove("no dice are held")
        if found := find_indexes(faces, dice, held[::-1]):
            return found
        raise _missing_faces_error(position.die, verb, faces, position.held_faces)
    # Faces mean unheld dice if there are enough of those, and otherwise include the held ones.
    unheld = find_indexes(faces, dice, other_indexes(held, len(dice)))
    if found := unheld or find_held_first(faces, dice, held):
        return found
    error = _missing_faces_error(position.die, verb, faces, dice)
    could_be_positions = sum(place in faces for place in range(1, len(dice) + 1)) == len(faces)
    if could_be_positions and not position.die.labels:
        raise IllegalMove(error.message, f"To hold by position: yak hold --at {joined(faces)}")
    raise error
