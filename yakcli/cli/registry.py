"""The table of commands, and their construction with Typer.

Only the command that is run is imported and built. Its docstring is the source of both its help and
its man page: a summary line, paragraphs, and then "Examples:" with one command a line.

This is the only module that uses Typer's private names.
"""

import inspect
from collections.abc import Mapping
from importlib import import_module
from itertools import pairwise
from shutil import get_terminal_size
from typing import Annotated, Any

import typer
from msgspec import Struct
from typer._click import Command as Command
from typer._click import Context, HelpFormatter
from typer._click.exceptions import ClickException, UsageError
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from yakcli import __version__
from yakcli.cli.options import expand_groups
from yakcli.cli.output import warn
from yakcli.cli.quick_move import GAME_SUFFIXES, join_dice
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted, shell_quoted, suggestion
from yakcli.games.grammar import MOVE_VERBS, VERBS
from yakcli.system.platforms import IS_WINDOWS


class CommandGroup(Struct, frozen=True):
    """A command with subcommands, which are functions in the module of the group's name."""

    summary: str
    commands: tuple[str, ...]
    default: str | None = None  # The subcommand to run when none is named.


# The commands under each heading of the help. "new": "game" means new() in commands/game.py.
# The help describes those of the first heading, which a player needs most, and only names the rest.
SECTIONS: Mapping[str, Mapping[str, str | CommandGroup]] = {
    "Play": {
        "play": "play",
        "serve": "serve",
        "rules": "setup",
        "hint": "coach",
        "strategy": "strategy",
        "stats": "history",
    },
    "Move": {
        "new": "game",
        **dict.fromkeys([*MOVE_VERBS, "undo", "redo", "auto", "amend"], "moves"),
        "player": CommandGroup(
            "Add, drop and rename players in mid-game.", ("add", "drop", "rename")
        ),
    },
    "View": {
        "show": "game",
        "log": "game",
        "moves": "game",
        "eval": "eval",
        "history": CommandGroup(
            "List, add, import and correct finished games.",
            ("list", "add", "import", "show", "rename", "remove"),
            default="list",
        ),
    },
    "Study": {
        "odds": "coach",
        "review": "coach",
        "replay": "play",
        "practice": "play",
        "solve": "coach",
        "simulate": "coach",
        "balance": "balance",
    },
    "Compete": {
        "tournament": CommandGroup(
            "Run, change and report tournaments of bots.",
            ("run", "resume", "add", "drop", "report", "game"),
        ),
        "bot": CommandGroup("List, check and start writing bots.", ("list", "check", "new")),
    },
    "Set up": {"cache": "setup", "completion": "setup", "schema": "setup"},
}
SUMMARY = "Play, score and study dice games: Yakzee, ZAZZ, Yahtzee and more."
FIRST_EXAMPLES = """\
yak play Ann bot:optimal  # play Yakzee against a bot, by mouse or keys
yak play --pad Ann Bob    # keep score for real dice
yak rules                 # list the games; choose one with -r NAME
yak new Ann Bob           # play by commands, starting with: yak roll
yak eval 1-1-5-3-1        # what does this roll score?"""
_OR_MAN = "" if IS_WINDOWS else ", or man yak"
_HELP_FLAGS = ["-h", "--help"]


class _Command(TyperCommand):
    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        if any("-f" in param.opts for param in self.params):
            valued = {flag for each in options_of(self) if not each.is_flag for flag in each.opts}
            for before, word in pairwise(["", *args]):
                if word.endswith(GAME_SUFFIXES) and word[0] != "-" and before not in valued:
                    warn(f"for {quoted(word)} to be the game's file, give -f {shell_quoted(word)}")
        return super().parse_args(ctx, join_dice(args, takes_words=bool(arguments_of(self))))

    def collect_usage_pieces(self, ctx: Context) -> list[str]:
        return ["[OPTIONS]", *(argument.metavar or "" for argument in arguments_of(self))]

    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        if self.epilog:
            with formatter.section("Examples"):
                formatter.write("".join(f"  {line}\n" for line in self.epilog.splitlines()))


