"""The timing of an animation's frames."""

from tests.helpers import start
from yakcli.tui.animation import Animation
from yakcli.tui.board import Frame, Scene


def test_the_timer_of_a_skipped_animation_does_not_hurry_the_next():
    timers, scene = [], Scene(start())
    animation = Animation(lambda seconds, call: timers.append(call), lambda: None)
    animation.add([Frame(scene, 1)])
    assert animation.skip()
    animation.add([Frame(scene, 2)])
    animation.add([Frame(scene, 3)])
    stale, current = timers
    stale()
    assert [frame.seconds for frame in animation.frames] == [2, 3]
    current()
    assert ([frame.seconds for frame in animation.frames], len(timers)) == ([3], 3)
