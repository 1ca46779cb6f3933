"""Trick names, rule explanations and move narration for scorecard games."""

from yakcli.core.dice import BLANK, Dice, Die
from yakcli.core.errors import BadInput
from yakcli.core.family import PaperCard, PaperLine, Rows
from yakcli.core.moves import Chance, Move, Roll
from yakcli.core.text import (
    counted,
    joined,
    listed,
    nearest,
    normalize_name,
    number_word,
    quoted,
    spelling_keys,
    spellings,
)
from yakcli.games import patterns
from yakcli.games.scorecard.position import Mark, PadScore, Score, ScorecardPosition
from yakcli.games.scorecard.rules import ScorecardRules, Trick, all_alike_trick, rules_of_round


def shorthand(trick: Trick, die: Die) -> str | None:
    """Return the short form of a trick that needs several of one face, as in 3x6."""
    return f"{trick.count}x{die.label(trick.face)}" if trick.face and trick.count > 1 else None


def _short_forms(name: str, trick: Trick, die: Die) -> list[str]:
    """List the short ways to type a trick, such as 3x6, 6s, 3k, 3oak ("of a kind") and fh."""
    aliases = [short] if (short := shorthand(trick, die)) else []
    if trick.face:
        aliases += [die.label(trick.face), f"{die.label(trick.face)}s"]
    if trick.face == 1 and not die.labels:
        aliases.append("aces")
    if trick.groups and len(trick.groups) == 1:
        aliases += [f"{trick.groups[0]}{tail}" for tail in ("k", "oak", "kind", "ofakind")]
    if len(words := name.replace("_", "-").split("-")) > 1:
        aliases.append("".join(word[:1] for word in words))
    return [alias for alias in map(normalize_name, aliases) if alias]