class _LazyGroup(TyperGroup):
    sources: Mapping[str, str | CommandGroup] = {
        name: source for section in SECTIONS.values() for name, source in section.items()
    }
    default: str | None = None

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        starts_with_option = args and args[0].startswith("-")
        if self.default and (not args or (starts_with_option and args[0] not in _HELP_FLAGS)):
            args = [self.default, *args]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: Context) -> list[str]:
        return list(self.sources)

    def get_command(self, ctx: Context, cmd_name: str) -> Command | None:
        source = self.sources.get(cmd_name)
        return _build(cmd_name, source) if source else None

    def resolve_command(
        self, ctx: Context, args: list[str]
    ) -> tuple[str | None, Command | None, list[str]]:
        if args[0] not in (names := self.list_commands(ctx)):
            raise BadInput(f"there is no command {quoted(args[0])}", suggestion(args[0], names))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Context) -> Any:
        if not ctx._protected_args:
            print(self.get_help(ctx) if ctx.parent else _overview(ctx, is_short=True))
        return super().invoke(ctx)

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(_summaries(self.sources))

    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text(f"For more: {ctx.command_path} COMMAND --help{_OR_MAN}")


class _Root(_LazyGroup):
    def format_help(self, ctx: Context, formatter: HelpFormatter) -> None:
        formatter.write(_overview(ctx, is_short=False))


def _overview(ctx: Context, is_short: bool) -> str:
    """Return the help of `yak` itself, which fits a screen of 80 by 24."""
    formatter = ctx.make_formatter()
    formatter.width = min(formatter.width, get_terminal_size().columns)  # Click's least is 50.
    formatter.write_text(SUMMARY)
    examples = [line.partition("#") for line in FIRST_EXAMPLES.splitlines()]
    with formatter.section("Start here"):
        rows = [(command.strip(), f"#{comment}") for command, _, comment in examples]
        formatter.write_dl(rows, col_max=formatter.width // 3)
    rows = [(f"{heading}:", " ".join(names)) for heading, names in SECTIONS.items()]
    if not is_short:
        rows[:1] = _summaries(SECTIONS["Play"])
    formatter.write_paragraph()
    formatter.write_text("Usage: yak COMMAND [OPTIONS], or yak --version")
    with formatter.indentation():
        formatter.write_dl(rows)
    formatter.write_paragraph()
    longer = "yak --help, " if is_short else ""
    formatter.write_text(f"For more: {longer}yak COMMAND --help{_OR_MAN}")
    return formatter.getvalue().rstrip()


def _summaries(sources: Mapping[str, str | CommandGroup]) -> list[tuple[str, str]]:
    return [(name, summary(_build(name, source))) for name, source in sources.items()]


def _build(name: str, source: str | CommandGroup) -> Command:
    if isinstance(source, str):
        return _build_command(name, source)
    group = _LazyGroup(
        name=name, help=source.summary, invoke_without_command=True, rich_markup_mode=None
    )
    group.sources = dict.fromkeys(source.commands, name)
    group.default = source.default
    return group


def _build_command(name: str, module_name: str) -> Command:
    module = import_module(f"{__package__}.commands.{module_name}")
    # A function is named list_ or import_ where its name is one of Python's.
    function = getattr(module, f"{name}_", None) or getattr(module, name, None)
    if function is None:
        function = module.command_for(VERBS[name])
    text, _, examples = (inspect.getdoc(function) or "").partition("\n\nExamples:\n")
    epilog = inspect.cleandoc("\n" + examples)
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, cls=_Command, help=text, epilog=epilog)(expand_groups(function))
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
        cls=_Root,
        help=SUMMARY,
        epilog=FIRST_EXAMPLES,
        invoke_without_command=True,
        context_settings={"help_option_names": _HELP_FLAGS, "max_content_width": 100},
    )(_options)
    return typer.main.get_command(app)


def run_command(arguments: list[str]) -> int:
    """Parse a command line and run it. Return the exit code, or raise BadInput for bad usage."""
    root = root_command()
    try:
        with root.make_context("yak", arguments) as context:
            root.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except ClickException as error:
        command = error.ctx.command_path if isinstance(error, UsageError) and error.ctx else "yak"
        raise BadInput(f"{error.format_message()}\nSee: {command} --help") from None
    return 0


def subcommands(command: Command) -> list[Command]:
    """Build all the commands of a group. Any other command has none."""
    sources = command.sources if isinstance(command, _LazyGroup) else {}
    return [_build(name, source) for name, source in sources.items()]


def arguments_of(command: Command) -> list[TyperArgument]:
    return [param for param in command.params if isinstance(param, TyperArgument)]


def options_of(command: Command) -> list[TyperOption]:
    return [param for param in command.params if isinstance(param, TyperOption)]


def summary(command: Command) -> str:
    return (command.help or "").partition("\n")[0].removesuffix(".")
