"""A host in which a FILE.py bot plays whole solitaire games, with no round trip for each move.

    python -m yakcli.bots.solitaire_host FILE.py

The bot's process knows the seeds, so this must never be used for a tournament.

The host reads the bot's name and the seeds, and writes a `HostedGame` as a line of JSON for each.
It also notes that game's choices in shared memory, which costs no system call. Those notes tell yak
that the bot is still answering, and where it was if it hangs or dies. solitaire.py is yak's side.
"""

import gc
import os
from pathlib import Path

import msgspec

from yakcli.bots import host
from yakcli.bots.referee import Forfeit, function_driver, play_refereed
from yakcli.core.family import Seat
from yakcli.engine.game import new_game
from yakcli.games import RULES_VARIABLE
from yakcli.games.families import ruleset_from
from yakcli.system.shared_memory import offer_memory

NOTES_BYTES = 2**26  # For millions of choices. Only what is written takes any room.


class HostedGame(msgspec.Struct):
    choices: list[int]
    forfeits: list[Forfeit]
    total: int = 0
    turns: int = 0


def _serve(path: str) -> None:
    ruleset = ruleset_from(Path(os.environ[RULES_VARIABLE]).read_bytes())
    requests, output = map(open, host.take_pipes(), ("rb", "wb"))
    with offer_memory(NOTES_BYTES) as (notes, address):
        os.write(output.fileno(), address + host.READY)
    name, seeds = msgspec.json.decode(requests.read())
    driver = function_driver(
        host.load_bot(path).choose, lambda choice: notes.write(b"%d " % choice)
    )
    for seed in seeds:
        opening = new_game(ruleset, [Seat(name)], seed)
        game, (choices,), forfeits = play_refereed(opening, [driver], keeps_log=False)
        notes[: notes.tell()] = bytes(notes.tell())
        notes.seek(0)
        end = game.position
        played = HostedGame(choices, forfeits, end.totals[0], end.solitaire_turns)
        output.write(msgspec.json.encode(played) + b"\n")
        output.flush()
        if forfeits:
            return


if __name__ == "__main__":
    gc.set_threshold(100_000)  # As in yak itself, since games make almost no cyclic garbage.
    _serve(host.wait_for_bot())
