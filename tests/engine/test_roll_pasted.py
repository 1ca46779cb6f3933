import pytest

from tests.engine.rollfiles import WHO, complains, reads, score


@pytest.mark.parametrize(
    "data",
    [
        "| who | dice |\n|---|:--:|\n| Zoë | `11531` |\n| **Bob** | **2 3 4 5 6** |",
        "who | dice\n--- | ---\nZoë | 11531\nBob | 23456",
        "## Friday\n\n| who | wurf |\n|-----+------|\n| Zoë | 11531 |\n| Bob | 2,3,4,5,6 |",
        "+---+---+\n| who | dice |\n+===+===+\n| Zoë | 11531 |\n+---+---+\n| Bob | 23456 |\n+---+",
        "┏━━┳━━┓\n┃ who ┃ dice ┃\n┡━━╇━━┩\n│ Zoë │ 11531 │\n│  │  │\n│ Bob │ 23456 │\n└──┴──┘",
        " who | dice\n-----+-----\n Zoë | 11531\n Bob | 23456\n(2 rows)",
        "```\n|\xa0who\xa0|\xa0dice\xa0|\n|\xa0Zoë\xa0|\xa011531\xa0|\n|Bob|23456|\n```",
        "who\tD\xa01\tD 2\tD 3\tD 4\tD 5\nZoë\t1\xa0\t1\t5\t3\t1\n\xa0\nBob\t2\t3\t4\t5\t6",
    ],
)
def test_tables_with_borders(yak, data):
    reads(yak, data, WHO)


@pytest.mark.parametrize(
    "data",
    [
        "| 1 | 2 | 3 | 4 | 5 |\n|-|-|-|-|-|\n| 1 | 1 | 5 | 3 | 1 |\n| 2 | 3 | 4 | 5 | 6 |",
        "| Dice |\n| --- |\n| 11531 |\n| 23456 |",
        "┌───┐\n│ 1 │ 1 │ 5 │ 3 │ 1 │\n│ 2 │ 3 │ 4 │ 5 │ 6 │\n└───┘",
        "- 1 1 5 3 1\n  - 2,3,4,5,6",
        "* 11531\n◦ 23456",
        "- [x] 11531\n- [ ] 23456",
        "1. 1,1,5,3,1\n2. 23456",
        "9) 1 1 5 3 1\n10) 2, 3, 4, 5, 6",
    ],
)
def test_lists_and_tables_of_dice_alone(yak, data):
    reads(yak, data)


def test_the_number_of_an_item_is_no_die(yak):
    complains(yak, "1) 2 3 4 5\n2) 11531\n3) 23456", ["line 1: four dice"])


def test_a_framed_cell_is_plain_text(yak):
    data = '| who | dice |\n| "Al \\| Cy | 11531 |\n| Bob" | 23456 |'
    reads(yak, data, [{"who": '"Al | Cy'}, {"who": 'Bob"'}])


def test_one_to_five_is_a_run_unless_a_rule_follows(yak):
    assert score(yak, "|1|2|3|4|5|\n|6|6|6|6|6|", "--points").out == "40\n50\n"
    result = score(yak, "|1|2|3|4|5|\n+---+\n|6|6|6|6|6|", "--points")
    assert (result.out, "line 1 was taken as a header" in result.err) == ("50\n", True)
