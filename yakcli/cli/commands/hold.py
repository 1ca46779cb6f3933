"""The command `yak hold`."""

from yakcli.cli.change_game import play_move
from yakcli.cli.options import At, Faces, File, Json
from yakcli.core.moves import MoveRequest


def hold(faces: Faces = None, at: At = False, file: File = None, as_json: Json = False) -> None:
    """Keep dice out of the next throws.

    Held dice stay held until they are released or the turn ends. This never releases a die:
    faces that fit only by restating the held ones are read that way.

    Examples:
        yak hold 6 6
        yak hold --at 1 3
    """
    play_move(MoveRequest("hold", tuple(faces or ()), at=at), file, as_json)
