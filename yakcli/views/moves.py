"""The reports of `yak moves` and `yak log`."""

from yakcli.core.text import joined
from yakcli.engine.bot_position import position_json
from yakcli.engine.game import Game
from yakcli.engine.log import entry
from yakcli.views.report import Report

# The report of `yak moves`.


def moves_report(game: Game) -> Report:
    legal = game.position.legal_moves()
    return Report(
        json=position_json(game, legal),
        csv=[("move", "points"), *((move.text, move.to_json().points) for move in legal)],
        text="".join(f"{move.text}\n" for move in legal),
    )


# The report of `yak log`.


def log_report(game: Game) -> Report:
    steps = game.steps()
    entries = [entry(step, game.position.public(step.chance)) for step in steps]
    rows = [
        (number, each.player, each.move, joined(each.dice or ()), each.cross, each.card)
        for number, each in enumerate(entries, 1)
    ]
    digits, width = len(str(len(steps))), max((len(each.move) for each in entries), default=0)
    lines = [
        f"{number:>{digits}}  {step.move.text:<{width}}  {step.narrate()}\n"
        for number, step in enumerate(steps, 1)
    ]
    heading = "number", "player", "move", "dice", "cross", "card"
    return Report(entries, [heading, *rows], "".join(lines))
