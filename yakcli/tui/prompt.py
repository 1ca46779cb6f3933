"""A prompt takes a line of text at the foot of a screen."""

from rich.text import Text

from yakcli.core.text import printable
from yakcli.tui.screen import key_line
from yakcli.views.terminal import ACCENT, RenderOptions

_LONGEST = 200


def edited(text: str, key: str) -> str:
    if key == "backspace":
        return text[:-1]
    return (text + key)[:_LONGEST] if len(key) == 1 and printable(key) == key else text


def typing_line(lead: str, text: str, width: int) -> Text:
    """Show what is typed, with a cursor. Of too long a line, the end shows."""
    return Text.assemble((lead, ACCENT), text[-max(1, width - len(lead) - 2) :], ("_", "blink"))


class Prompt:
    def __init__(self, lead: str, advice: str, text: str = "") -> None:
        self.lead, self.advice, self.text = lead, advice, text

    def footer(self, render: RenderOptions) -> list[Text]:
        keys = key_line([("Enter", "do it"), ("Esc", "go back")], render)
        return [typing_line(self.lead, self.text, render.width), *keys]
