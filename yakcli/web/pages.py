"""The HTML of a table. The templates escape all text, and get only what their viewer may know."""

from functools import lru_cache
from io import BytesIO
from typing import Any

import segno

from yakcli.bots.seated import SEAT_PREFIX
from yakcli.coach.hints import has_quick_chances, win_chances
from yakcli.core import limits
from yakcli.core.errors import IllegalMove
from yakcli.core.text import counted, whole_percent
from yakcli.engine.game import Edit, Game
from yakcli.engine.players import seat_of
from yakcli.play.start import BOT_LEVELS, length_key
from yakcli.play.summary import describe_costliest, luck_and_loss, summarise
from yakcli.play.tutor import Tutor
from yakcli.report.board import view_of
from yakcli.report.printing import html_templates
from yakcli.system.progress import silent
from yakcli.web.board import Viewer, board_for
from yakcli.web.table import Forbidden, Snapshot, narrate

_MAX_FRAMES = 24
_LOG_LINES = 20

_templates = html_templates("yakcli.web")
_templates.filters |= {"counted": counted, "percent": whole_percent}
_templates.globals |= {
    "bots": {SEAT_PREFIX + bot: level for bot, level in BOT_LEVELS.items()},
    "levels": BOT_LEVELS,
    "describe_costliest": describe_costliest,
    "luck_and_loss": luck_and_loss,
    "length_key": length_key,
    "limits": limits,
}


def _render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def shell(snapshot: Snapshot) -> str:
    """Return the page itself, which is empty until its script has fetched the first frame."""
    return _render("page.html", link=snapshot.seating.link)


def frames(snapshot: Snapshot, seat: int | None, since: int | None) -> list[str]:
    """Draw the table after each move that follows the first `since` of the log, and as it is."""
    game, seating = snapshot.game, snapshot.seating
    table = {
        "link": seating.link,
        "seats": snapshot.seats,
        "taken": list(seating.tokens),
        "me": seat,
        "is_pad": seating.is_pad,
        "allows_hints": seating.allows_hints,
    }
    if game is None:
        return [_render("lobby.html", **table, games=snapshot.games)]
    missed = [] if since is None else game.steps()[since:]
    if any(isinstance(step.move, Edit) for step in missed):  # The seats may have been other ones.
        missed = []
    moments = [step.before for step in missed[1:]][-_MAX_FRAMES:]
    return [_frame(snapshot, moment, seat, table) for moment in (*moments, game)]


def _frame(snapshot: Snapshot, game: Game, seat: int | None, table: dict[str, Any]) -> str:
    position, is_now, is_pad = game.position, game is snapshot.game, snapshot.seating.is_pad
    is_seated, is_entry = is_now and seat is not None, is_pad and not position.dice
    viewer = Viewer(
        seat=seat,
        may_move=is_seated and seat == position.seat and not is_entry,
        may_enter=is_seated and is_entry,
        is_pad=is_pad,
    )
    board, steps = board_for(game), game.steps()
    return _render(
        board.template,
        **table,
        **board.values(game, viewer),
        game=game,
        position=position,
        viewer=viewer,
        is_now=is_now,
        moment=len(steps),
        status=[] if game.over else view_of(game).status(position, is_pad=True),
        log=_log(game, tuple(snapshot.entered_by.items())[-_LOG_LINES:]),
        has_hints=snapshot.has_hints and game.ruleset.has_decisions and not is_pad,
        has_chances=_has_chances(snapshot, game),
    )


@lru_cache(maxsize=32)  # Every phone is sent the same lines.
def _log(game: Game, entered_by: tuple[tuple[int, str], ...]) -> list[str]:
    """Describe the latest moves, the last one first."""
    steps = [(n, step) for n, step in enumerate(game.steps(), 1) if not step.move.only_marks]
    names = dict(entered_by)
    return [narrate(step, names.get(number)) for number, step in reversed(steps[-_LOG_LINES:])]


def coach(snapshot: Snapshot) -> str:
    """Return the summary of a finished game, or else any chances to win that may be shown."""
    game = _game_of(snapshot)
    if game.over:
        summary = summarise(game, snapshot.finished, is_patient=True)
        ranked = sorted(range(len(game.names)), key=lambda seat: -game.position.totals[seat])
        seated = zip(summary.players, game.setup.seats, strict=False)
        decided = [player for player, seat in seated if player.decisions and not seat.bot]
        return _render("summary.html", game=game, summary=summary, ranked=ranked, decided=decided)
    if not _has_chances(snapshot, game):
        return ""
    found = win_chances(game.ruleset, game.position, silent)
    return _render("chances.html", game=game, found=found)


def _has_chances(snapshot: Snapshot, game: Game) -> bool:
    return snapshot.has_hints and has_quick_chances(game.ruleset, game.position)


def require_hint(snapshot: Snapshot, seat: int | None) -> None:
    if not snapshot.has_hints:
        raise Forbidden("the host has not allowed hints")
    if seat != _game_of(snapshot).mover:  # A hint can tell of the mover's hand.
        raise Forbidden("only the player to move gets a hint")


def hint(snapshot: Snapshot) -> str:
    return _render("hint.html", hint=Tutor().hint(_game_of(snapshot), mention_win=True)[1])


def entry(snapshot: Snapshot, player: str, line: str) -> str:
    """Return the form that fills or corrects one box of the pad."""
    game = _game_of(snapshot)
    line = game.ruleset.require_pad().find_line(line)
    return _render("entry.html", form=board_for(game).pad_form(game, seat_of(game, player), line))


def rules(snapshot: Snapshot) -> str:
    return _render("rules.html", ruleset=_game_of(snapshot).ruleset)


def host_code(url: str) -> str:
    return _render("host_code.html", code=qr_code(url).decode())


@lru_cache(maxsize=2)
def qr_code(url: str) -> bytes:
    image = BytesIO()
    segno.make_qr(url).save(image, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return image.getvalue()


def _game_of(snapshot: Snapshot) -> Game:
    if snapshot.game is None:
        raise IllegalMove("the game has not started")
    return snapshot.game
