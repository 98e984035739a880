"""`read_table` gives the numbers that were written, however they were saved, or says why not."""

import csv
import io
import random
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from course_lib import CourseError
from course_lib.tables import limits, read_table

ARABIC = str.maketrans("0123456789.,", "٠١٢٣٤٥٦٧٨٩٫٬")
PERSIAN = str.maketrans("0123456789.,", "۰۱۲۳۴۵۶۷۸۹٫٬")
EUROPEAN = str.maketrans(".,", ",.")

HEAD = "name,x,y\n"
BODY = "Ali,1.5,30\nSara,2,41\nOmar,4.25,57\nHind,7,90\n"
CLEAN = {"name": ["Ali", "Sara", "Omar", "Hind"], "x": [1.5, 2, 4.25, 7], "y": [30, 41, 57, 90]}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "جدول (1).csv"
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def notes(table):
    return "\n".join(table.attrs["notes"])


def as_csv(rows, separator=",", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def as_xls(**sheets):
    book, file = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.write(i, j, value)
    book.save(file)
    return file.getvalue()


def with_parts(workbook, changes):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content)
    return file.getvalue()


def test_a_clean_file_reads_as_in_pandas(read):
    random_numbers = np.random.default_rng(0).normal(size=(300, 3)) * [1e-9, 1, 1e18]
    text = pd.DataFrame(random_numbers, columns=list("abc")).assign(d="word").to_csv(index=False)
    pd.testing.assert_frame_equal(read(text), pd.read_csv(io.StringIO(text)), rtol=1e-6, atol=0)
    np.testing.assert_array_equal(read(text)[list("abc")], random_numbers)


@pytest.mark.parametrize("seed", range(120))
def test_any_mix_of_habits_gives_the_numbers_written(read, seed):
    rng = random.Random(seed)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1256"])
    digits = rng.choice([{}, EUROPEAN] if encoding == "cp1256" else [{}, EUROPEAN, ARABIC, PERSIAN])
    pattern = rng.choice(["{:.2f}", "{:,.2f}", " {:.2f} ", "\u200f{:,.2f}", "{:.2f}%", "${:,.2f}"])
    values = [[rng.randint(-(10**7), 10**7) / 100 for _ in "xy"] for _ in range(rng.randint(3, 30))]
    labels = [rng.choice(["جدة", "أبها, عسير", "Ha'il", 'the "old" town', "a;b"]) for _ in values]

    def written(row):
        return [pattern.format(value).translate(digits) for value in row]

    rows = [[label, *written(row)] for label, row in zip(labels, values, strict=True)]
    header = ["المدينة", "س", "ص"]
    if rng.random() < 0.3:
        header, rows = ["", *header], [[i, *row] for i, row in enumerate(rows)]
    if rng.random() < 0.3:
        rows.append([""] * (len(header) - 3) + ["المجموع", *written(np.sum(values, axis=0))])
    for extra in ([], header):
        if rng.random() < 0.3:
            rows.insert(rng.randint(1, len(values) - 1), extra)
    titles = rng.choice([[], [["تقرير سنة 2024"]], [["Report"], ["Year", 2024], []]])
    text = as_csv([*titles, header, *rows], rng.choice(",;\t"), rng.choice(["\n", "\r\n", "\r"]))

    table = read(text.encode(encoding))
    assert list(table) == ["المدينة", "س", "ص"]
    assert table["المدينة"].tolist() == labels
    assert table[["س", "ص"]].to_numpy().tolist() == values
    assert table.index.tolist() == list(range(len(values)))


