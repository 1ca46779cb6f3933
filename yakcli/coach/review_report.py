"""The report of `yak review`, and descriptions of losses."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import astuple, replace

from yakcli.coach.losses import BotLosses, CostlyMove
from yakcli.coach.review import (
    ChanceReview,
    Decision,
    PlayerChances,
    PlayerReview,
    Review,
    losing_move_of,
)
from yakcli.core.dice import Dice
from yakcli.core.family import Rows
from yakcli.core.text import counted, joined, listed, percent, points_lost, printable
from yakcli.engine.game import Game
from yakcli.report.output import Block, ChanceChart, Report, Unwrapped
from yakcli.report.plots import COLOUR_COUNT, open_charts
from yakcli.solver.ranking import KINDS

MIN_GAMES_FOR_LOSS = 20  # Losses are skewed, so the interval of fewer games is too narrow.

_MAX_TRICKS_NAMED = 3
_MIN_LOSS_NAMED = 0.05  # In points a game.
# A count that each player's review has, what it counts, and what to say of it.
_NOTES = (
    ("ungraded_turns", "turn", "Not graded, since no dice were typed"),
    ("partly_graded_turns", "turn", "Graded only on the box, since only the final dice were typed"),
    ("typed_throws", "throw", "* Typed, and not thrown from the seed"),
)

_Players = Sequence[PlayerReview | PlayerChances]
_Player = TypeVar("_Player", PlayerReview, PlayerChances)
_Spell = Callable[[Dice], str]  # `Ruleset.spell` of the game.


def review_report(game: Game, review: Review, lessons: Sequence[str], limit: int | None) -> Report:
    spell = game.ruleset.spell
    text = [*review_text(for_people(game, review.players), limit, spell), *lessons]
    return Report(review, _csv(review.players, spell), text)


def for_people(game: Game, players: Sequence[_Player]) -> list[_Player]:
    """Leave out the bots, unless only bots played, and put the moves into words."""
    steps = dict(game.plays())

    def in_words(decision: Decision) -> Decision:
        step = steps[decision.number]
        position = step.before.position
        if from_pad := position.final_decision(step.move):
            position = from_pad[0]
        words = {move.text: position.words_for(move) for move in position.legal_moves()}
        return replace(decision, move=words[decision.move], best=words[decision.best])

    return [
        replace(player, decisions=tuple(map(in_words, player.decisions)))
        for player, seat in zip(players, game.setup.seats, strict=True)
        if not (seat.bot and game.has_people)
    ]


def review_text(players: Sequence[PlayerReview], limit: int | None, spell: _Spell) -> list[Block]:
    """Show all decisions or the `limit` costliest. The sums come last, to stay on the screen."""
    columns = {
        "player": [player.name for player in players],
        "total": [str(player.total) for player in players],
        "expected": [f"{player.expected:.2f}" for player in players],
        "luck": [f"{player.luck:+z.2f}" for player in players],
        "loss": [points_lost(player.loss) for player in players],
    }
    if any(player.ungraded_turns or player.partly_graded_turns for player in players):
        columns["unexplained"] = [f"{player.unexplained:+z.2f}" for player in players]
    if any(player.to_come for player in players):
        columns["to come"] = [f"{player.to_come:z.2f}" for player in players]
    sums: Rows = [tuple(columns), *zip(*columns.values(), strict=True)]
    return [*_decisions(players, points_lost, limit, spell), sums, *_notes(players)]


def chance_review_report(game: Game, review: ChanceReview, limit: int | None) -> Report:
    players, spell = for_people(game, review.players), game.ruleset.spell
    sums: Rows = [("player", "total", "at the start", "luck", "loss", "now")]
    for player in players:
        start, loss, now = map(percent, (player.expected, player.loss, player.chance))
        sums.append((player.name, str(player.total), start, f"{player.luck:+z.2%}", loss, now))
    chart = ChanceChart(game.names, [moment.chances for moment in review.history])
    exactness = "exact" if review.exact else "estimates, except in an exact endgame"
    text = [*_decisions(players, percent, limit, spell), chart, sums]
    text += [f"The figures are {review.measure}. They are {exactness}.", *_notes(players)]
    if review.losing_move and (losing := losing_move_of(players)):
        decision = losing.decision
        text.append(
            f"The move that did most to lose the game: with {spell(decision.dice)}, "
            f"{losing.player} chose to {decision.move}, in move {decision.number} of the log. "
            f"To {decision.best} was better by {percent(decision.loss)}."
        )
    return Report(review, _csv(review.players, spell), text)


def _csv(players: _Players, spell: _Spell) -> list[Sequence[object]]:
    rows = [
        (
            player.name,
            *astuple(replace(decision, dice=spell(decision.dice), typed=int(decision.typed))),
        )
        for player in players
        for decision in player.decisions
    ]
    return [("player", *Decision.__struct_fields__), *rows]


def _decisions(
    players: _Players, format_loss: Callable[[float], str], limit: int | None, spell: _Spell
) -> list[Block]:
    """List each player's decisions or, with a limit, the costliest of all in one table."""
    has_rounds = any(decision.round > 1 for player in players for decision in player.decisions)
    heading = "turn", "dice", "played", "best", "loss", "grade"

    def row(decision: Decision) -> tuple[str, ...]:
        turn = f"{decision.round}.{decision.turn}" if has_rounds else str(decision.turn)
        dice = ("*" if decision.typed else "") + spell(decision.dice)
        best, loss = (decision.best, format_loss(decision.loss)) if decision.loss else ("", "")
        return turn, dice, decision.move, best, loss, decision.grade

    if limit is None:
        blocks: list[Block] = []
        for player in players:
            if player.decisions:
                title = f"{player.name}: {counted(len(player.decisions), 'decision')}"
                blocks += [Unwrapped(f"{title}, the costliest first", "bold")]
                blocks += [[heading, *map(row, player.decisions)]]
        return blocks
    made = [(player.name, decision) for player in players for decision in player.decisions]
    costly = sorted((pair for pair in made if pair[1].loss), key=lambda pair: -pair[1].loss)[:limit]
    if not costly:
        return ["Every graded decision was the best one."] if made else []
    title = f"The costliest of {len(made)} decisions (yak review --all lists them all)"
    rows = [(name, *row(decision)[:-1]) for name, decision in costly]
    return [Unwrapped(title, "bold"), [("player", *heading[:-1]), *rows]]


