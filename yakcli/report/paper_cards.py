"""Blank score cards to print, with the rules."""

from yakcli.core.family import Ruleset
from yakcli.engine.variants import variant_of
from yakcli.report.printing import html_templates, printed_page


def cards_page(ruleset: Ruleset) -> str:
    template, name = html_templates("yakcli.report").get_template("cards.html"), ruleset.rules.name
    body = template.render(name=name, cards=ruleset.paper_cards(), variant=variant_of(ruleset))
    return printed_page(f"Score card for {name}", body)
