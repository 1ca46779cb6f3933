"""The balance report of a ruleset, and comparisons of its variants."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, overload

from yakcli.analysis.balance.results import Balance, Comparison
from yakcli.analysis.jobs import limited_to
from yakcli.analysis.progress import Progress
from yakcli.api import arguments
from yakcli.api.arguments import Rules, as_int, as_progress, as_ruleset
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.limits import MAX_PLAYERS, check_seed
from yakcli.core.rng import fresh_seed
from yakcli.core.text import printable, quoted

MAX_VARIANTS = 64
_MIN_GAMES, _MAX_GAMES = 2, 10**9  # One game gives no error.
SeveralRules = list[Any] | tuple[Rules, ...]


@overload
def balance(*, rules: Rules | None = None, vary: None = None, **options: Any) -> Balance: ...
@overload
def balance(*, vary: Sequence[str], **options: Any) -> Comparison: ...
@overload
def balance(*, rules: SeveralRules, **options: Any) -> Comparison: ...
def balance(  # type: ignore[misc]
    *,
    rules: Rules | SeveralRules | None = None,
    settings: Sequence[str] = (),
    players: int = 2,
    vary: Sequence[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Balance | Comparison:
    """Report how a ruleset plays, or compare variants of it, as `yak balance` does.

    Args:
        rules: As for `new_game`. A list of them gives a `Comparison`.
        settings, seed: As for `new_game`. The settings apply to every variant.
        players: How many players each game has.
        vary: A list of KEY=A,B,... It gives a `Comparison` of all combinations of the values.
        games: How many games to simulate. By default, that depends on what the rules cost.
        jobs, progress: As for `solve`. The result does not depend on `jobs`.

    Raises:
        BadInput: A variant's rules are not valid, or a number is out of range.

    Example:
        [v.turns.mean for v in balance(rules="zazz", vary=["target=250,300"]).variants]
    """
    from yakcli.tournament import balance as reports  # It imports NumPy.

    players, games = as_int("players", players), arguments.optional(as_int, "games", games)
    if not 1 <= players <= MAX_PLAYERS:
        raise BadInput(f"--players must be from 1 to {MAX_PLAYERS}")
    if games is not None and not _MIN_GAMES <= games <= _MAX_GAMES:
        raise BadInput(f"--games must be from {_MIN_GAMES} to {_MAX_GAMES:,}")
    seed = fresh_seed() if seed is None else check_seed(as_int("seed", seed))
    varied = arguments.as_strings("vary", () if vary is None else vary)
    sources = rules if isinstance(rules, list | tuple) else [rules]
    variants = _variants(sources, arguments.as_settings(settings), varied)
    with limited_to(arguments.optional(as_int, "jobs", jobs)):
        if vary is None and not isinstance(rules, list | tuple):
            return reports.balance(variants[0][0], players, games, seed, as_progress(progress))
        return reports.compare(variants, players, games, seed, as_progress(progress))


def _variants(
    sources: Sequence[Rules | None], settings: list[str], vary: list[str]
) -> list[tuple[Ruleset, str]]:
    """Load each ruleset with each combination of values, so that none fails after long work."""
    choices: dict[str, list[str]] = {}
    for text in vary:
        key, _, values = (part.strip() for part in text.partition("="))
        if not key or not all(split := _split_values(values)):
            raise BadInput(f"--vary takes KEY=A,B,..., as in target=200,250, not {quoted(text)}")
        if key in choices:
            raise BadInput(f"--vary names {quoted(key)} twice", "give all its values in one list")
        choices[key] = [f"{key}={value}" for value in split]
    count = len(sources) * prod(map(len, choices.values()))
    if not 1 <= count <= MAX_VARIANTS:
        raise BadInput(f"a comparison has 1 to {MAX_VARIANTS} variants, not {count:,}")
    variants = []
    for source, *changes in product(sources, *choices.values()):
        varied = " ".join(map(str, changes))
        try:
            variants.append((as_ruleset(source, [*settings, *map(str, changes)]), varied))
        except BadInput as error:
            if not varied:
                raise
            message = error.message.replace(" with --set", f" with {printable(varied)}", 1)
            raise BadInput(message, error.hint) from None
    return variants


def _split_values(text: str) -> list[str]:
    """Split TOML values at the commas that are outside of brackets, braces and quotes."""
    values, depth, quote = [""], 0, ""
    for character in text:
        if character == "," and not depth and not quote:
            values.append("")
            continue
        values[-1] += character
        if quote:
            quote = "" if character == quote else quote
        elif character in "'\"":
            quote = character
        else:
            depth += (character in "[{") - (character in "]}")
    return [value.strip() for value in values]