@pytest.mark.parametrize("seed", range(60))
def test_a_mangled_file_gives_a_table_or_a_course_error(read, seed):
    rng = random.Random(seed)
    pieces = ["", "", "1", "2.5", "1,234", "2020", "2021", "x", "Total", "NA", "٣", '"', "5%", "0"]
    rows = [rng.choices(pieces, k=rng.randint(0, 4)) for _ in range(rng.randint(1, 8))]
    try:
        table = read(as_csv(rows, rng.choice(",;\t")))
    except CourseError as error:
        assert str(error).endswith(".")
    else:
        assert table.columns.is_unique
        assert 0 < len(table) <= len(rows)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("١٬٢٣٤٫٥", 1234.5),
        ("۱۲۳", 123),
        ("٣،٥", 3.5),
        ("1.234,5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1,234,567", 1234567),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("−4.5", -4.5),
        ("(4.5)", -4.5),
        ("4.5-", -4.5),
        ("\u061c-٤", -4),
        ("-$5", -5),
        ("١٢٪", 12),
        ("250 ر.س.", 250),
        ("ر.س 250", 250),
        ("SAR 1,250.50", 1250.5),
        ("1.5E-3", 0.0015),
        (".5", 0.5),
    ],
)
def test_ways_to_write_a_number(read, cell, value):
    assert read(as_csv([["a", "b"], [1, cell], [2, cell]], "\t"))["b"].tolist() == [value, value]


@pytest.mark.parametrize("cell", ["1,23,4", "31.01.2024", "2024-01", "10-20", "<5", "5k", "inf", "1e999", "1 2", "--5"])
def test_a_cell_that_is_no_number_is_named(read, cell):
    table = read(as_csv([["a", "b"], [1, 10], [2, cell], [3, 35], [4, 40]]))
    np.testing.assert_array_equal(table["b"], [10, np.nan, 35, 40])
    assert f"3 «{cell}»" in notes(table)


@pytest.mark.parametrize("cell", ["", "NULL", "n/a", "-", "#N/A", "#DIV/0!", "غير متوفر"])
def test_a_missing_value_keeps_its_row(read, cell):
    table = read(f"a,b\n1,{cell}\n2,5\n3,{cell}\n")
    np.testing.assert_array_equal(table, [[1, np.nan], [2, 5], [3, np.nan]])
    assert "Missing values in column «b»: 2." in notes(table)


def test_text_stays_as_written(read):
    table = read("code,x\nNA,1\n=SUM(A1),2\n<script>,3\nحي ٣,4\n,5\n")
    assert table["code"][:4].tolist() == ["NA", "=SUM(A1)", "<script>", "حي ٣"]
    assert pd.isna(table["code"][4])


@pytest.mark.parametrize("cells", [["$5", "€6", "$7"], ["5%", "0.06", "7%"], ["1", "few", "many"]])
def test_a_mixed_column_stays_text_and_says_so(read, cells):
    table = read(as_csv([["a", "b"], *enumerate(cells)]))
    assert table["b"].tolist() == cells
    assert "«b» is kept as text" in notes(table)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a;b\n1;1,234\n2;2,5\n", 1.234),
        ("a;b\n1;1,234\n2;2.5\n", 1234),
        ("a;b\n1,5;1,234\n2;2\n", 1.234),
        ("a;b\n1,5;1.234\n2;2\n", 1234),
        ("a;b\n1.5;1,234\n2;2,5\n", 1.234),
        ("a,b\n1,1.234\n2,2\n", 1.234),
    ],
)
def test_a_doubtful_number_is_settled_by_its_column_then_the_file(read, text, value):
    table = read(text)
    assert table["b"][0] == value
    assert f"= {value}" in notes(table)


