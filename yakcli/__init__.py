"""Yakzee and ZAZZ, from the shell or from Python.

The names in `__all__` are the public API. Every submodule is internal.
"""

from typing import TYPE_CHECKING

from yakcli.core.errors import BadFile, BadInput, IllegalMove, SystemFailure, YakError, YakWarning

__version__ = "2.0.0"
_NAMES_BY_MODULE = {
    "moves.game": ["Game", "LogEntry", "load", "new_game"],
    "coach.hints": ["Hint", "Hints", "hint"],
    "coach.api": ["odds", "review", "solve"],
    "coach.answers": ["DuelSolution", "Odds", "Solution", "TargetSolution"],
    "coach.review": ["ChanceReview", "Review"],
    "strategies.api": ["strategy"],
    "strategies.results": ["Strategy"],
    "sheets.api": ["Roll", "score_roll"],
    "simulation.api": ["Simulation", "SoloSimulation", "simulate"],
    "simulation.check": ["BotCheck", "RosterCheck", "check_bot"],
    "balancing.api": ["balance"],
    "balancing.results": ["Balance", "Comparison"],
    "history.api": ["History", "HistoryListing"],
    "history.import_api": ["Import"],
    "history.imported": ["ImportedGame"],
    "history.store": ["AddedGame"],
    "statistics.api": ["stats"],
    "statistics.figures": ["Stats"],
    "tournament.api": ["Tournament", "TournamentGame"],
    "tournament.standings": ["TournamentReport"],
    "bots.strategies": ["BuiltInBot", "list_bots"],
    "games.rules_file": ["RulesetSummary"],
    "listings": [
        "CacheContents",
        "RulesetDescription",
        "cache",
        "describe_rules",
        "list_rules",
        "rules_toml",
        "schema",
    ],
}
__all__ = [
    "AddedGame",
    "BadFile",
    "BadInput",
    "Balance",
    "BotCheck",
    "BuiltInBot",
    "CacheContents",
    "ChanceReview",
    "Comparison",
    "DuelSolution",
    "Game",
    "Hint",
    "Hints",
    "History",
    "HistoryListing",
    "IllegalMove",
    "Import",
    "ImportedGame",
    "LogEntry",
    "Odds",
    "Review",
    "Roll",
    "RosterCheck",
    "RulesetDescription",
    "RulesetSummary",
    "Simulation",
    "SoloSimulation",
    "Solution",
    "Stats",
    "Strategy",
    "SystemFailure",
    "TargetSolution",
    "Tournament",
    "TournamentGame",
    "TournamentReport",
    "YakError",
    "YakWarning",
    "balance",
    "cache",
    "check_bot",
    "describe_rules",
    "hint",
    "list_bots",
    "list_rules",
    "load",
    "new_game",
    "odds",
    "review",
    "rules_toml",
    "schema",
    "score_roll",
    "simulate",
    "solve",
    "stats",
    "strategy",
]

if TYPE_CHECKING:
    from yakcli.balancing.api import balance
    from yakcli.balancing.results import Balance, Comparison
    from yakcli.bots.strategies import BuiltInBot, list_bots
    from yakcli.coach.answers import DuelSolution, Odds, Solution, TargetSolution
    from yakcli.coach.api import odds, review, solve
    from yakcli.coach.hints import Hint, Hints, hint
    from yakcli.coach.review import ChanceReview, Review
    from yakcli.games.rules_file import RulesetSummary
    from yakcli.history.api import History, HistoryListing
    from yakcli.history.import_api import Import
    from yakcli.history.imported import ImportedGame
    from yakcli.history.store import AddedGame
    from yakcli.listings import (
        CacheContents,
        RulesetDescription,
        cache,
        describe_rules,
        list_rules,
        rules_toml,
        schema,
    )
    from yakcli.moves.game import Game, LogEntry, load, new_game
    from yakcli.sheets.api import Roll, score_roll
    from yakcli.simulation.api import Simulation, SoloSimulation, simulate
    from yakcli.simulation.check import BotCheck, RosterCheck, check_bot
    from yakcli.statistics.api import stats
    from yakcli.statistics.figures import Stats
    from yakcli.strategies.api import strategy
    from yakcli.strategies.results import Strategy
    from yakcli.tournament.api import Tournament, TournamentGame
    from yakcli.tournament.standings import TournamentReport
else:

    def __getattr__(name: str) -> object:
        """Import a public name on first use, so that `import yakcli` stays cheap."""
        from importlib import import_module

        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"yakcli.{module}"), name)
        raise AttributeError(f"module 'yakcli' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
