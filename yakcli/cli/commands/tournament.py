"""The commands of `yak tournament`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from typer import Argument, Option

from yakcli.analysis.losses import SAMPLE
from yakcli.cli.options import (
    STARTUP,
    TIMEOUT,
    Csv,
    Jobs,
    Json,
    Plot,
    RulesName,
    Seed,
    SetOption,
    Startup,
    Timeout,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import complain, print_any_game
from yakcli.core.errors import BadInput
from yakcli.core.rng import fresh_seed
from yakcli.core.text import listed, quoted

if TYPE_CHECKING:
    from yakcli.tournament.settings import TournamentSettings


# These are the options of `yak tournament`.

Directory = Annotated[str, Argument(metavar="DIR", help="The tournament's folder.")]
Bots = Annotated[
    list[str] | None,
    Argument(metavar="[BOT]...", help="The bots, beside any of a roster.", show_default=False),
]
Roster = Annotated[
    str | None,
    Option(metavar="FILE", help="A TOML file of bots: name, command, folder and environment."),
]
Pairing = Annotated[
    Literal["round-robin", "gauntlet", "knockout"],
    Option(
        metavar="KIND", help="round-robin, gauntlet (the first bot meets the rest) or knockout."
    ),
]
FreshDice = Annotated[
    bool,
    Option("--fresh-dice", help="Deal every game anew. Always so if the rules leave no decisions."),
]
Sprt = Annotated[
    str | None,
    Option(
        metavar="ELO0,ELO1",
        help="Stop once it is decided whether the first of two bots leads by ELO0 or ELO1.",
    ),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster (the cluster extra).")
]
BotsFolder = Annotated[
    str | None,
    Option("--directory", metavar="FOLDER", help="Run the bots here, if their folder has moved."),
]
AllowChanges = Annotated[
    bool, Option("--allow-changes", help="Go on even though a bot's file has changed.")
]
Anchor = Annotated[
    str | None, Option(metavar="ENTRANT", help="Give this bot an Elo of 0. By default, the mean.")
]
Html = Annotated[str | None, Option(metavar="FILE", help="Also write one self-contained web page.")]


def two_numbers(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise BadInput(
            f"--sprt takes two Elo differences, as in 0,10, not {quoted(text)}"
        ) from None
    return low, high


# The commands of `yak tournament`.


def run(
    games: Annotated[int, Option(metavar="N", help="How many games for each pairing.")],
    out: Annotated[str, Option(metavar="DIR", help="A folder for the settings and results.")],
    bots: Bots = None,
    roster: Roster = None,
    pairing: Pairing = "round-robin",
    seats: Annotated[int, Option(metavar="N", help="How many bots sit at a table.")] = 2,
    fresh_dice: FreshDice = False,
    sprt: Sprt = None,
    seed: Seed = None,
    timeout: Timeout = TIMEOUT,
    startup: Startup = STARTUP,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    rules: RulesName = None,
    settings: SetOption = None,
    anchor: Anchor = None,
    html: Html = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Play bots against each other, and rate them.

    A BOT is a built-in name, a FILE.py with a function choose(position), or a command; NAME= in
    front names it. Each deal is played once with the bots in each seat, so that luck cancels. A
    bot that hangs, crashes or answers wrongly forfeits that game and is restarted.

    Bots run with your rights, and are not sandboxed.

    Examples:
        yak tournament run optimal greedy random --games 1000 --out league
        yak tournament run --roster class.toml --games 200 --out class --html class.html
        yak tournament run new=mine.py old=./old.sh --games 20000 --sprt 0,20 --out test
    """
    from yakcli.cli.league import Output, Venue, start
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.league import first_entrants
    from yakcli.tournament.schedule import in_oldest_order
    from yakcli.tournament.settings import Phase, TournamentSettings, checked

    output = Output(form_of(as_json, as_csv), anchor, html, plot, folder_to_come=out)
    ruleset, folder = ruleset_of(rules, settings), Folder(out)
    entrants, directory = first_entrants(bots or [], roster, out)
    names = tuple(each.name for each in entrants)
    plan = TournamentSettings(
        bots=entrants,
        games=games,
        seed=fresh_seed() if seed is None else seed,
        pairing=pairing,
        seats=seats,
        fresh_dice=fresh_dice or not ruleset.has_decisions,
        sprt=None if sprt is None else two_numbers(sprt),
        timeout=timeout,
        startup=startup,
        directory=directory,
        phases=(Phase(0, games, names, by_match=pairing == "knockout"),),
        rules=msgspec.to_builtins(ruleset.rules),
    )
    plan = output.suited_to(in_oldest_order(checked(plan)))
    output.print(start(folder, plan, Venue(jobs, scheduler)), folder)


