"""The report of `yak moves`."""

from yakcli.engine.bot_position import position_json
from yakcli.engine.game import Game
from yakcli.views.report import Report


def moves_report(game: Game) -> Report:
    legal = game.position.legal_moves()
    return Report(
        json=position_json(game, legal),
        csv=[("move", "points"), *((move.text, move.to_json().points) for move in legal)],
        text="".join(f"{move.text}\n" for move in legal),
    )
