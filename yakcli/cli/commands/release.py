"""The command `yak release`."""

from yakcli.cli.change_game import play_move
from yakcli.cli.options import At, Faces, File, Json
from yakcli.core.moves import MoveRequest


def release(faces: Faces = None, at: At = False, file: File = None, as_json: Json = False) -> None:
    """Let go of some held dice, or of all.

    Examples:
        yak release
        yak release 6
        yak release --at 3
    """
    play_move(MoveRequest("release", tuple(faces or ()), at=at), file, as_json)