def _notes(players: _Players) -> list[str]:
    """Say how many turns could not be graded and how many throws were typed, if any."""
    lines = []
    for field, noun, words in _NOTES:
        counts = ((player.name, getattr(player, field)) for player in players)
        if named := [f"{counted(count, noun)} of {name}" for name, count in counts if count]:
            lines.append(f"{words}: {listed(named)}.")
    return lines


def loss_words(name: str, by_kind: dict[str, float], by_given_up: dict[str, float]) -> str:
    """Describe mean losses per game, from dicts sorted by loss. Return "" if all are tiny."""
    kinds = [
        f"{loss:.1f} by {KINDS[kind]}" for kind, loss in by_kind.items() if loss >= _MIN_LOSS_NAMED
    ]
    if not kinds:
        return ""
    tricks = [
        f"{trick} ({loss:.1f})" for trick, loss in by_given_up.items() if loss >= _MIN_LOSS_NAMED
    ]
    words = f"In a game, {name} loses {listed(kinds)}."
    if tricks:
        words += f" The costliest mistakes give up {listed(tricks[:_MAX_TRICKS_NAMED])}."
    return words


def loss_margin(bot: BotLosses) -> float | None:
    """Return half the 95% interval of a bot's loss, or None if too few games were graded."""
    if bot.loss_error is None or bot.graded < MIN_GAMES_FOR_LOSS:
        return None
    return bot.loss_error * (1 + 1.25 / (bot.graded - 1))  # From the normal's to Student's t.


def loss_interval(bot: BotLosses) -> str:
    return "-" if (margin := loss_margin(bot)) is None else f"+/-{margin:.1f}"


def with_cross(text: str, move: CostlyMove) -> str:
    """Return the text of the move played or of the best, and say if it is a cross."""
    return f"{text} (a cross for 0)" if text in move.crosses else text


def move_words(move: CostlyMove) -> str:
    dice = joined(move.labels or move.dice)
    played, best = with_cross(move.move, move), with_cross(move.best, move)
    return f"{dice}: {played} lost {points_lost(move.loss, 1)}; best is {best}"


def move_lines(bot: BotLosses) -> list[str]:
    return [f"  {move_words(move)}\n    {printable(move.command)}" for move in bot.costliest]


def loss_blocks(bot: BotLosses) -> list[Block]:
    """Say where a bot's losses come from, and give a command for each of its costliest moves."""
    if not (words := loss_words(bot.name, bot.loss_by_kind, bot.loss_by_given_up)):
        return []
    return [f"{words} Its costliest moves:", Unwrapped("\n".join(move_lines(bot)))]


def plot_chances(path: str, review: ChanceReview) -> None:
    names = [player.name for player in review.players]
    with open_charts(path, [review.measure.capitalize()]) as [axes]:
        moves, lines = [moment.number for moment in review.history], []
        for seat in range(len(names)):
            percents = [100 * moment.chances[seat] for moment in review.history]
            lines += axes.plot(moves, percents, "-" if seat < COLOUR_COUNT else "--", marker=".")
        axes.set(xlabel="moves made", ylabel="chance (%)", ylim=(-2, 102))
        # Passed explicitly, since an automatic legend skips names that start with an underscore.
        axes.legend(lines, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
