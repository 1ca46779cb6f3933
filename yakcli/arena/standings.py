"""The standings are a tournament's report, made from the tally of its log."""

from msgspec import Struct

from yakcli.arena.ratings import fit
from yakcli.arena.schedule import games_in_all
from yakcli.arena.sprt import BOUND, Method
from yakcli.arena.tally import Knockout, Tally


class Standing(Struct):
    name: str
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    mean: float | None
    elo: float | None
    elo_error: float | None
    forfeits_by_cause: dict[str, int]
    first_forfeit: str | None


class Meeting(Struct):
    name: str
    opponent: str
    wins: int
    draws: int
    losses: int


class Lead(Struct):
    """A lead sets the highest rating against the next."""

    name: str
    over: str
    elo: float
    elo_error: float
    beyond_chance: bool


class Sprt(Struct):
    elo0: float
    elo1: float
    llr: float
    bound: float
    accepted: str | None  # "elo0" or "elo1", once it is decided.
    test: Method


class TournamentReport(Struct):
    rules: str
    seed: int
    pairing: str
    fresh_dice: bool
    games: int
    games_planned: int
    complete: bool
    standings: list[Standing]
    head_to_head: list[Meeting]
    lead: Lead | None
    sprt: Sprt | None
    knockout: list[Knockout]
    verdict: str = ""


def report(tally: Tally) -> TournamentReport:
    settings, names = tally.settings, tally.names
    evidence = tally.evidence()
    ratings = fit(evidence)
    rated = list(filter(evidence.is_rated, range(len(names))))
    # Rounded so that the last bits of one machine's linear algebra cannot reorder equals.
    elo = {entrant: round(float(ratings.elo[entrant]), 6) + 0.0 for entrant in rated}
    by_elo = sorted(elo, key=lambda entrant: -elo[entrant])
    order = [*by_elo, *(entrant for entrant in range(len(names)) if entrant not in rated)]
    order.sort(key=lambda entrant: -tally.scores[entrant].stage)
    standings = []
    for entrant in order:
        score = tally.scores[entrant]
        standings.append(
            Standing(
                name=names[entrant],
                games=score.wins + score.draws + score.losses,
                wins=score.wins,
                draws=score.draws,
                losses=score.losses,
                forfeits=score.forfeits.total(),
                mean=score.points / score.scored_games if score.scored_games else None,
                elo=elo.get(entrant),
                elo_error=round(ratings.error(entrant), 6) if entrant in rated else None,
                forfeits_by_cause=dict(score.forfeits),
                first_forfeit=score.first_forfeit,
            )
        )
    lead = None
    if by_elo:
        first, second = by_elo[:2]
        gap, error = round(elo[first] - elo[second], 6), round(ratings.error(first, second), 6)
        lead = Lead(names[first], names[second], gap, error, gap > error)
    meetings = [
        Meeting(names[one], names[other], *tally.meetings[one][other])
        for one in order
        for other in order
        if any(tally.meetings[one][other])
    ]
    sprt = _sprt(tally)
    return TournamentReport(
        rules=settings.rules["name"],
        seed=settings.seed,
        pairing=settings.pairing,
        fresh_dice=settings.fresh_dice,
        games=tally.games,
        games_planned=games_in_all(settings),
        complete=not tally.upcoming,
        standings=standings,
        head_to_head=meetings,
        lead=lead,
        sprt=sprt,
        knockout=tally.knockouts,
        verdict=_sprt_verdict(sprt, names) if sprt else _verdict(lead),
    )


def _sprt(tally: Tally) -> Sprt | None:
    settings, test = tally.settings, tally.sprt
    if settings.sprt is None or test is None:
        return None
    accepted = None if not test.is_decided else "elo1" if test.llr > 0 else "elo0"
    return Sprt(*settings.sprt, test.llr, BOUND, accepted, settings.sprt_test)


def _verdict(lead: Lead | None) -> str:
    if lead is None:
        return "No whole deal has been played yet."
    if not lead.elo:
        return f"{lead.name} and {lead.over} are level, so neither has an edge beyond chance."
    interval = f"{lead.elo - lead.elo_error:.0f} to {lead.elo + lead.elo_error:.0f}"
    return f"{lead.name} leads {lead.over} by {lead.elo:.0f} Elo (95% interval {interval}), " + (
        "an edge beyond chance." if lead.beyond_chance else "which could be chance."
    )


def _sprt_verdict(sprt: Sprt, names: list[str]) -> str:
    figures = f"(LLR {sprt.llr:.2f}, bounds -{sprt.bound:.2f} and {sprt.bound:.2f})"
    lead = f"{names[0]}'s lead over {names[1]} is"
    if sprt.accepted is None:
        return (
            f"The SPRT has not decided whether {lead} {sprt.elo0:g} or {sprt.elo1:g} Elo {figures}."
        )
    if sprt.accepted == "elo1":
        return f"The SPRT is decided: {lead} more than {sprt.elo0:g} Elo, beyond chance {figures}."
    return f"The SPRT is decided: {lead} less than {sprt.elo1:g} Elo, beyond chance {figures}."
