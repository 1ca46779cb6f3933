"""A scorecard ruleset is the family's face to the rest of yak. Each job has a file beside it."""

from yakcli.core.dice import Dice, WrongDice, read_faces, wrong_count
from yakcli.core.moves import Chance, Move
from yakcli.core.protocol import Family, RollScore, Rows
from yakcli.games.scorecard import amending, flags, json_shapes, wording
from yakcli.games.scorecard.card import blank_card
from yakcli.games.scorecard.check_rules import checked
from yakcli.games.scorecard.idle_rules import idle_rules
from yakcli.games.scorecard.moves import Score
from yakcli.games.scorecard.narration import narrate
from yakcli.games.scorecard.parse_move import parse_move
from yakcli.games.scorecard.position import ScorecardPosition
from yakcli.games.scorecard.rules import MOST_DICE, ScorecardRules
from yakcli.games.scorecard.scoring import Scoring


class ScorecardRuleset:
    parse_move = staticmethod(parse_move)
    entry_of = staticmethod(amending.entry_of)
    amendment = staticmethod(amending.amendment)
    unused_flags = staticmethod(flags.unused_flags)
    narrate = staticmethod(narrate)
    players_json = staticmethod(json_shapes.players_json)
    turn_json = staticmethod(json_shapes.turn_json)

    def __init__(self, rules: ScorecardRules) -> None:
        self.rules = rules = checked(rules)
        self.scoring = Scoring(rules)
        has_choice_of_box = len(rules.order) > 1 and not self.scoring.is_in_order
        self.has_decisions = rules.throws > 1 or has_choice_of_box
        self.most_bonuses = rules.rounds if self.scoring.fresh.need else 0
        self.dice_names = [f"die{position + 1}" for position in range(rules.dice)]
        self.score_columns = rules.order

    def scoring_in(self, round_: int) -> Scoring:
        return self.scoring.of_round(round_)

    @property
    def scorings(self) -> list[Scoring]:
        """Return the scoring of each round of the game."""
        return [self.scoring_in(round_) for round_ in range(1, self.rules.rounds + 1)]

    def start(self, players: int) -> ScorecardPosition:
        return ScorecardPosition(self.scoring, (blank_card(self.scoring),) * players)

    def wins_bonus(self, position: ScorecardPosition, move: Move, chance: Chance) -> bool:
        return (
            isinstance(move, Score)
            and position.card_after(move, chance).bonus > position.card.bonus
        )

    def why_no_first_throw(self, trick: str | None) -> str | None:
        return flags.why_no_first_throw(self.rules, trick)

    def require_an_end(self) -> None:
        """Accept any rules, since every turn fills a box and so a card always ends."""

    def read_roll(self, typed: str) -> Dice:
        dice = read_faces(typed, self.rules.sides)
        if len(dice) != self.rules.dice:
            # Any more are likelier two rolls than a game.
            more = len(dice) == self.rules.dice + 1 <= MOST_DICE
            advice = f"to play with more, add --set dice={len(dice)}" if more else ""
            raise WrongDice(wrong_count(len(dice), self.rules.dice), advice)
        return dice

    def score_roll(self, dice: Dice, round_: int = 1, on_first_throw: bool = False) -> RollScore:
        is_first = on_first_throw or self.rules.throws == 1
        points = self.scoring_in(round_).points(tuple(sorted(dice)), False, is_first)
        achieved = [pair for pair in zip(self.rules.order, points, strict=True) if pair[1]]
        achieved.sort(key=lambda pair: -pair[1])
        json = {"dice": dice, "scores": dict(achieved)}
        return RollScore(json, max(points), achieved, [each or None for each in points])

    def find_trick(self, typed: str) -> str:
        return wording.find_trick(self.rules, typed)

    find_entry = find_trick

    def why_missed(self, trick: str, dice: Dice) -> str:
        return wording.why_missed(self.rules, trick, dice)

    def explain(self) -> list[str | Rows]:
        return wording.explain(self.rules)


FAMILY: Family[ScorecardRules, ScorecardPosition] = Family(
    rules_type=ScorecardRules,
    build=ScorecardRuleset,
    plain_game="yakzee",
    idle_rules=idle_rules,
    player_json=json_shapes.ScorecardPlayer,
    turn_json=json_shapes.ScorecardTurn,
)
