"""The bot `perfect` plays a scorecard game of two without error, by the whole duel's table."""

from yakcli.analysis.goals import Win
from yakcli.bots.strategies.strategy import playing_for

STRATEGY = playing_for(Win(is_perfect=True), "the exact best chance in a solved duel", solo=None)
