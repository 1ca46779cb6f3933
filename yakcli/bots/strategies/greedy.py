"""The bot `greedy` looks no further than the end of its turn."""

from yakcli.analysis.goals import PointsThisTurn
from yakcli.bots.strategies.strategy import playing_for

STRATEGY = playing_for(PointsThisTurn(), "the most expected points this turn", PointsThisTurn())
