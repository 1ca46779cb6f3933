"""The command `yak completion`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument

from yakcli.cli.output import write_bytes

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
    write_bytes((Path(__file__).parents[1] / "shells" / SCRIPTS[shell]).read_bytes())
