from datetime import UTC, date, datetime

import pytest


def column(reading_of, cells, heading="value"):
    table = f"{heading}\ttext\n" + "".join(f"{cell}\tSome words\n" for cell in cells)
    reading = reading_of("a.tsv", table)
    return [each.metadata.get(heading) for each in reading.documents], reading.warnings


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12", "-3", "n/a"], [12, -3, None]),
        (["007", "123"], ["007", "123"]),
        (["1234567890123456789012", "5"], ["1234567890123456789012", "5"]),
        (["4.5", "1,200", "4.5E+01"], [4.5, 1200, 45.0]),
        (["4,5", "1.200", "1\xa0200"], [4.5, 1200, 1200]),
        (["TRUE", "false"], [True, False]),
        (["2024-03-05", "5 March 2024", "Mar 5th, 2024"], [date(2024, 3, 5)] * 3),
        (["25/02/2024", "01/02/2024"], [date(2024, 2, 25), date(2024, 2, 1)]),
        (["2/25/2024", "1/2/2024 1:05 PM"], [date(2024, 2, 25), datetime(2024, 1, 2, 13, 5)]),
        (
            ["2024-03-05T10:30:00+01:00", "Tue Mar 05 09:30:00 +0000 2024"],
            [datetime(2024, 3, 5, 9, 30, tzinfo=UTC)] * 2,
        ),
        (
            ["3/25/2024 7:02 p.m.", "25 March 2024 at 7:02\u202fPM", "2024-03-25\xa019:02"],
            [datetime(2024, 3, 25, 19, 2)] * 3,
        ),
        (["2024-02-30", "March 2024"], ["2024-02-30", "March 2024"]),
    ],
)
def test_cells_get_their_meaning(reading_of, cells, values):
    found, warnings = column(reading_of, cells)
    assert (found, list(map(type, found)), warnings) == (values, list(map(type, values)), [])


@pytest.mark.parametrize("cell", ["01/02/2024", "1.234", "1,234"])
def test_an_ambiguous_value_stays_text_and_is_named(reading_of, cell):
    found, (warning,) = column(reading_of, [cell])
    assert found == [cell]
    assert cell in warning


def test_a_number_that_names_someone_stays_text(reading_of):
    assert column(reading_of, ["123"], "user_id") == (["123"], [])


def test_day_numbers_are_pointed_out(reading_of):
    assert "Excel's day numbers" in column(reading_of, ["45376"], "posted")[1][0]