@pytest.mark.parametrize("text", ["a;b\n1;1,234\n2;5\n", 'a,b\n1,"1,234"\n2,5\n', "a;b\n1;1,234\n2;2,5\n3;2.5\n"])
def test_a_number_that_nothing_settles_needs_decimal(read, text):
    with pytest.raises(CourseError, match=r"«b», row 2, «1,234».*decimal="):
        read(text)
    assert read(text, decimal=".")["b"][0] == 1234
    assert read(text, decimal=",")["b"][0] == 1.234


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Report\n\n" + HEAD + BODY, "1 «Report»"),
        ("Year,2024\nRows,4\n" + HEAD + BODY, "2 «Rows 4»"),
        (",Measures,\n" + HEAD + BODY, "1 «Measures»"),
        (HEAD + ",-,-\n" + BODY, "2 «- -»"),
        (HEAD + ",cm,kg\n" + BODY, "2 «cm kg»"),
        (HEAD + BODY.replace("Omar", ",,\n\nOmar"), "Empty rows left out: 2."),
        (HEAD + BODY.replace("Omar", HEAD + "Omar"), "4 «name x y»"),
        (HEAD + BODY + "Total,14.75,218\nSource: a survey,,\n", "7 «Source: a survey»"),
        (HEAD + BODY + "الإجمالـــي,,218\nالمتوسط,3.7,54.5\n", "Total rows left out: 2."),
        (HEAD + BODY + ",14.75,218\n", "6 «14.75 218»"),
        (HEAD + "Total,14.75,218\n" + BODY, "2 «Total 14.75 218»"),
        (HEAD + BODY.replace("Omar", "Subtotal,3.5,71\nOmar") + "Subtotal,11.25,147\n", "left out: 2."),
        (HEAD + BODY + "\ncity,area,people\nAbha,3,4\n", "another table below, left out: 2."),
        (pd.DataFrame(CLEAN).to_csv(), "only numbers the rows"),
        (pd.DataFrame(CLEAN).to_csv(index_label="Unnamed: 0"), "only numbers the rows"),
        (HEAD.replace("\n", ",,,\n") + BODY.replace("\n", ",,mean,3\n") + ",,,,sd,1\n", "nothing else: 1."),
        (HEAD.replace("\n", ",z\n") + BODY.replace("\n", ",\n"), "no values, left out: 1 (z)"),
    ],
)
def test_what_surrounds_the_table_is_left_out_and_noted(read, text, note):
    table = read(text)
    assert table.to_dict("list") == CLEAN
    assert note in notes(table)


@pytest.mark.parametrize(
    "text",
    [
        "name,y\nAli,absent\nSara,2\nOmar,3\nHind,9\n",
        "name,y\nAli,1\nSara,2\nOmar,4\nHind,\n",
        "name,y\nShell,1\nBP,2\nAramco,9\nTotal Energies,4\n",
        "x,y\n1,2\n2,4\n3,6\n6,12\n",
        "name,grade,y\nAli,جيد,80\nSara,ممتاز,95\nOmar,ضعيف,40\nHind,متوسط,65\n",
        "sex,age\nMale,70\nTotal,72\nMale,71\nTotal,73\n",
        "name,a,b\nAli,1,2\n\nSara,absent,absent\nOmar,3,4\nHind,5,9\n",
        "name,year\nAli,2001\nSara,2002\nOmar,1999\nHind,2005\n",
        ",y\n2010,1\n2011,5\n2012,3\n2013,2\n",
        "name,a,b\nAli,absent,absent\nSara,1,2\nOmar,3,4\nHind,5,9\n",
        "x\n1\n5\n3\n2\n",
    ],
)
def test_data_that_resembles_clutter_is_kept(read, text):
    assert read(text).shape == (4, text.split("\n")[0].count(",") + 1)


def test_totals_can_be_kept(read):
    assert read(HEAD + BODY + "Total,14.75,218\n", keep_totals=True)["y"].tolist() == [30, 41, 57, 90, 218]


@pytest.mark.parametrize("text", ["1,5;2,5\n3,5;4,5\n", "1.5,2.5\n3.5,4.5\n", "1,5\t2,5\n3,5\t4,5\n"])
def test_no_header(read, text):
    assert read(text).to_dict("list") == {"column_1": [1.5, 3.5], "column_2": [2.5, 4.5]}


@pytest.mark.parametrize("head", ["city,2023,2024", "city,١٤٤٥,١٤٤٦", "0,1,2"])
def test_numbers_as_column_names(read, head):
    table = read(head + "\n" + BODY)
    assert (list(table), len(table)) == (head.split(","), 4)


def test_a_first_row_that_could_be_either_needs_header(read):
    text = "Ali,2000\nSara,3500\nOmar,4100\n"
    with pytest.raises(CourseError, match="header=1"):
        read(text)
    assert len(read(text, header=None)) == 3
    assert list(read(text, header=1)) == ["Ali", "2000"]


def test_names_become_typeable_and_distinct(read):
    table = read("a,a ,a_2,,الـعمر\u200b  ﻻ\xa0m²\n5,6,7,8,9\n")
    assert list(table) == ["a", "a_2_", "a_2", "column_4", "العمر لا m2"]


