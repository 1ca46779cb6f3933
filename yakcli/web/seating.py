"""What a table keeps apart from its game: the link, the tokens and the host's choices."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256

import msgspec
from msgspec import Struct, field
from platformdirs import user_state_dir

from yakcli.core.errors import BadFile
from yakcli.core.text import shell_quoted
from yakcli.games.families import NEWEST_FORMAT
from yakcli.system import files
from yakcli.web.addresses import EVERY_ADDRESS

_MAX_BYTES = 2**20


def new_secret() -> str:
    """Return 128 random bits, as letters and digits that no chat program cuts off a link."""
    return secrets.token_hex(16)


def is_secret(given: str, secret: str) -> bool:
    """Compare in constant time, so that the time of an answer does not help a guess."""
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Seating(Struct, frozen=True):
    """All that a table needs to go on after a restart."""

    format: int = NEWEST_FORMAT
    link: str = field(default_factory=new_secret)  # The last part of the guests' address.
    host_token: str = field(default_factory=new_secret)
    tokens: dict[str, str] = {}  # By the name of each seat that a phone has taken.
    lobby: tuple[str, ...] | None = None  # The players of the next game, while it is being set up.
    is_pad: bool = False
    allows_hints: bool = False
    command: dict[str, object] = {}  # The options that opened the table, which a restart repeats.
    game_seed: int | None = None  # Tells the table's game from a later one in the same file.
    log_length: int = 0  # Of that game, when this was saved.
    flags: frozenset[str] = frozenset()  # Those of any run, which a restart does not apply again.
    host: str = EVERY_ADDRESS
    port: int = 0
    url: str | None = None
    runs: int = 0  # How often the server has started.

    def name_of(self, token: str) -> str | None:
        """Return the player whose token this is."""
        return next((name for name, own in self.tokens.items() if is_secret(token, own)), None)


class SeatingFile:
    """The seating of one game file. It is in the user's own folder, which is never shared."""

    def __init__(self, game_path: str) -> None:
        folder = os.environ.get("YAK_TABLES") or os.path.join(
            user_state_dir("yakcli", appauthor=False), "tables"
        )
        name = sha256(os.fsencode(os.path.realpath(game_path))).hexdigest()[:32]
        self.path, self._game_name = os.path.join(folder, name), shell_quoted(game_path)
        self._name = shell_quoted(self.path)

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep any other server away from the game."""
        with ExitStack() as stack:
            with files.reporting_errors("open", self._name):
                os.makedirs(os.path.dirname(self.path), 0o700, exist_ok=True)
                try:
                    stack.enter_context(files.lock(f"{self.path}.lock", wait=False, remove=True))
                except BlockingIOError:
                    raise BadFile(
                        f"{self._game_name} is already being served", "Name another file with -f"
                    ) from None
            yield

    def load(self) -> Seating | None:
        with files.reporting_errors("read", self._name):
            data = files.exists(self.path) and files.read(self.path, _MAX_BYTES)
        try:
            return msgspec.json.decode(data, type=Seating) if data else None
        except (msgspec.DecodeError, ValueError):
            raise BadFile(
                f"the link and the seats in {self._name} are damaged",
                "Go on with a new link: yak serve --new-link",
            ) from None

    def save(self, seating: Seating) -> None:
        with files.reporting_errors("save", self._name):
            os.close(os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o600))  # It keeps this mode.
            files.write(self.path, msgspec.json.encode(seating), like=os.stat(self.path))
