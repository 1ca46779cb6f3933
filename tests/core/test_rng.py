from collections import Counter
from itertools import product

import pytest

from tests.helpers import play, start
from yakcli.core import rng
from yakcli.core.dice import Die
from yakcli.core.moves import NO_CHANCE, PASS, ROLL


def assert_even(counts, cells):
    """Chi-squared, within four standard deviations on either side."""
    expected = counts.total() / cells
    assert len(counts) == cells
    statistic = sum((count - expected) ** 2 / expected for count in counts.values())
    assert abs(statistic - (cells - 1)) < 4 * (2 * (cells - 1)) ** 0.5


def test_mix_is_splitmix64():
    words = [rng.mix(1234567 + n * rng.GOLDEN & rng.MASK) for n in (1, 2)]
    assert words == [6457827717110365317, 3203168211198807973]


def splitmix64(state, steps=0):
    """Return the published generator's output after so many steps, with nothing of yak's."""
    z = (state + steps * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ (z // 2**30)) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ (z // 2**27)) * 0x94D049BB133111EB % 2**64
    return z ^ (z // 2**31)


def test_the_reference_gives_the_published_outputs():
    assert [splitmix64(1234567, n) for n in (1, 2)] == [6457827717110365317, 3203168211198807973]


@pytest.mark.parametrize(
    ("seed", "stream", "where", "bits"),
    [
        (0, 1, 0, 5157802389507861277),
        (1, 2, 65536, 12955494213207148803),
        (9007199254740991, 7, 4503599627370501, 11500510064515103784),
    ],
)
def test_a_word_is_an_output_of_splitmix64(seed, stream, where, bits):
    assert splitmix64(splitmix64(seed), stream * 2**60 + where) == bits
    assert rng.random_u64(seed, stream, where) == bits


@pytest.mark.parametrize(
    ("seed", "number", "expected"),
    [(1, 0, 7420274084652953), (1, 1, 7686559569765702), (42, 4294967303, 56967466123564)],
)
def test_a_series_of_seeds_is_the_low_53_bits_of_stream_6(seed, number, expected):
    assert splitmix64(splitmix64(seed), 6 * 2**60 + number) % 2**53 == expected
    assert rng.nth_seed(seed, number) == expected


def test_a_counter_keeps_its_fields_apart():
    assert rng.counter(1, 2, 3, 4) == 0x01_02_0000003_0004
    assert rng.counter(0xAB, 0xCD, 0x1234567, 0x89EF) == 0xAB_CD_1234567_89EF


def test_a_row_of_dice_is_the_digits_of_the_bits_from_the_lowest():
    assert rng.row_of_dice(int("3502410", 6), 5, Die.numbered(6).faces) == (1, 2, 5, 3, 1)
    bits = splitmix64(1234567, 1)  # It ends in 5317.
    assert rng.row_of_dice(bits, 4, Die.numbered(10).faces) == (8, 2, 4, 6)
    assert rng.row_of_dice(int("120", 3), 3, (6, 6, 0)) == (6, 0, 6)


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
