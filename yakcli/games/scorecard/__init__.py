"""Scorecard games, such as Yakzee, Yahtzee and Yatzy: throws, holds and a card of tricks.

Every command imports the verbs, so they are here, apart from the code that plays them.
"""

from yakcli.core.moves import FINAL_DICE, THROWN_DICE, Option, Verb

_AT = Option("--at", "Read the numbers as positions, from 1 on the left.")

VERBS = (
    Verb(
        "roll",
        "Throw the dice that are not held.",
        examples=("yak roll", "yak roll --hold 6,6,6", "yak roll --dice 1-1-5-3-1"),
        options=(
            Option(
                "--hold", "Hold just these dice first; none for no dice.", "FACES", repeats=True
            ),
            THROWN_DICE,
        ),
    ),
    Verb(
        "hold",
        "Keep dice out of the next throws.\n\n"
        "Held dice stay held until they are released or the turn ends. This never releases a die: "
        "faces that can only mean the dice already held are read that way.",
        examples=("yak hold 6 6", "yak hold --at 1 3"),
        arguments="[FACES]...",
        arguments_help="The dice, as in 6 6 or 66.",
        options=(_AT,),
    ),
    Verb(
        "release",
        "Release some held dice, or all of them.",
        examples=("yak release", "yak release 6", "yak release --at 3"),
        arguments="[FACES]...",
        arguments_help="The dice, as in 6 6 or 66.",
        options=(_AT,),
    ),
    Verb(
        "score",
        "End the turn by scoring a trick.\n\n"
        "At a table with real dice, this is the score pad. Before the turn's first throw, give the "
        "box's points, x for a cross, or the final dice. With x alone, yak draws Yakzee's random "
        "cross. To score a roll that is not part of a game, use yak eval.",
        examples=(
            "yak score sixes",
            "yak score sixes 18",
            "yak score run x",
            "yak score full-house --dice 33322",
        ),
        arguments="TRICK [POINTS]",
        arguments_help="A name, or a short form: 3x6, 6, 6s, 3k, 4k, fh. Then any points, or x.",
        options=(
            FINAL_DICE,
            Option("--extra", "With points: the dice were all alike, for the extra bonus."),
            Option("--first-throw", "With --dice: they were the turn's first throw."),
        ),
    ),
    Verb(
        "pass",
        "Take the random cross, or play no card.\n\n"
        "In Yakzee this is allowed only when the dice achieve no open trick.",
        examples=("yak pass", "yak pass --dice 12346"),
        options=(FINAL_DICE,),
    ),
)
