"""The registry lists the commands. Only the one that is run is imported and built.

A command's docstring is the one source of its help and its man page: a summary line,
paragraphs, and then "Examples:" with one command a line.
"""

import inspect
import os
import textwrap
from importlib import import_module
from typing import Annotated, Any

import typer
from typer._click import Command, Context, HelpFormatter
from typer.core import TyperArgument, TyperCommand, TyperGroup

from yakcli import __version__
from yakcli.cli.output import warn
from yakcli.core.errors import BadInput
from yakcli.core.text import pastable, quoted, suggestion
from yakcli.games.grammar import AMEND, MOVE_VERBS

# The module in commands/ that defines each command, as a function of the same name.
MODULES = {
    **dict.fromkeys([*MOVE_VERBS, "amend", "undo", "redo", "auto"], "moves"),
    **dict.fromkeys(["new", "show", "log", "moves"], "game"),
    **dict.fromkeys(["play", "replay", "practice"], "play"),
    **dict.fromkeys(["hint", "odds", "review", "solve", "simulate"], "coach"),
    **dict.fromkeys(["rules", "cache", "completion", "schema"], "setup"),
    "eval": "eval",
    "stats": "history",
}
# The commands under each heading of the help.
SECTIONS = {
    "Play": ["play", "new", *MOVE_VERBS, "undo", "redo", "auto"],
    "Mend": ["amend", "player"],
    "Look": ["show", "log", "moves", "eval", "rules"],
    "Study": ["hint", "odds", "review", "replay", "practice", "solve", "simulate"],
    "Recall": ["history", "stats"],
    "Compete": ["tournament", "bot"],
    "Set up": ["cache", "completion", "schema"],
}
# A group has a summary, and its file defines a function for each of its commands.
GROUPS = {
    "tournament": (
        "Run, change and report tournaments of bots.",
        ["run", "resume", "add", "drop", "report", "game"],
    ),
    "player": ("Add, drop and rename players in mid-game.", ["add", "drop", "rename"]),
    "history": ("List, add, show and remove finished games.", ["list", "add", "show", "remove"]),
    "bot": ("List, check and start writing bots.", ["list", "check", "new"]),
}
_PLAIN = {"history": "list"}  # What a group does when none of its commands is named.
SUMMARY = "Play, score and study the dice games Yakzee and ZAZZ."
FIRST_EXAMPLES = """\
yak play Ann bot:optimal  # a whole game, a key a move
yak play --pad Ann Bob    # keep score for real dice
yak new Ann Bob           # then: yak roll, yak hold 6 6, yak score sixes
yak eval 1-1-5-3-1        # what is this roll worth?"""
_GAME_SUFFIXES = (".json", ".json.bak")
_SETTINGS: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def _write_examples(examples: str | None, formatter: HelpFormatter) -> None:
    if examples:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {line}\n" for line in examples.splitlines()))


class _Command(TyperCommand):
    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        """Parse the arguments so that dice need no quotes: --dice 1 1 5 3 1 is one value."""
        joined: list[str] = []
        takes_words = bool(arguments_of(self))
        for word in args:
            follows_dice = joined[-2:-1] in (["-d"], ["--dice"], ["--hold"])
            is_dice = not takes_words or word[:1].isdigit() or "=" in word
            if (
                follows_dice
                and is_dice
                and not (word.startswith("-") or word.endswith(_GAME_SUFFIXES))
            ):
                joined[-1] += f" {word}"
            else:
                joined.append(word)
        if not ctx.resilient_parsing and any("-f" in each.opts for each in self.params):
            self._warn_of_stray_file(ctx, joined)
        return super().parse_args(ctx, joined)

    def _warn_of_stray_file(self, ctx: Context, args: list[str]) -> None:
        """Suggest -f for an argument that looks like a game's file, whatever comes of it."""
        values, surplus, _ = self.make_parser(ctx).parse_args(args.copy())
        words = list(surplus)
        for argument in arguments_of(self):
            value = values.get(argument.name or "") or ()
            words += [value] if isinstance(value, str) else value
        for word in () if values.get("file") else words:
            if word.endswith(_GAME_SUFFIXES) or (word in surplus and os.path.isfile(word)):
                option = f"-f {pastable(word)}"
                warn(f"{quoted(word)} is not read as the game's file; for that, give {option}")

    def collect_usage_pieces(self, ctx: Context) -> list[str]:
        return ["[OPTIONS]", *(argument.metavar or "" for argument in arguments_of(self))]

    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        _write_examples(self.epilog, formatter)


