from collections import Counter
from itertools import product

from tests.helpers import play, start
from yakcli.core import generator
from yakcli.core.moves import NO_CHANCE, PASS, ROLL


def assert_even(counts, cells):
    """Chi-squared, within four standard deviations on either side."""
    expected = counts.total() / cells
    assert len(counts) == cells
    statistic = sum((count - expected) ** 2 / expected for count in counts.values())
    assert abs(statistic - (cells - 1)) < 4 * (2 * (cells - 1)) ** 0.5


def test_mix_is_splitmix64():
    words = [generator.mix(1234567 + n * generator.GOLDEN & generator.MASK) for n in (1, 2)]
    assert words == [6457827717110365317, 3203168211198807973]


def test_dice_are_fair_and_independent():
    first = start().position
    rolls = [first.resolve_chance(ROLL, NO_CHANCE, seed).dice for seed in range(30_000)]
    for a, b in product(range(5), repeat=2):
        if a < b:
            assert_even(Counter((roll[a], roll[b]) for roll in rolls), 36)
    second = play(start(), "roll").position
    again = [
        second.resolve_chance(second.legal_moves()[-1], NO_CHANCE, seed).dice
        for seed in range(30_000)
    ]
    assert_even(Counter((a[0], b[0]) for a, b in zip(rolls, again, strict=True)), 36)


def test_zazz_dice_and_the_card_die_are_fair():
    position = start("zazz-cards").position
    chances = [position.resolve_chance(ROLL, NO_CHANCE, seed) for seed in range(20_000)]
    assert_even(Counter(chance.dice[:4] for chance in chances), 4 * 6)
    assert_even(Counter(chance.dice[4:6] for chance in chances), 8 * 12)
    assert_even(Counter(chance.dice[6] for chance in chances), 20)
    cards = Counter(chance.card for chance in chances if chance.card_die)
    assert abs(cards.total() - 6000) < 4 * (20_000 * 0.3 * 0.7) ** 0.5
    assert_even(cards, 16)


def test_the_cross_is_fair():
    position = play(start(), "roll -d 12346", "score chance", "roll -d 12346").position
    crosses = Counter(
        position.resolve_chance(PASS, NO_CHANCE, seed).cross for seed in range(20_000)
    )
    assert "chance" not in crosses
    assert_even(crosses, 11)
