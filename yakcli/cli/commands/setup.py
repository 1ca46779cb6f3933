"""The commands `rules`, `cache`, `completion` and `schema`."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from typer import Argument, Option

from yakcli import listings
from yakcli.cli.options import RulesName, Settings, at_most_one
from yakcli.cli.output import print_report, write_bytes
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.text import shell_quoted
from yakcli.engine.schema import Subject
from yakcli.games.arguments import as_ruleset
from yakcli.report.output import Form

SCRIPTS = {"bash": "yak.bash", "zsh": "_yak", "fish": "yak.fish"}


def rules(
    name: Annotated[
        str | None, Argument(metavar="[RULES]", help="A ruleset's name or a .toml file.")
    ] = None,
    toml: Annotated[
        bool, Option("--toml", help="Print its rules file, to start your own from.")
    ] = False,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Write blank score cards, as a page to print.")
    ] = None,
    rules_option: RulesName = None,
    settings: Settings = None,
    form: Form = "text",
) -> None:
    """List the rulesets, or explain one.

    The list has the bundled rulesets, then NAME.toml files here, and then those in your rules
    folder. The explanation is made from the data that is played, so it covers yours too.

    Examples:
        yak rules
        yak rules zazz-1963
        yak rules yakzee --toml > ours.toml
        yak rules yakzee --html cards.html
    """
    at_most_one(json=form == "json", csv=form == "csv", toml=toml, html=html is not None)
    if name is not None and rules_option is not None:
        raise BadInput("name the rules once, with or without -r")
    source = rules_option if name is None else name
    if toml:
        write_bytes(listings.rules_toml(source, settings=settings or ()).encode())
    elif html is not None:
        _write_cards(html, as_ruleset(source, settings or ()))
    elif source is None and not settings:
        print_report(listings.catalogue_report(listings.list_rules()), form)
    else:
        description = listings.describe_rules(source, settings=settings or ())
        print_report(listings.ruleset_report(description), form)


def _write_cards(path: str, ruleset: Ruleset) -> None:
    from yakcli.report.printing import cards_page, check_page, save_page  # Jinja is slow to load.

    check_page(path)
    save_page(path, cards_page(ruleset))
    print(f"Wrote {shell_quoted(path)}. Open it in a browser to print {ruleset.rules.name} cards.")


def cache(
    action: Annotated[
        Literal["list", "clear"], Argument(metavar="[ACTION]", help="list (the default) or clear.")
    ] = "list",
    clear: Annotated[bool, Option("--clear", help="The same as the action clear.")] = False,
    form: Form = "text",
) -> None:
    """List the coach's tables, or clear them.

    A table is built when it is first needed, so clearing them costs only time. The cache holds up
    to 4,000 MB, or $YAK_CACHE_MB, and beyond that drops the tables that were used longest ago.

    Examples:
        yak cache
        yak cache clear
    """
    print_report(listings.cache_report(listings.cache(clear=clear or action == "clear")), form)


def completion(
    shell: Annotated[
        Literal["bash", "zsh", "fish"], Argument(metavar="SHELL", help="bash, zsh or fish.")
    ],
) -> None:
    """Print a shell's completion script.

    Tab then offers the tricks that can be scored, the dice on the table, and the cards.
    Some installers link these scripts by themselves.

    Examples:
        eval "$(yak completion bash)"  # in ~/.bashrc
        eval "$(yak completion zsh)"   # in ~/.zshrc, after compinit
        yak completion fish > ~/.config/fish/completions/yak.fish
    """
    write_bytes((Path(__file__).parents[1] / "shells" / SCRIPTS[shell]).read_bytes())


def schema(
    subject: Annotated[
        Subject, Argument(metavar="SUBJECT", help="game, position, rules or balance.")
    ],
) -> None:
    """Print the JSON Schema of a game, a position, a ruleset or a balance report.

    A game is what yak show --json prints, a position what yak moves --json prints, a ruleset what
    yak rules NAME --json prints, and a balance report what yak balance --json prints.

    Examples:
        yak schema game > game.schema.json
    """
    write_bytes(msgspec.json.format(msgspec.json.encode(listings.schema(subject))) + b"\n")
