"""scores.csv and scores.xlsx."""

import openpyxl
import pytest
from classroom_support import BO, CY, MARKS, POSTERIORS, entry, person, rows_in

pytestmark = MARKS

SUBTOTAL = "forward_backward (subtotal)"
FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def out(regraded, tmp_path):
    group = [person("Zoë Example", "00123"), person(FORMULA, "1e5")]
    metadata = {
        "s1": entry(*group, created_at="2021-03-01 10:00:00.000000000 Z"),
        "s2": entry(BO, created_at="2021-03-02 23:59:30.5 -08:00"),
        "s3": entry(CY),
    }
    regraded("out", {"s1": "right", "s2": "blank"}, metadata)
    return tmp_path / "out"


def test_the_csv_has_a_row_for_each_student_and_no_formula(out):
    columns = ("submission", "name", "sid", "score", POSTERIORS, SUBTOTAL, "submitted")
    assert [[row[name] for name in columns] for row in rows_in(out / "scores.csv")] == [
        ["s1", "Zoë Example", "00123", "10", "4", "10", "2021-03-01 10:00:00 UTC"],
        ["s1", f"'{FORMULA}", "1e5", "10", "4", "10", "2021-03-01 10:00:00 UTC"],
        ["s2", "Bo Sample", "002", "0", "0", "0", "2021-03-02 23:59:30 -08:00"],
        ["s3", "Cy Placeholder", "003", "", "", "", ""],
    ]


def test_the_workbook_keeps_ids_as_text_and_scores_as_numbers(out):
    sheet = openpyxl.load_workbook(out / "scores.xlsx").active
    columns = {title.value: cells for title, *cells in sheet.columns}
    values = {title: [cell.value for cell in cells] for title, cells in columns.items()}
    assert list(values) == list(rows_in(out / "scores.csv")[0])
    assert values["sid"] == ["00123", "1e5", "002", "003"]
    assert values["score"] == values[SUBTOTAL] == [10, 10, 0, None]
    assert values["submitted"][1:] == ["2021-03-01 10:00:00 UTC", "2021-03-02 23:59:30 -08:00", None]
    assert (columns["name"][1].value, columns["name"][1].data_type) == (FORMULA, "s")
