"""The report of `yak log`."""

from yakcli.core.text import joined
from yakcli.engine.game import Game
from yakcli.engine.log import entry
from yakcli.views.report import Report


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
