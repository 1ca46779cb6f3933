"""A tournament changes by a new phase, which leaves its log as it is."""

from collections.abc import Sequence

from msgspec.structs import replace

from yakcli.bots.entrants import Entrant
from yakcli.core.errors import BadInput
from yakcli.core.text import counted, listed, quoted
from yakcli.tournament.settings import Phase, TournamentSettings, checked


def with_more_games(settings: TournamentSettings, logged: int, games: int) -> TournamentSettings:
    if games == settings.games:
        return settings
    _refuse_in_a_knockout(settings, "more games could change who went on")
    if games < settings.games:
        raise BadInput(f"--games cannot be fewer than the {settings.games:,} that it has now")
    first, *later = settings.phases
    if len(settings.bots) == settings.seats and not later:  # One match has but one order.
        return checked(replace(settings, games=games, phases=(replace(first, games=games),)))
    return _with_phase(replace(settings, games=games), logged, settings.phases[-1].field)


def with_bots(
    settings: TournamentSettings, logged: int, entrants: Sequence[Entrant]
) -> TournamentSettings:
    """A bot with a known name takes that one's place, and with it its seats and its dice."""
    _refuse_other_bots(settings)
    if not entrants:
        return settings
    bots = {bot.name: bot for bot in (*settings.bots, *entrants)}
    entered = [bot.name for bot in entrants]
    field = [name for name in bots if name in (*settings.phases[-1].field, *entered)]
    replaced = [name for name in settings.names if name in entered]
    return _with_phase(replace(settings, bots=tuple(bots.values())), logged, field, replaced)


def without_bots(
    settings: TournamentSettings, logged: int, names: Sequence[str]
) -> TournamentSettings:
    _refuse_other_bots(settings)
    for name in names:
        require_in_field(settings, name)
    field = [name for name in settings.phases[-1].field if name not in names]
    if settings.pairing == "gauntlet" and settings.names[0] in names:
        raise BadInput(
            f"{settings.names[0]} is in every game of this gauntlet, so it cannot be dropped"
        )
    if len(field) < settings.seats:
        raise BadInput(
            f"that would leave {counted(len(field), 'bot')} for tables of {settings.seats}"
        )
    return _with_phase(settings, logged, field)


def require_in_field(settings: TournamentSettings, name: str, prefix: str = "") -> None:
    if name not in (field := settings.phases[-1].field):
        raise BadInput(
            f"{prefix}no bot in the standings is {quoted(name)}", f"they are {listed(field)}"
        )


def within_the_log(settings: TournamentSettings, logged: int) -> TournamentSettings:
    """If the log was cut short of a change, make that change now: the earlier bots may be gone."""
    phases = (replace(phase, after=min(phase.after, logged)) for phase in settings.phases)
    return replace(settings, phases=tuple(phases))


def _with_phase(
    settings: TournamentSettings, logged: int, field: Sequence[str], replaced: Sequence[str] = ()
) -> TournamentSettings:
    phase = Phase(logged, settings.games, tuple(field), tuple(replaced))
    return checked(replace(settings, phases=(*settings.phases, phase)))


def _refuse_other_bots(settings: TournamentSettings) -> None:
    _refuse_in_a_knockout(settings, "other bots would make another bracket")
    if settings.sprt:
        raise BadInput("an SPRT is a test of the two bots that it began with", "Start a new one")


def _refuse_in_a_knockout(settings: TournamentSettings, why: str) -> None:
    if settings.pairing == "knockout":
        raise BadInput(f"a knockout cannot be changed, for {why}", "Start a new one")