def find_trick(rules: ScorecardRules, typed: str) -> str:
    """Return a trick's name, from its name, title or alias in any spelling, or a short form."""
    if typed in rules.tricks:
        return typed
    key = normalize_name(typed.replace("×", "x"))
    keys, tricks = spelling_keys(typed), rules.tricks.items()
    found = (
        [name for name in rules.order if normalize_name(name) == key]
        or [
            name
            for name, trick in tricks
            if any(keys & spelling_keys(other) for other in trick.other_names)
        ]
        or [name for name, trick in tricks if key in _short_forms(name, trick, rules.die)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise BadInput(f"{quoted(typed)} could be {listed(found, 'or')}", "give the whole name")
    others = {spellings(other)[-1]: other for _, trick in tricks for other in trick.other_names}
    guess = nearest(spellings(typed)[-1], [*rules.order, *others])
    titles = listed(map(rules.title, rules.order), "or")
    hint = f"did you mean {others.get(guess, guess)}?" if guess else f"choose from {titles}"
    raise BadInput(f"there is no trick {quoted(typed)}", hint)


def why_missed(rules: ScorecardRules, name: str, dice: Dice) -> str:
    needs = patterns.describe(rules.tricks[name], rules.die.label)
    return f"{rules.title(name)} needs {needs}; you have {rules.die.spell(sorted(dice))}"


def _describe_points(trick: Trick) -> str:
    if isinstance(trick.points, tuple):
        words = f"{joined(trick.points, ', ')} by round"
    else:
        words = str(trick.points)
        words = {"sum": "all the dice", "matching": "those dice"}.get(words, words)
    if trick.times > 1:
        words += f" x {trick.times}"
    if trick.plus:
        words += f" + {trick.plus}"
    if trick.first_throw:
        words += f", + {trick.first_throw} on the first throw"
    return words


def explain(rules: ScorecardRules) -> list[str | Rows]:
    table: Rows = [("trick", "column", "needs at least", "points")]
    for name, trick in rules.tricks.items():
        needs = patterns.describe(trick, rules.die.label)
        table.append((rules.title(name), trick.column, needs, _describe_points(trick)))
    return [*_explain_turn(rules), table, *_explain_wording(rules), *_explain_scoring(rules)]


def _explain_turn(rules: ScorecardRules) -> list[str]:
    throws = f"up to {counted(rules.throws, 'throw')}" if rules.throws > 1 else "one throw"
    turn = f"A turn is {throws} of {counted(rules.dice, 'die')} of {rules.sides} sides."
    if rules.throws > 1:
        turn += " Between throws, hold any dice; they stay held until released."
    turn += " End the turn by scoring a trick. Each trick is used once."
    return [turn, *explain_die(rules.die)]


def _explain_scoring(rules: ScorecardRules) -> list[str]:
    cross = {
        "random": "Only a trick that the dice achieve can be scored. If they achieve no open "
        "trick, pass: an open trick, picked at random, is crossed for 0.",
        "choose": "Any open trick may be scored; one that the dice miss is crossed for 0.",
    }[rules.cross]
    if rules.fill == "in-order":
        action = "pass, and " if rules.cross == "random" else ""
        cross = (
            "The card is filled in order: each turn must use the first open trick. "
            f"If the dice miss it, {action}it is crossed for 0."
        )
    end = "The game ends when every card is full."
    if rules.rounds > 1:
        end = f"The game is {rules.rounds} rounds, each with a fresh card, and the totals add up."
    end += " The highest total wins, and equal totals share the win."
    return [cross, *_explain_bonuses(rules), end]


def _explain_wording(rules: ScorecardRules) -> list[str]:
    """Say what else can be typed for the tricks, beside the names in the table."""
    entries = []
    for name, trick in rules.tricks.items():
        is_name_hidden = normalize_name(rules.title(name)) != normalize_name(name)
        if others := [name, *trick.aliases] if is_name_hidden else trick.aliases:
            entries.append(f"{listed(others, 'or')} for {rules.title(name)}")
    return [f"You can also type {joined(entries, '; ')}."] if entries else []


def explain_die(die: Die) -> list[str]:
    sentences = []
    if not die.is_numbered:
        sentences.append(f"Each die has the faces {die.spell(die.faces)}.")
    if BLANK in die.faces:
        sentences.append("A 0 is a blank, which adds nothing and matches nothing.")
    if die.labels:
        faces = [face for face in die.distinct if face != BLANK]
        sentences.append(f"The faces {die.spell(faces)} count as {joined(faces)}.")
    if die.suits:
        suits = (f"{suit.name} ({die.spell(sorted(suit.faces))})" for suit in die.suits)
        sentences.append(f"The suits are {listed(suits)}.")
    return [" ".join(sentences)] if sentences else []


def _explain_bonuses(rules: ScorecardRules) -> list[str]:
    lines = []
    if rules.bonus and rules.bonus.tiers:
        (needs, points), *higher = rules.bonus.tiers
        how = f"A left column of {needs} or more"
        if rules.bonus.needs == "all":
            how = "Scoring every left trick, with none crossed,"
        words = f"{how} pays a bonus of {points}"
        if higher:
            words += ", which rises to " + listed(f"{more} at {total}" for total, more in higher)
        lines.append(f"{words}.")
    alike, box = f"{number_word(rules.dice).capitalize()} alike", all_alike_trick(rules)
    box = box and rules.title(box)
    if rules.extra_bonus:
        lines.append(f"{alike}, once {box} holds points, pay {rules.extra_bonus} extra each time.")
    if rules.joker != "none":
        where = {
            "free": "may go in any open trick",
            "forced": "must go in the left trick of their face if it is open, else in a right "
            "trick if one is open, else in any left trick",
        }[rules.joker]
        where = "go in the next trick" if rules.fill == "in-order" else where
        lines.append(
            f"{alike}, once {box} is filled, {where}. If the left trick of their face is filled "
            "too, they are a joker that achieves any groups or run."
        )
    return lines


def paper_card(rules: ScorecardRules, round_: int) -> PaperCard:
    sections: dict[str, list[PaperLine]] = {}
    for name, trick in rules_of_round(rules, round_).tricks.items():
        needs = patterns.describe(trick, rules.die.label)
        if trick.face and not trick.exactly:
            needs = f"at least {needs}"
        line = PaperLine(trick.title or name.replace("-", " "), needs, _describe_points(trick))
        sections.setdefault(f"{trick.column} column", []).append(line)
    bonus = _bonus_line(rules)
    if len(sections) > 1 or bonus or rules.extra_bonus:
        for heading, lines in sections.items():
            lines.append(PaperLine(f"{heading} total"))
    if bonus:
        sections["left column"].append(bonus)
    totals = [PaperLine("total")]
    if rules.extra_bonus:
        needs = f"{number_word(rules.dice)} alike again"
        totals.insert(0, PaperLine("extra bonus", needs, f"{rules.extra_bonus} each time"))
    if round_ > 1:
        totals += [PaperLine("earlier rounds"), PaperLine("total of all rounds so far")]
    sections[""] = totals
    return PaperCard([*_explain_turn(rules), *_explain_scoring(rules)], sections)


def _bonus_line(rules: ScorecardRules) -> PaperLine | None:
    if not (rules.bonus and rules.bonus.tiers):
        return None
    totals, points = zip(*rules.bonus.tiers, strict=True)
    needs = f"a left column of at least {listed(map(str, totals), 'or')}"
    if rules.bonus.needs == "all":
        needs = "every left trick, with none crossed"
    return PaperLine("bonus", needs, listed(map(str, points), "or"))


def narrate(position: ScorecardPosition, move: Move, chance: Chance) -> str:
    spell, title = position.die.spell, position.scoring.rules.title
    if isinstance(move, Roll):
        dice = spell(chance.dice or ())
        return f"held {spell(move.hold)} and got {dice}" if move.hold else f"threw {dice}"
    if isinstance(move, Mark):
        return f"is holding {spell(position.after(move, chance).held_faces) or 'no dice'}"
    if not isinstance(move, Score):
        return f"passed, and the cross fell on {title(chance.cross or '')}"
    before, after = position.card, position.card_after(move, chance)
    words = f"scored {move.points} in" if move.points else "crossed"
    words += f" {title(move.trick)}"
    if isinstance(move, PadScore) and move.dice:
        words += f" with {spell(move.dice)}"
    if after.bonus > before.bonus:
        verb = "raised the bonus to" if before.bonus else "won the bonus of"
        words += f", and {verb} {after.bonus}"
    if after.extra_bonus > before.extra_bonus:
        words += f", and an extra bonus of {after.extra_bonus - before.extra_bonus}"
    return words


def why_no_first_throw_bonus(rules: ScorecardRules, trick: str | None) -> str | None:
    """Say why `trick`, or with None the whole card, has no first-throw bonus, or return None."""
    paying = [name for name in rules.order if rules.tricks[name].first_throw]
    if not paying:
        return f"no trick of {rules.name} pays for a first throw. A rules file can set first_throw"
    if trick and trick not in paying:
        return f"a first throw pays only in {listed(paying)}, not in {trick}"
    if rules.throws == 1:
        return f"a turn of {rules.name} has only one throw, so its points are always added"
    return None
