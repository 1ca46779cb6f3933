"""A ZAZZ ruleset is the family's face to the rest of yak. Each job has a file beside it."""

from msgspec.structs import replace

from yakcli.core.dice import Dice
from yakcli.core.errors import BadInput
from yakcli.core.move_request import MoveRequest, typed_points
from yakcli.core.moves import Chance, Move
from yakcli.core.protocol import Family, RollScore, Rows, UnusedFlag
from yakcli.games.zazz import json_shapes
from yakcli.games.zazz.deck import kinds_in_play
from yakcli.games.zazz.idle_rules import idle_rules
from yakcli.games.zazz.narration import narrate
from yakcli.games.zazz.parse_move import card_mark, parse_move
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.rules import ZazzRules, checked
from yakcli.games.zazz.throw import Throws


class ZazzRuleset:
    score_columns = ("points", "blast_off")
    most_bonuses = 0
    parse_move = staticmethod(parse_move)
    narrate = staticmethod(narrate)
    players_json = staticmethod(json_shapes.players_json)
    turn_json = staticmethod(json_shapes.turn_json)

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
        from yakcli.games.zazz.wording import explain

        return explain(self.rules, self.kinds)


FAMILY: Family[ZazzRules, ZazzPosition] = Family(
    rules_type=ZazzRules,
    build=ZazzRuleset,
    plain_game="zazz",
    idle_rules=idle_rules,
    player_json=json_shapes.ZazzPlayer,
    turn_json=json_shapes.ZazzTurn,
)
