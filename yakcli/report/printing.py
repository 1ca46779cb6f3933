"""What all HTML pages share, the frame of a page to print, and blank score cards."""

import os
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.text import printable
from yakcli.engine.variants import variant_of
from yakcli.report.plots import check_output_path
from yakcli.system import files


def html_templates(package: str) -> Environment:
    """Load the templates in a package's templates folder. They escape every value."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def printed_page(title: str, body: str) -> str:
    """Return a self-contained document for A4 or US Letter, in black and white.

    `title` is plain text, and is not printed. `body` is HTML that a template has escaped.
    """
    template = html_templates("yakcli.report").get_template("printed.html")
    return template.render(title=title, body=body)


def cards_page(ruleset: Ruleset) -> str:
    """Return blank score cards to print, with the rules."""
    template, name = html_templates("yakcli.report").get_template("cards.html"), ruleset.rules.name
    body = template.render(name=name, cards=ruleset.paper_cards(), variant=variant_of(ruleset))
    return printed_page(f"Score card for {name}", body)


def check_page(path: str, new_folder: str | None = None) -> None:
    """Refuse a bad path. `--html mine.py`, with FILE forgotten, must not replace a bot."""
    if Path(path).suffix.lower() not in (".html", ".htm") and os.path.lexists(path):
        raise BadInput(f"--html would replace {printable(path)}, which does not end in .html")
    if path in ("", "-"):
        raise BadInput("--html needs the name of a file")
    check_output_path(path, new_folder)


def save_page(path: str, page: str) -> None:
    """Write the page atomically, so that a browser that reloads never shows half of one."""
    with files.reporting_errors("write", printable(path)):
        files.write(os.path.realpath(path), page.encode(errors="replace"))