def resume(
    directory: Directory,
    games: Annotated[
        int | None, Option(metavar="N", help="Extend every pairing to this many games.")
    ] = None,
    bots_folder: BotsFolder = None,
    allow_changes: AllowChanges = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    anchor: Anchor = None,
    html: Html = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Finish an interrupted tournament, or extend one.

    With deterministic bots, the results are those of a run that was never stopped, and that had
    so many games from the start. The bots run in the folder where the tournament was started,
    unless --directory names another.

    Examples:
        yak tournament resume league
        yak tournament resume league --games 2000
    """
    from yakcli.cli.league import Output, Venue, go_on, say_if_rounded
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.settings import with_more_games

    def change(settings: TournamentSettings, logged: int) -> TournamentSettings:
        if games is not None:
            settings = with_more_games(settings, logged, games)
            say_if_rounded(settings)
        return output.suited_to(settings)

    output, folder = Output(form_of(as_json, as_csv), anchor, html, plot), Folder(directory)
    venue = Venue(jobs, scheduler, bots_folder, allow_changes)
    output.print(go_on(folder, change, venue), folder)


def add(
    directory: Directory,
    bots: Bots = None,
    roster: Roster = None,
    bots_folder: BotsFolder = None,
    allow_changes: AllowChanges = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    anchor: Anchor = None,
    html: Html = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Enter late or mended bots, and play only their games.

    A name that is already there is replaced: its old games stay in the log, and leave the
    standings. The name alone enters that bot again, as its files are now. Of a roster, only the
    entries that are new or have changed are entered, and a dropped bot only if it is named too.

    Examples:
        yak tournament add league late.py
        yak tournament add league ann=ann-2.py
        yak tournament add class --roster class.toml
    """
    from yakcli.cli.league import Output, Venue, go_on
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.league import late_entrants
    from yakcli.tournament.settings import with_bots

    def change(settings: TournamentSettings, logged: int) -> TournamentSettings:
        entrants = late_entrants(settings, bots or [], roster, folder, bots_folder, complain)
        changed = output.suited_to(with_bots(settings, logged, entrants))
        if not entrants:
            complain("the roster has no new bot, and none that has changed")
        if known := [bot.name for bot in entrants if bot.name in settings.phases[-1].field]:
            complain(f"replacing {listed(known)}, whose earlier games will leave the standings")
        return changed

    if not bots and roster is None:
        raise BadInput("name the bots to add, or give --roster")
    output, folder = Output(form_of(as_json, as_csv), anchor, html, plot), Folder(directory)
    venue = Venue(jobs, scheduler, bots_folder, allow_changes)
    output.print(go_on(folder, change, venue), folder)


def drop(
    directory: Directory,
    names: Annotated[list[str], Argument(metavar="ENTRANT...", help="The bots' names.")],
    anchor: Anchor = None,
    html: Html = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Take bots out of the standings.

    Their games stay in the log, and count for nobody. No game is played.

    Examples:
        yak tournament drop league random
    """
    from yakcli.cli.league import Output
    from yakcli.tournament.folder import Folder
    from yakcli.tournament.settings import without_bots

    output, folder = Output(form_of(as_json, as_csv), anchor, html), Folder(directory)
    with folder.appending() as log:
        log.change(output.suited_to(without_bots(log.tally.settings, log.tally.logged, names)))
    output.print(log.tally, folder)


def report(
    directory: Directory,
    losses: Annotated[
        bool, Option("--losses", help="Also say what each bot loses against best play, and where.")
    ] = False,
    sample: Annotated[
        int | None,
        Option(metavar="N", min=1, help=f"How many games of each bot to grade ({SAMPLE})."),
    ] = None,
    anchor: Anchor = None,
    html: Html = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Print a tournament's standings.

    They come from the results log alone, so this also works while the tournament runs.

    Examples:
        yak tournament report league
        yak tournament report league --losses
        yak tournament report league --anchor greedy --html league.html
        yak tournament report league --csv > league.csv
    """
    from yakcli.cli.league import Output
    from yakcli.tournament.folder import Folder

    has_losses = losses or (sample is not None and html is None)
    output = Output(form_of(as_json, as_csv), anchor, html, plot, has_losses, sample or SAMPLE)
    folder = Folder(directory)
    output.suited_to(folder.settings())
    output.print(folder.tally(), folder)


def game(
    directory: Directory,
    number: Annotated[int, Argument(metavar="N", help="The game's number, from 1.")],
    as_json: Json = False,
) -> None:
    """Print one game of a tournament as an ordinary game.

    It is JSON in a pipe or a file, and the board at a terminal. A game that a forfeit ended stands
    where the bot failed.

    Examples:
        yak tournament game league 7 | yak review
        yak tournament game league 7 > seventh.json
    """
    from yakcli.tournament.folder import Folder

    played, record = Folder(directory).game(number)
    for forfeit in record.forfeits:
        complain(f"{forfeit.player} forfeited this game: {forfeit.detail}")
    print_any_game(played, as_json)
