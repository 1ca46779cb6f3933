"""The bot `optimal` plays the coach's hint for points."""

from yakcli.analysis.goals import Points
from yakcli.bots.strategies.strategy import playing_for

STRATEGY = playing_for(Points(), "the most expected points on the card", Points())
