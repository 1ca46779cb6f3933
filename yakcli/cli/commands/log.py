"""The command `yak log`."""

from yakcli.cli.find_game import load_game
from yakcli.cli.options import Csv, File, Json, form_of
from yakcli.cli.output import print_report
from yakcli.views.moves import log_report


def log(file: File = None, as_json: Json = False, as_csv: Csv = False) -> None:
    """List the moves so far.

    A secret card is named only once it is played.

    Examples:
        yak log
        yak log --csv > moves.csv
    """
    form = form_of(as_json, as_csv)
    print_report(log_report(load_game(file)), form)
