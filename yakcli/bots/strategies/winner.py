"""The bot `winner` plays the coach's hint for the win, which looks at the other players."""

from yakcli.analysis.goals import Win
from yakcli.bots.strategies.strategy import playing_for

STRATEGY = playing_for(Win(), "the best chance to win, exact in the endgame", solo=None)
