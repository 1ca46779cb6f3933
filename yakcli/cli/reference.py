"""Commands that describe the games and the tool."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from typer import Argument, Option

from yakcli.cli.options import Csv, Json, RulesName, SetOption, at_most_one, form_of, ruleset_of
from yakcli.cli.output import print_report, write_bytes
from yakcli.core.errors import BadInput
from yakcli.engine import schema as schemas
from yakcli.views.rules import catalogue_report, ruleset_report


def rules(
    name: Annotated[
        str | None, Argument(metavar="[RULES]", help="A ruleset's name or a .toml file.")
    ] = None,
    toml: Annotated[
        bool, Option("--toml", help="Print its rules file, to start your own from.")
    ] = False,
    flagged: RulesName = None,
    settings: SetOption = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the rulesets, or explain one.

    The explanation is made from the data that is played, so it covers your own files too.

    Examples:
        yak rules
        yak rules zazz-1963
        yak rules yakzee --toml > ours.toml
    """
    from yakcli.games.rules_file import preset_names, preset_summary, rules_toml

    at_most_one(json=as_json, csv=as_csv, toml=toml)
    if name is not None and flagged is not None:
        raise BadInput("name the rules once, with or without -r")
    source = flagged if name is None else name
    if toml:
        write_bytes(rules_toml(source, settings or ()).encode())
    elif source is None and not settings:
        summaries = {each: preset_summary(each) for each in preset_names()}
        print_report(catalogue_report(summaries), form_of(as_json, as_csv))
    else:
        print_report(ruleset_report(ruleset_of(source, settings)), form_of(as_json, as_csv))


def schema(
    subject: Annotated[
        schemas.Subject,
        Argument(metavar="SUBJECT", help="game, position or rules."),
    ],
) -> None:
    """Print the JSON Schema of a game, a position or a ruleset.

    A game is what yak show --json prints, a position what yak moves --json prints, and a ruleset
    what yak rules NAME --json prints.

    Examples:
        yak schema game > game.schema.json
    """
    write_bytes(msgspec.json.format(msgspec.json.encode(schemas.schema(subject))) + b"\n")


SCRIPTS = {"bash": "yak.bash", "zsh": "_yak", "fish": "yak.fish"}


def completion(
    shell: Annotated[
        Literal["bash", "zsh", "fish"], Argument(metavar="SHELL", help="bash, zsh or fish.")
    ],
) -> None:
    """Print a shell's completion script.

    Tab then knows the game: the tricks that can be scored, the dice on the table, and the cards.
    Some installers link these scripts by themselves.

    Examples:
        eval "$(yak completion bash)"  # in ~/.bashrc
        eval "$(yak completion zsh)"   # in ~/.zshrc, after compinit
        yak completion fish > ~/.config/fish/completions/yak.fish
    """
    write_bytes((Path(__file__).with_name("shells") / SCRIPTS[shell]).read_bytes())
