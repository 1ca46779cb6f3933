"""The public function for strategies."""

from yakcli.core.arguments import as_int_within
from yakcli.games.arguments import Rules, Settings, as_ruleset
from yakcli.strategies.base import DEFAULT_LINES, MAX_LINES, strategist_of
from yakcli.strategies.results import Strategy
from yakcli.system.progress import Progress, as_progress


def strategy(
    *,
    rules: Rules | None = None,
    settings: Settings = (),
    lines: int = DEFAULT_LINES,
    progress: Progress | None = None,
) -> Strategy:
    """Work out a short way to play well, and how well it does, as `yak strategy` does.

    The first call for some rules takes seconds, and its result is kept in the cache.

    Args:
        rules, settings: As for `new_game`.
        lines: The most lines that the list of holds may have before its last, from 0 to 24.
        progress: As for `hint`.

    Raises:
        BadInput: The rules are too large.

    Example:
        simulate(strategy(rules="crag", lines=3).choose, rules="crag", games=100).mean
    """
    lines = as_int_within("lines", lines, 0, MAX_LINES)
    return strategist_of(as_ruleset(rules, settings), lines).strategy(as_progress(progress))
