"""The `serve` command."""

import io
import sys
from contextlib import suppress
from typing import Annotated

import msgspec
from rich.text import Text
from typer import Option

from yakcli.cli.current_game import named_file
from yakcli.cli.options import Force, PadFlag, Players, Rounds, RulesName, Seed, Settings
from yakcli.cli.output import progress_bar, warn, write_json
from yakcli.core.errors import BadInput
from yakcli.core.text import printable, shell_quoted
from yakcli.engine.store import DEFAULT_FILE
from yakcli.games.arguments import as_settings
from yakcli.report.terminal import open_console, render_options
from yakcli.web.addresses import USUAL_PORT


def serve(
    players: Players = None,
    pad: PadFlag = False,
    hints: Annotated[
        bool, Option("--hints", help="Allow hints and chances to win among several people.")
    ] = False,
    rules: RulesName = None,
    settings: Settings = None,
    seed: Seed = None,
    rounds: Rounds = None,
    force: Force = False,
    file: Annotated[
        str | None,
        Option("-f", "--file", metavar="FILE", help="The game's file: $YAK_FILE, or yak.json."),
    ] = None,
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="The address to listen on; at first 0.0.0.0, every one."),
    ] = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65535, help=f"The port, or 0 for any ({USUAL_PORT})."),
    ] = None,
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", help="A tunnel's or proxy's address for the link, or none."),
    ] = None,
    new_link: Annotated[
        bool, Option("--new-link", help="Keep the game, but end the old link and free all seats.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print only the links, as JSON.")] = False,
) -> None:
    """Play or keep score with friends, each on their own phone.

    It prints a link and its QR code for your guests, who need only a browser, and a second link
    for you as the host. Without names, everyone meets in a lobby, where you choose the game. With
    names, the game starts at once, and each guest picks a seat. Anyone without a seat watches.

    The game is an ordinary file. Ctrl-C stops the server, and the same command then goes on with
    the same link and seats. --host and --url stay until you give others. The link is plain HTTP,
    so use it on a network that you trust.

    Examples:
        yak serve
        yak serve Ann Bob bot:optimal -r yahtzee
        yak serve --pad Ann Bob Cy
        yak serve --host 127.0.0.1 --url https://example.org/yak
    """
    from yakcli.web.opening import TableOptions, serving  # Late, since help builds this command.

    if (path := named_file(file) or DEFAULT_FILE) == "-":
        raise BadInput("yak serve keeps its game in a file: name one with -f FILE")
    settings = as_settings(settings or (), rounds)
    options = TableOptions(
        players=players or (),
        rules=rules,
        settings=settings,
        seed=seed,
        is_pad=pad,
        allows_hints=hints,
        force=force,
        new_link=new_link,
        host=host,
        port=port,
        url=url,
    )
    announce = (lambda news: None) if as_json else _announce
    with serving(path, options, announce, warn, progress_bar) as server:
        if as_json:
            links = {key: getattr(server, key) for key in ("url", "host_url", "other_urls")}
            write_json(msgspec.json.encode(links) + b"\n")
        else:
            print(f"The game is in {printable(shell_quoted(path))}. Ctrl-C stops.")
            print(f"Guests scan the code, or open:\n  {server.url}")
            if server.other_urls:
                print("If their phones cannot reach that, try:", *server.other_urls, sep="\n  ")
            _print_qr_code(server.url)
            print(f"You are the host. Open this, and keep it to yourself:\n{server.host_url}")
        sys.stdout.flush()
        server.run()


def _print_qr_code(link: str) -> None:
    import segno

    console, code = open_console(), segno.make_qr(link)
    if render_options(console).unicode:
        drawing = io.StringIO()
        code.terminal(drawing, border=2, compact=True)
        # A camera needs the same contrast whether the terminal is light or dark.
        console.print(Text(drawing.getvalue().rstrip("\n"), "bright_white on black", no_wrap=True))
    elif console.is_terminal:
        code.terminal(border=2)


def _announce(news: str) -> None:
    with suppress(OSError):  # The game goes on if nobody reads this any more.
        print(printable(news), flush=True)
