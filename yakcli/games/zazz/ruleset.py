"""The ZAZZ implementation of `Ruleset`."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from yakcli.core.dice import Dice
from yakcli.core.errors import BadInput
from yakcli.core.family import Family, RollScore, Rows, Seat, UnusedFlag
from yakcli.core.moves import Chance, Move, MoveRequest, typed_points
from yakcli.core.text import counted
from yakcli.games.zazz.cards import Pile, kinds_in_play
from yakcli.games.zazz.parsing import card_mark, parse_move
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.rules import BlastOff, ZazzRules, checked
from yakcli.games.zazz.scoring import Throws
from yakcli.games.zazz.text import narrate

# These types are a ZAZZ game's players and turn, as saved games and bots get them.


class ZazzPlayer(Struct, omit_defaults=True):
    """`hand_size` and `hand` belong to combat, where a bot is sent only its own hand."""

    name: str
    total: int
    hand_size: int | None = None
    hand: Pile | None = None
    bot: str | None = None


class ZazzTurn(Struct):
    """`player` must move, on the throw of `thrower`. `deck` and `discards` count cards."""

    player: str
    thrower: str
    number: int
    dice: Dice
    card: str | None
    deck: int
    discards: int


def players_json(position: ZazzPosition, seats: Sequence[Seat], secrets: bool) -> list[ZazzPlayer]:
    return [
        ZazzPlayer(
            name=seat.name,
            total=total,
            hand_size=len(hand) if position.combat else None,
            hand=hand if position.combat and (secrets or index == position.seat) else None,
            bot=seat.bot,
        )
        for index, (seat, total, hand) in enumerate(
            zip(seats, position.totals, position.hands, strict=True)
        )
    ]


def turn_json(position: ZazzPosition, seats: Sequence[Seat]) -> ZazzTurn | None:
    if position.over:
        return None
    names = seats[position.mover].name, seats[position.thrower].name
    piles = len(position.deck), len(position.discards)
    return ZazzTurn(*names, position.number, position.dice, position.card, *piles)


# An idle rule is a key of a ZAZZ game's rules that can never come into play.


def idle_rules(rules: ZazzRules, plain: ZazzRules) -> Iterator[tuple[str, str]]:
    """Yield each idle key, and why. `plain` has idle keys of its own, which variants inherit."""
    for size, points in rules.sets.bonus.items():
        if points and int(size) > rules.sets.largest:
            yield f"sets.bonus.{size}", f"a set counts as at most {rules.sets.largest} dice"
        elif points and int(size) > len(rules.dice) and points != plain.sets.bonus.get(size):
            yield f"sets.bonus.{size}", f"a throw has only {counted(len(rules.dice), 'die')}"
    high, blast_off = rules.high, rules.blast_off
    if high and high.scores_from > (sides := rules.dice[high.die].sides):
        yield "high.scores_from", f"the {high.die} has only {sides} sides"
    elif high and blast_off and len(rules.dice) == 1 and blast_off.up_to >= sides:
        yield "high.scores_from", "every throw is a blast off"
    if blast_off and not _can_blast_off(rules):
        yield "blast_off", "every throw has a match, or a high die over up_to"
    unset = (plain.blast_off and plain.blast_off.up_to, BlastOff(points=0).up_to)
    if blast_off and not high and blast_off.up_to not in unset:
        yield "blast_off.up_to", "there is no high die"
    if rules.cards.mode == "none" and rules.cards.deck and rules.cards != plain.cards:
        yield "cards", 'cards.mode is "none"'
    if rules.cards.mode == "combat":
        for card, copies in rules.cards.deck.items():
            if copies and card.startswith("may-") and copies != plain.cards.deck.get(card):
                yield f"cards.deck.{card}", "combat leaves out the MAY cards"


def _can_blast_off(rules: ZazzRules) -> bool:
    """Tell whether all faces can differ. The dice with the fewest numbers pick theirs first."""
    highest = {name: die.sides for name, die in rules.dice.items()}
    if rules.high and rules.blast_off:
        highest[rules.high.die] = min(highest[rules.high.die], rules.blast_off.up_to)
    taken = 0
    for name in sorted(highest, key=highest.__getitem__):
        taken += rules.dice[name].shows
        if taken > highest[name]:
            return False
    return True


# A ZAZZ ruleset is the family's face to the rest of yak. Each job has a file beside it.


class ZazzRuleset:
    score_columns = ("points", "blast_off")
    most_bonuses = 0
    parse_move = staticmethod(parse_move)
    narrate = staticmethod(narrate)
    players_json = staticmethod(players_json)
    turn_json = staticmethod(turn_json)

    def __init__(self, rules: ZazzRules) -> None:
        self.rules = rules = checked(rules)
        self.throws = Throws(rules)
        self.kinds = kinds_in_play(rules)
        self.has_decisions = any(
            rules.cards.mode == "combat" or kind.may or len(kind.plays) > 1
            for kind in self.kinds.values()
        )
        self.dice_names = rules.order

    def start(self, players: int) -> ZazzPosition:
        deck = tuple(name for name, kind in self.kinds.items() for _ in range(kind.copies))
        return ZazzPosition(self.throws, self.kinds, (0,) * players, ((),) * players, deck)

    def wins_bonus(self, position: ZazzPosition, move: Move, chance: Chance) -> bool:
        return False

    def unused_flags(
        self, position: ZazzPosition, move: Move, chance: Chance, request: MoveRequest
    ) -> list[UnusedFlag]:
        flags = {"--extra": request.extra, "--first-throw": request.first_throw}
        return [
            UnusedFlag(f"{flag} had no effect: {self.rules.name} has no such bonus. Leave it out")
            for flag, is_given in flags.items()
            if is_given
        ]

    def why_no_first_throw(self, trick: str | None) -> str | None:
        return f"a turn of {self.rules.name} has only one throw"

    def entry_of(self, position: ZazzPosition, move: Move, chance: Chance) -> str | None:
        return None if position.after(move, chance).dice else str(position.number)

    def find_entry(self, typed: str) -> str:
        if not (turn := typed_points(typed)):
            raise BadInput(f"{self.rules.name} has no tricks", "give the number of the turn")
        return str(turn)

    def amendment(
        self, position: ZazzPosition, move: Move, chance: Chance, request: MoveRequest
    ) -> MoveRequest:
        if request.dice is not None and len(request.words) < 2:  # Any card is played by then.
            points = self.throws.points(self.read_roll(request.dice))
            return MoveRequest("score", (str(points),))
        return replace(request, words=request.words[1:])

    def read_roll(self, typed: str) -> Dice:
        if self.kinds and (mark := card_mark(typed)):
            typed = typed[: mark.start()]  # The card die scores nothing.
        return self.throws.with_faces((), self.throws.read(typed, self.rules.order))

    def score_roll(self, dice: Dice, round_: int = 1, on_first_throw: bool = False) -> RollScore:
        parts = self.throws.parts(dice)
        points = sum(part.points for part in parts)
        blast_off = any(part.kind == "blast_off" for part in parts)
        json = {"dice": dice, "points": points, "blast_off": blast_off, "parts": parts}
        terms = [(part.label, part.points) for part in parts]
        return RollScore(json, points, terms, [points, int(blast_off)], adds_up=True)

    def require_an_end(self) -> None:
        if not self.throws.can_score:
            raise BadInput(
                "dice: no throw scores, so the game cannot reach its target",
                "add a die, or change high.scores_from or blast_off",
            )

    def find_trick(self, typed: str) -> str:
        raise BadInput(f"{self.rules.name} has no tricks", "--points gives a throw's score")

    def why_missed(self, trick: str, dice: Dice) -> str:
        return f"{self.rules.name} has no tricks"

    def explain(self) -> list[str | Rows]:
        from yakcli.games.zazz.text import explain

        return explain(self.rules, self.kinds)


FAMILY: Family[ZazzRules, ZazzPosition] = Family(
    rules_type=ZazzRules,
    build=ZazzRuleset,
    plain_game="zazz",
    idle_rules=idle_rules,
    player_json=ZazzPlayer,
    turn_json=ZazzTurn,
)
