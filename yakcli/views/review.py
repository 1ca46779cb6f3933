"""The report of `yak review`, and descriptions of losses."""

from collections.abc import Callable, Sequence
from itertools import compress

from msgspec.structs import astuple, replace

from yakcli.analysis.losses import BotLosses, CostlyMove
from yakcli.analysis.ranking import KINDS
from yakcli.analysis.review import ChanceReview, Decision, PlayerChances, PlayerReview
from yakcli.core.family import Rows
from yakcli.core.text import counted, joined, listed, percent, points_lost, printable
from yakcli.views.report import Block, ChanceChart, Report, Unwrapped

# The report of `yak review`.

_MOST_FOR_A_CHANCE = 5  # Decisions of each player, in the text.


def review_report(players: Sequence[PlayerReview]) -> Report:
    return Report({"players": players}, _csv(players), review_text(players))


def chance_review_report(review: ChanceReview) -> Report:
    players = review.players
    sums: Rows = [("player", "total", "at the start", "luck", "loss", "now")]
    for each in players:
        figures = (
            percent(each.expected),
            f"{each.luck:+z.2%}",
            percent(each.loss),
            percent(each.chance),
        )
        sums.append((each.name, str(each.total), *figures))
    chart = ChanceChart([each.name for each in players], [each.chances for each in review.history])
    sure = "They are exact." if review.exact else "They are estimates, except in an exact endgame."
    text = [*_decisions(players, percent, _MOST_FOR_A_CHANCE), chart, sums]
    text += [f"The figures are {review.measure}. {sure}", *_ungraded(players)]
    if losing := review.losing_move:
        made = losing.decision
        text.append(
            f"The move that did most to lose the game: {losing.player}'s {made.move} with "
            f"{joined(made.dice)}, move {made.number} of the log. {made.best} was better by "
            f"{percent(made.loss)}."
        )
    json = {key: getattr(review, key) for key in ("players", "exact", "history", "losing_move")}
    return Report(json, _csv(players), text)


def _csv(players: Sequence[PlayerReview | PlayerChances]) -> list[Sequence[object]]:
    rows = [
        (p.name, *astuple(replace(d, dice=joined(d.dice)))) for p in players for d in p.decisions
    ]
    return [("player", *Decision.__struct_fields__), *rows]


def _decisions(
    players: Sequence[PlayerReview | PlayerChances], shown: Callable[[float], str], most: int | None
) -> list[Block]:
    blocks: list[Block] = []
    rounds = any(decision.round > 1 for player in players for decision in player.decisions)
    for player in players:
        rows: Rows = [("turn", "dice", "played", "best", "loss", "grade")]
        for each in player.decisions[:most]:
            turn = f"{each.round}.{each.turn}" if rounds else str(each.turn)
            best, loss = (each.best, shown(each.loss)) if each.loss else ("", "")
            rows.append((turn, joined(each.dice), each.move, best, loss, each.grade))
        if player.decisions and (player.loss or not most):
            made = counted(len(player.decisions), "decision")
            is_cut = most and most < len(player.decisions)
            which = f"the {most} costliest" if is_cut else "the costliest first"
            blocks += [Unwrapped(f"{player.name}: {made}, {which}", "bold"), rows]
    return blocks


def review_text(players: Sequence[PlayerReview], most: int | None = None) -> list[Block]:
    """The decisions come first, so that the sums are what stays on the screen."""
    blocks = _decisions(players, points_lost, most)
    sums: Rows = [("player", "total", "expected", "luck", "loss", "unexplained", "to come")]
    sums += [
        (
            p.name,
            str(p.total),
            f"{p.expected:.2f}",
            f"{p.luck:+z.2f}",
            points_lost(p.loss),
            f"{p.unexplained:+z.2f}",
            f"{p.to_come:z.2f}",
        )
        for p in players
    ]
    is_shown = [*[True] * 5, bool(_ungraded(players)), any(p.to_come for p in players)]
    return [*blocks, [tuple(compress(row, is_shown)) for row in sums], *_ungraded(players)]


def _ungraded(players: Sequence[PlayerReview | PlayerChances]) -> list[str]:
    """Say how much could not be graded, if anything."""
    counts = {
        "Not graded, for no dice were typed": [p.ungraded_turns for p in players],
        "Graded only on the choice of box, for just the final dice were typed": [
            p.partly_graded_turns for p in players
        ],
    }
    lines = []
    for why, turns in counts.items():
        whose = [
            f"{counted(n, 'turn')} of {p.name}" for p, n in zip(players, turns, strict=True) if n
        ]
        lines += [f"{why}: {listed(whose)}."] * bool(whose)
    return lines


# These words say where a player's or a bot's losses come from.

_MOST_TRICKS = 3
_WORTH_NAMING = 0.05


def loss_words(name: str, by_kind: dict[str, float], by_given_up: dict[str, float]) -> str:
    """Take mean losses a game, the costliest first. Return nothing if there are none to name."""
    kinds = [
        f"{loss:.1f} by {KINDS[kind]}" for kind, loss in by_kind.items() if loss >= _WORTH_NAMING
    ]
    if not kinds:
        return ""
    tricks = [
        f"{trick} ({loss:.1f})" for trick, loss in by_given_up.items() if loss >= _WORTH_NAMING
    ]
    words = f"In a game, {name} loses {listed(kinds)}."
    if tricks:
        words += f" The costliest mistakes give up {listed(tricks[:_MOST_TRICKS])}."
    return words


def loss_interval(bot: BotLosses) -> str:
    return "-" if bot.loss_error is None else f"+/-{bot.loss_error:.1f}"


def move_words(move: CostlyMove) -> str:
    return f"{joined(move.dice)}: {move.move} lost {points_lost(move.loss, 1)}; best is {move.best}"


def move_lines(bot: BotLosses) -> list[str]:
    return [f"  {move_words(move)}\n    {printable(move.command)}" for move in bot.costliest]


def loss_blocks(bot: BotLosses) -> list[Block]:
    """Say where a bot's losses come from, and give a command for each of its costliest moves."""
    if not (words := loss_words(bot.name, bot.loss_by_kind, bot.loss_by_given_up)):
        return []
    return [f"{words} Its costliest moves:", Unwrapped("\n".join(move_lines(bot)))]