def test_a_header_over_two_rows_is_joined(read):
    assert list(read("city,Sales,,Cost\n,2023,2024,\nAbha,5,6,7\nJazan,8,9,3\n")) == [
        "city",
        "Sales 2023",
        "2024",
        "Cost",
    ]


@pytest.mark.parametrize("save", [as_xlsx, as_xls])
def test_workbooks(read, save):
    data = [[], ["", "Title"], ["", "x", "y"], ["", 1.234, "2,5"], ["", 0.1 + 0.2, "٣"], ["", 3, 1.125]]
    book = save(cover=[["About"]], data=data, more=[["z"], [7]])
    table = read(book)
    np.testing.assert_allclose(table[["x", "y"]], [[1.234, 2.5], [0.3, 3], [3, 1.125]], rtol=1e-15)
    assert "cover, more" in notes(table)
    assert read(book, decimal=",", header=3).equals(table)
    assert read(book, sheet="more")["z"].tolist() == read(book, sheet=3)["z"].tolist() == [7]
    with pytest.raises(CourseError, match="cover, data, more"):
        read(book, sheet="other")
    with pytest.raises(CourseError, match="damaged"):
        read(book[:600])


@pytest.mark.parametrize("text", ["س،ص\n1٫5،2\n3٫5،4\n", "س؛ص\n1,5؛2\n3,5؛4\n", "a, cm;b, kg\n1,5;2,0\n3,5;4,0\n"])
def test_separators_that_also_appear_in_numbers_and_names(read, text):
    assert read(text).to_numpy().tolist() == [[1.5, 2], [3.5, 4]]


def test_encoding_and_separator_can_be_set(read):
    table = read("año:y\n1:2\n".encode("cp1252"), encoding="cp1252", separator=":")
    assert table.to_dict("list") == {"año": [1], "y": [2]}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (HEAD, {}, "no rows of data"),
        (HEAD + BODY + "Nora,3,1,250\n", {}, "Row 6 has more cells"),
        (HEAD + '"' + BODY, {"separator": ","}, "Row 2 has a misplaced quotation mark"),
        ((HEAD + BODY).encode("utf-16-le"), {}, "encoding="),
        (random.Random(0).randbytes(3000), {}, "not a CSV or Excel file"),
        ("س,ص".encode("cp1256"), {"encoding": "utf-8"}, "cannot be read as utf-8"),
        (HEAD + BODY, {"encoding": "arabic windows"}, "cannot be read as"),
        (HEAD + BODY, {"header": 0}, "counting from 1"),
        (HEAD + BODY, {"header": [1, 2]}, "counting from 1"),
        (HEAD + BODY, {"decimal": ";"}, "Set decimal"),
        (HEAD + BODY, {"separator": "tab"}, "one character"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(CourseError, match=message):
        read(content, **options)


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(CourseError, match="no file at"):
            read_table(path)


@pytest.mark.parametrize(
    ("limit", "size", "message"),
    [("MAX_ROWS", 5, "more rows"), ("MAX_COLUMNS", 3, "more columns"), ("MAX_CELLS", 15, "more cells")],
)
def test_a_limit_admits_its_own_size_and_no_more(read, monkeypatch, limit, size, message):
    monkeypatch.setattr(limits, limit, size)
    assert len(read(HEAD + BODY)) == 4
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(CourseError, match=message):
        read(HEAD + BODY)


def test_a_large_file_is_refused(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_MB * 10**6 + 1)
    with pytest.raises(CourseError, match="larger than"):
        read_table(path)


@pytest.mark.parametrize("address", ["XFD1048576", "CU400000"])
def test_a_workbook_with_one_far_cell_is_refused(read, address):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active[address] = 1
    book.save(file)
    with pytest.raises(CourseError, match="than the limit"):
        read(file.getvalue())


def test_a_workbook_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_MB", 1)
    book = as_xlsx(data=[["x"], [1]])
    one_text_in_many_cells = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 30_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": '<c t="s"><v>0</v></c>' * 50,
    }
    for changes in ({"xl/styles.xml": " " * 10**6}, one_text_in_many_cells):
        with pytest.raises(CourseError, match="unpacks"):
            read(with_parts(book, changes))
