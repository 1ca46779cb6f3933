"""The command `yak cache`."""

from typing import Annotated, Literal

from typer import Argument, Option

from yakcli.analysis.cache import cache_folder, limit_bytes, shrink_to, stored_tables
from yakcli.cli.options import Csv, Json, form_of
from yakcli.cli.output import print_report
from yakcli.views.listings import cache_report


def cache(
    action: Annotated[
        Literal["list", "clear"], Argument(metavar="[ACTION]", help="list (the default) or clear.")
    ] = "list",
    clear: Annotated[bool, Option("--clear", help="The same as the action clear.")] = False,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the coach's tables, or clear them.

    A table is built when it is first needed, so clearing them costs only time. The cache holds up
    to 4,000 MB, or $YAK_CACHE_MB, and beyond that drops the tables that were used longest ago.

    Examples:
        yak cache
        yak cache clear
    """
    form, limit = form_of(as_json, as_csv), limit_bytes()
    clear = clear or action == "clear"
    tables = shrink_to(0) if clear else stored_tables()
    print_report(cache_report(tables, cache_folder(), limit, clear), form)
