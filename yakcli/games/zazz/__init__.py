"""ZAZZ: a race with one throw of mixed dice a turn, with or without cards.

Every command imports the verbs, so they are here, apart from the code that plays them.
"""

from yakcli.core.moves import FINAL_DICE, THROWN_DICE, Verb

VERBS = (
    Verb(
        "roll",
        "In ZAZZ, a throw that no card can touch is scored at once. With real dice and ZAZZ Cards, "
        "end the throw with the word card when the d10 shows it, or with card=NAME for a real "
        "deck.",
        examples=("yak roll --dice '134 6 3 8 14 card'",),
        options=(THROWN_DICE,),
    ),
    Verb(
        "score",
        "In ZAZZ, give the points of a real throw, without a trick.",
        arguments="POINTS",
        options=(FINAL_DICE,),
    ),
    Verb("pass", "In ZAZZ it declines a MAY card, or lets another player's throw stand."),
    Verb(
        "card",
        "Play a ZAZZ card.\n\n"
        "Its dice are re-rolled, or it has its own effect, and the throw is scored. CARD may be "
        "left out when there is only one.",
        examples=("yak card", "yak card must-2 d6 d20", "yak card d6 d20 --dice 3,14"),
        arguments="[CARD] [DIE]...",
        arguments_help="The card, and the dice if it leaves a choice.",
        options=(THROWN_DICE,),
    ),
)
