"""The command `yak rules`."""

from typing import Annotated

from typer import Argument, Option

from yakcli.cli.options import Csv, Json, RulesName, SetOption, at_most_one, form_of, ruleset_of
from yakcli.cli.output import print_report, write_bytes
from yakcli.core.errors import BadInput
from yakcli.views.listings import catalogue_report, ruleset_report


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

    The list has the bundled rulesets, then NAME.toml files here, and then those in your rules
    folder. The explanation is made from the data that is played, so it covers yours too.

    Examples:
        yak rules
        yak rules zazz-1963
        yak rules yakzee --toml > ours.toml
    """
    from yakcli.games.rules_file import list_rulesets, rules_toml

    at_most_one(json=as_json, csv=as_csv, toml=toml)
    if name is not None and flagged is not None:
        raise BadInput("name the rules once, with or without -r")
    source = flagged if name is None else name
    if toml:
        write_bytes(rules_toml(source, settings or ()).encode())
    elif source is None and not settings:
        print_report(catalogue_report(list_rulesets()), form_of(as_json, as_csv))
    else:
        print_report(ruleset_report(ruleset_of(source, settings)), form_of(as_json, as_csv))
