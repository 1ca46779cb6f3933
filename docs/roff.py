"""Man pages in roff, written from text and from the manual's Markdown."""

import re
import textwrap

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

DATE = "2026-12-29"  # The release date, so that generating again changes nothing.


def escape(text):
    marks = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", '"': r"\(dq", "^": r"\(ha"}
    marks["~"] = r"\(ti"
    return "".join(
        marks.get(char, char if char.isascii() else rf"\[u{ord(char):04X}]") for char in text
    )


def bold(text):
    return rf"\fB{escape(text)}\fR"


def _escape_dots(lines):
    return [r"\&" + line if line.startswith(".") else line for line in lines]


def filled(roff):
    return _escape_dots(textwrap.wrap(roff, 78, break_long_words=False, break_on_hyphens=False))


class Page:
    def __init__(self, name, section, summary):
        self.path = f"man/man{section}/{name}.{section}"
        self.lines = [f'.TH {name.upper()} {section} {DATE} yakcli "yakcli manual"', ".nh", ".ad l"]
        self.heading("Name")
        self.lines += filled(rf"{escape(name)} \- {escape(summary[0].lower() + summary[1:])}")

    def heading(self, title):
        self.lines.append(f'.SH "{escape(title.upper())}"')

    def _break(self):
        if not self.lines[-1].startswith(".SH"):
            self.lines.append(".PP")

    def paragraph(self, roff):
        self._break()
        self.lines += filled(roff)

    def item(self, tag, roff):
        self.lines += [".TP", tag, *filled(roff)]

    def code(self, text):
        self._break()
        self.lines += [".RS 2", ".nf", *_escape_dots(map(escape, text.splitlines())), ".fi", ".RE"]

    def markdown(self, text):
        """Add a Markdown page, without its title."""
        self.heading("Description")
        for node in SyntaxTreeNode(MarkdownIt().enable("table").parse(text)).children[1:]:
            if node.type == "heading":
                self.heading(node.children[0].content)
            elif node.type == "paragraph":
                self.paragraph(_inline(node))
            elif node.type == "fence":
                self.code(node.content)
            elif node.type == "bullet_list":
                for item in node.children:
                    self.lines += [r".IP \(bu 2", *filled(_inline(item))]
            elif node.type == "table":
                self._table(node)
            else:
                raise ValueError(f"{self.path}: no roff for {node.type}")

    def _table(self, table):
        (_, *headings), *rows = (
            [_inline(cell) for cell in row.children]
            for part in table.children
            for row in part.children
        )
        for tag, *cells in rows:
            labelled = (
                f"{heading}: {cell}." for heading, cell in zip(headings, cells, strict=True)
            )
            self.item(tag, " ".join(labelled if len(cells) > 1 else cells))

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"


def _inline(node):
    if node.type == "code_inline":
        return bold(node.content)
    if node.type == "softbreak":
        return " "
    return "".join(map(_inline, node.children)) if node.children else escape(node.content)


def references(names):
    return ", ".join(re.sub(r"^(.*)\.(\d)$", lambda m: f"{bold(m[1])}({m[2]})", n) for n in names)