class _Group(TyperGroup):
    sections = SECTIONS
    file: str | None = None  # The file of all its commands. At the top, each has its own.

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        is_plain = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(
            ctx, [_PLAIN[self.file], *args] if is_plain and self.file in _PLAIN else args
        )

    def list_commands(self, ctx: Context) -> list[str]:
        return [name for section in self.sections.values() for name in section]

    def get_command(self, ctx: Context, cmd_name: str) -> Command | None:
        return self._build(cmd_name) if cmd_name in self.list_commands(ctx) else None

    def _build(self, name: str) -> Command:
        if self.file or name not in GROUPS:
            return _command(self.file or MODULES[name], name)
        about, commands = GROUPS[name]
        group = _Group(name=name, help=about, invoke_without_command=True, rich_markup_mode=None)
        group.sections, group.file = {"Commands": commands}, name
        return group

    def resolve_command(
        self, ctx: Context, args: list[str]
    ) -> tuple[str | None, Command | None, list[str]]:
        if args[0] not in (names := self.list_commands(ctx)):
            raise BadInput(f"there is no command {quoted(args[0])}", suggestion(args[0], names))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Context) -> Any:
        if not ctx._protected_args:
            print(self.get_help(ctx) if ctx.parent else _short_help())
        return super().invoke(ctx)

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, section in self.sections.items():
            with formatter.section(heading):
                rows = [(n.ljust(width), summary(self._build(n))) for n in section]
                formatter.write_dl(rows)

    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        _write_examples(self.epilog, formatter)
        formatter.write_paragraph()
        formatter.write_text(f"For more: {ctx.command_path} COMMAND --help, or man yak")


def _short_help() -> str:
    groups = "".join(f"  {heading:<8} {' '.join(names)}\n" for heading, names in SECTIONS.items())
    return (
        f"{SUMMARY}\n\nUsage: yak COMMAND [OPTIONS]\n\n{groups}\n"
        f"Try:\n{textwrap.indent(FIRST_EXAMPLES, '  ')}\n\n"
        "For more: yak --help, yak COMMAND --help, or man yak"
    )


def arguments_of(command: Command) -> list[TyperArgument]:
    return [each for each in command.params if isinstance(each, TyperArgument)]


def summary(command: Command) -> str:
    return (command.help or "").partition("\n")[0].removesuffix(".")


def _in_python(name: str) -> str:
    """Return a command's name in Python, with an underscore if Python has taken the name."""
    return f"{name}_" if name in ("list", "eval") else name


def _command(file: str, name: str) -> Command:
    module = import_module(f"{__package__}.commands.{file}")
    verb = {**MOVE_VERBS, AMEND.name: AMEND}.get(name) if file == "moves" else None
    function = module.command_for(verb) if verb else getattr(module, _in_python(name))
    text, _, examples = (inspect.getdoc(function) or "").partition("\n\nExamples:\n")
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, cls=_Command, help=text, epilog=inspect.cleandoc("\n" + examples))(function)
    return typer.main.get_command(app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"yak {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version and exit."),
    ] = False,
) -> None:
    """Declare the options that come before a command."""


def root_command() -> Command:
    app = typer.Typer(name="yak", add_completion=False, rich_markup_mode=None)
    app.callback(
        cls=_Group,
        help=SUMMARY,
        epilog=FIRST_EXAMPLES,
        invoke_without_command=True,
        context_settings=_SETTINGS,
    )(_options)
    return typer.main.get_command(app)
