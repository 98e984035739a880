"""`read_table` gives the numbers that were written, however they were saved, or says why not."""

import csv
import datetime
import io
import pickle
import random
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from course_lib import CourseError
from course_lib.tables import limits, read_table, understand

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
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1256"])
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


@pytest.mark.parametrize("cell", ["1,23,4", "31.01.2024", "2024-01", "10-20", "<5", "5x", "inf", "1e999", "1 2", "--5"])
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


@pytest.mark.parametrize("text", ["a;b\n1;1,234\n2;5\n", "a\tb\n1\t1,234\n2\t5\n", "a;b\n1;1,234\n2;2,5\n3;2.5\n"])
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
        ("```\n" + HEAD + BODY + "```\n", "7 «```»"),
        (HEAD + ",-,-\n" + BODY, "2 «- -»"),
        (HEAD + ",cm,kg\n" + BODY, "2 «cm kg»"),
        (HEAD + BODY.replace("Omar", ",,\n\nOmar"), "Empty rows left out: 2."),
        (HEAD + BODY.replace("Omar", HEAD + "Omar"), "4 «name x y»"),
        (HEAD + BODY + "Total,14.75,218\nSource: a survey,,\n", "7 «Source: a survey»"),
        (HEAD + BODY + "الإجمالـــي,,218\nالمتوسط,3.7,54.5\n", "(a total): 2."),
        (HEAD + BODY + ",14.75,218\n", "6 «14.75 218»"),
        (HEAD + "Total,14.75,218\n" + BODY, "2 «Total 14.75 218»"),
        (HEAD + BODY.replace("Omar", "Subtotal,3.5,71\nOmar") + "Subtotal,11.25,147\n", "(a total): 2."),
        (HEAD + BODY + "\ncity,area,people\nAbha,3,4\n", "read it): 2."),
        (pd.DataFrame(CLEAN).to_csv(), "only numbers the rows"),
        (pd.DataFrame(CLEAN).to_csv(index_label="Unnamed: 0"), "only numbers the rows"),
        (HEAD.replace("\n", ",,,\n") + BODY.replace("\n", ",,mean,3\n") + ",,,,sd,1\n", "(beside the table): 1."),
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
        "year,sex,age\n2011,Male,70\n2011,Total,72\n2012,Male,71\n2012,Total,73\n",
        "name,year\nAli,2001\nSara,2002\nOmar,1999\nHind,2005\n",
        ",y\n2010,1\n2011,5\n2012,3\n2013,2\n",
        "name,a,b\nAli,absent,absent\nSara,1,2\nOmar,3,4\nHind,5,9\n",
        "x\n1\n5\n3\n2\n",
    ],
)
def test_data_that_resembles_clutter_is_kept(read, text):
    assert read(text).shape == (4, text.split("\n")[0].count(",") + 1)


def test_totals_can_be_kept(read):
    for label in ("Total", "Class"):
        assert notes(read(HEAD + BODY + f"{label},14.75,218\n")).count("keep_totals=True") == 1
    assert "keep_totals" not in notes(read(HEAD + BODY))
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
        "Sales 2024",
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
        ("\n , \n", {}, "empty"),
        (b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\n", {}, "is a PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), {}, "or an image"),
        ("<html><table><tr><td>a,b</td></tr>\n<tr><td>1,2</td></tr></table>", {}, "web page"),
        ("المدينة,العدد\nجدة,1\nأبها".encode() + b"\xe9,3\n", {}, "damaged character"),
        ("A,10,20,30\nB,4,9,2\nC,7,1,5\n", {}, "names or data"),
        (HEAD + BODY, {"skip": 3}, "lists of row numbers"),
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


def lines(text):
    return text.replace(" / ", "\n") + "\n"


REGIONS = " / North,38,55,61 / South,29,31,48 / East,12,19,17"


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("الأسر,,,Households / Area,2017,2018,2019", "Area,2017,2018,2019"),
        ("Table 3,Households,, / Area,2017,2018,2019", "Area,2017,2018,2019"),
        ("الأسر,,,Households / ,2017,2018,2019", "column_1,2017,2018,2019"),
        ("Area,1750,1800,1850", "Area,1750,1800,1850"),
        ("Area,1990,2005,2010", "Area,1990,2005,2010"),
        ("المنطقة,1438,1439,1440 / Area,2017,2018,2019", "المنطقة,1438,1439,1440"),
        ("المنطقة,1438هـ,1439هـ,1445هـ", "المنطقة,1438هـ,1439هـ,1445هـ"),
        ("Area,1,2,3", "Area,1,2,3"),
        ("Area,a,b,c / ,(1),(2),(3)", "Area,a,b,c"),
        ("Area,a,b,c / 1,2,3,4", "Area,a,b,c"),
        ("Area,Homes,, / ,2017,2018,2019", "Area,Homes 2017,Homes 2018,Homes 2019"),
        ("Area,2018,,2019 / ,Male,Female,Male", "Area,2018 Male,2018 Female,2019 Male"),
        (",2018,,2019 / Area,Male,Female,Male", "Area,2018 Male,2018 Female,2019 Male"),
        ("Area,2018,2019,Change", "Area,2018,2019,Change"),
        ("Source,WDI, /  / Updated,2024, /  / Area,1960,1961,1962", "Area,1960,1961,1962"),
        ('# a, b, c, d / # 5" of rain / # Area,a,b,c', "Area,a,b,c"),
        ("#,a,b,c", "#,a,b,c"),
    ],
)
def test_the_header_is_where_the_columns_change_kind(read, head, names):
    table = read(lines(head + REGIONS))
    assert list(table) == names.split(",")
    assert table.iloc[:, 1:].to_numpy().tolist() == [[38, 55, 61], [29, 31, 48], [12, 19, 17]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (",arm,leg / Nour,n/a,n/a / Huda,61,85", 2),
        ("name,a,b,c / Nour,1,2,3 / Huda,5,2,9 / Ziad,4,4,1", 3),
        ("name,rent,fee / Nour,2000,2001 / Huda,350,20 / Ziad,400,45", 3),
        ("1901,.2,***,.4 / 1902,.1,.3,.2 / 1903,.5,.1,.3", 3),
        ("name,a,b / P,3,11 / Q,4,14 /  / R,ill,away / S,5,12 / T,8,19 / U,6,13", 6),
        ("name,a,b / P,2,11 / Q,3,14 / R,4,22 / S,9,", 4),
        ("name,a,b / P,100,1 / Q,200,2 / R,300,3 / S,600,4", 4),
        ("day,cells / " + " / ".join(f"{day},{2**day}" for day in range(12)), 12),
        ("Pick one,,Oman /  / Land,a,b / Oman,4,7 /  / ,a,b / " + " / ".join(f"L{i},{i},5" for i in range(20)), 20),
    ],
)
def test_every_record_is_read(read, text, rows):
    assert len(read(lines(text))) == rows


@pytest.mark.parametrize(
    "text",
    [
        "land,a,b / Earth,170,90 / P,80,20 / Q,60,30 / R,30,40",
        "land,a,b / P,80,20 / Earth,170,90 / Q,60,30 / R,30,40",
        "land,a,rate / P,80,2.5 / Q,60,3.1 / R,30,4 / الدولة,170,3",
        "land,a / P,80.2 / Q,60.3 / R,30.3 / الكل,170.9",
    ],
)
def test_a_total_is_known_by_its_numbers(read, text):
    assert read(lines(text))["land"].tolist() == ["P", "Q", "R"]
    assert len(read(lines(text), keep_totals=True)) == 4


CLINICS = "P,4120,5233,6017 / Q,2871,1904,3350 / R,977,1261,845 / S,1530,1418,2209"
ALL_CLINICS = "9498,9816,12421"


@pytest.fixture
def look(tmp_path):
    def look(text, **options):
        (path := tmp_path / "a.csv").write_text(lines(text), encoding="utf-8")
        return understand(path, **options)

    return look


@pytest.mark.parametrize(
    "body",
    [
        f"{CLINICS} / Total,{ALL_CLINICS} / Visits a head,3,4,2",
        f"{CLINICS} / Province,{ALL_CLINICS} / Visits per 100,310.5,420,298.2 / Share,,4,5",
        f"Country,88012,90417,99120 / Province,{ALL_CLINICS} / {CLINICS}",
        f"Total nationwide,88012,90417,99120 / Province,{ALL_CLINICS} / {CLINICS}",
        f"{CLINICS} / Province,{ALL_CLINICS} / Country,88012,90417,99120",
        f"Season,2019,2019,2019 / Seen,{ALL_CLINICS} / {CLINICS}",
    ],
)
def test_rows_of_another_kind_beside_a_total_go_with_it(look, body):
    found = look("place,a,b,c / " + body)
    assert found.table["place"].tolist() == ["P", "Q", "R", "S"]
    assert len(found.left_out) == body.count(" / ") - 3
    assert not found.doubtful
    assert len(look("place,a,b,c / " + body, keep=list(found.left_out)).table) == body.count(" / ") + 1


def test_a_row_like_the_parts_that_a_total_passes_over_is_doubtful(look):
    found = look(f"place,a,b,c / {CLINICS} / Province,{ALL_CLINICS} / Abroad,1700,2100,1900")
    assert (found.rows, list(found.doubtful)) == ([2, 3, 4, 5, 7], [7])


@pytest.mark.parametrize(
    "end",
    [
        "Everyone,9501,9820,12423 / T,3,4,2",
        f"Subtotal,{ALL_CLINICS} / T,88012,90417,99120 / Subtotal,88012,90417,99120",
    ],
)
def test_a_part_below_a_total_stays(look, end):
    found = look(f"place,a,b,c / {CLINICS} / {end}")
    assert (found.table["place"].tolist(), found.doubtful) == (["P", "Q", "R", "S", "T"], {})


@pytest.mark.parametrize("seed", range(40))
def test_rounded_sums_of_groups_go_and_their_parts_stay(read, seed):
    rng = np.random.default_rng(seed)
    groups = [rng.lognormal(7, 1, (rng.integers(3, 8), 2)) for _ in range(rng.integers(2, 6))]
    parts = [[[f"part {i}.{j}", *row] for j, row in enumerate(group)] for i, group in enumerate(groups)]
    rows = [["everywhere", *np.vstack(groups).sum(axis=0)]]
    for i, (group, members) in enumerate(zip(groups, parts, strict=True)):
        subtotal = [[f"group {i}", *group.sum(axis=0)]]
        rows += subtotal + members if seed % 2 else members + subtotal
    records = [row for members in parts for row in members]
    for written in (rows, records):
        table = read(as_csv([["name", "a", "b"], *([name, f"{a:.1f}", f"{b:.0f}"] for name, a, b in written)]))
        assert table["name"].tolist() == [row[0] for row in records]


def test_tables_without_totals_lose_no_row(read):
    rng = np.random.default_rng(1)
    for _ in range(100):
        shape, scale = (rng.integers(6, 200), rng.integers(1, 5)), 10 ** rng.integers(0, 4)
        values = (rng.lognormal(1, rng.uniform(0.2, 1.5), shape) * scale).round().astype(int) * rng.choice([1, 1000])
        rows = [["name", *"abcd"[: shape[1]]], *([f"n{i}", *row] for i, row in enumerate(values))]
        assert len(read(as_csv(rows))) == len(values)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["2,750", "410"], [2750, 410]),
        (["$180,000", "$95,000"], [180000, 95000]),
        (["12,34,567", "5"], [1234567, 5]),
        (["1.1k", "980", "2.5M"], [1100, 980, 2500000]),
        (["1438هـ", "١٤٣٩ هـ"], [1438, 1439]),
        (["4-", "10", "3-"], [-4, 10, -3]),
        (["01", "02", "12"], [1, 2, 12]),
        (["7.5*", "8"], [7.5, 8]),
        (["20000000000000000", "5", "7"], [2e16, 5, 7]),
    ],
)
def test_a_column_of_quantities(read, cells, values):
    assert read(as_csv([["a", "b"], *enumerate(cells)]))["b"].tolist() == values


@pytest.mark.parametrize(
    "cells",
    [
        ["0551112222", "0509998888"],
        ["02134", "10001", "94110"],
        ["1234567890123456789", "1234567890123456788"],
        ["20-", "30-", "40+"],
        ["03.2021", "11.2021"],
        ["5 BHD", "9000 DZD"],
        ["5 SAR", "9 OMR"],
    ],
)
def test_digits_that_are_no_quantity_stay_text(read, cells):
    table = read(as_csv([["a", "b"], *(["1,5", cell] for cell in cells)], ";"))
    assert table["b"].tolist() == cells
    assert "«b» is kept as text" in notes(table)


@pytest.mark.parametrize(
    "text",
    [
        "Flats, 2024 / Size, m2;Rent, EUR / 40,5;900,25 / 62,5;1300,75",
        "size rent / 40.5 900.25 / 62.5 1300.75",
        "size rent / 40,5 900,25 / 62,5 1300,75",
        "# Flats, by size / # / # size    rent /   40.5   900.25 /   62.5  1300.75",
    ],
)
def test_the_separator_leaves_numbers_whole(read, text):
    assert read(lines(text)).to_numpy().tolist() == [[40.5, 900.25], [62.5, 1300.75]]


def test_western_text_is_not_read_as_arabic(read):
    assert list(read("Stadt;Größe;Bevölkerung\nKöln;405;1084\n".encode("cp1252"))) == ["Stadt", "Größe", "Bevölkerung"]


@pytest.mark.parametrize("text", ["المدينة,س / جدة,1 / أبها,2", "Größe,x / Köln,1 / Ulm,2", "\ufeffسنة,x / 5,1 / 7,2"])
def test_utf8_with_a_stray_byte_between_any_two_letters_is_refused(read, text):
    for place in range(1, len(text)):
        with pytest.raises(CourseError, match="damaged character"):
            read(text[:place].replace("/", "\n").encode() + b"\xe9" + text[place:].replace("/", "\n").encode())


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff"name","x","y"\n' + BODY,
        '"Marks, spring term" 1 2\n"Class B"\n\n' + HEAD + BODY,
        '"Marks" by "pupil",,\n' + HEAD + BODY,
        HEAD + BODY + "\nFootnotes:\n1,Rounded\n2,Revised\n",
        "name\tx  y\nAli   1.5\t30\nSara\t\t2\t41\nOmar\t4.25   57\nHind  7\t90\n",
        "name\tx  y\nAli\t1.5  30\nSara\t2    41\nOmar\t4.25  57\nHind\t7  90\n",
    ],
)
def test_quoted_titles_numbered_notes_and_mixed_spacing(read, text):
    assert read(text).to_dict("list") == CLEAN


@pytest.mark.parametrize(
    "text", ["name pay / Ali 1 250 / Sara 3 400", "x y / Ali 5 2 / Sara 7 3", "name,y / A,1,5 / B,2,5"]
)
def test_a_cell_too_many_in_every_row_is_refused(read, text):
    with pytest.raises(CourseError, match="more cells"):
        read(lines(text))


def test_a_number_with_a_footnote_letter_makes_its_row_doubtful(look):
    found = look("index,weight / 88,2 / 91 b,5 / 95,7 / 104,3")
    np.testing.assert_array_equal(found.table["index"], [88, np.nan, 95, 104])
    assert found.doubtful == {3: "not a number in «index», so missing"}


def test_a_row_that_is_left_out_is_no_longer_doubtful(look):
    found = look("year,a,b / Total,170,90 / 2011,80,20 / 2012,60,30 / 2013,30,40")
    assert (found.left_out, found.doubtful) == ({2: "a total"}, {})


def test_numbers_of_any_length_are_rounded_as_python_rounds_them(read):
    rng = random.Random(0)
    cells = [f"{rng.uniform(-1, 1) * 10 ** rng.randint(0, 12):.{rng.randint(1, 12)}f}" for _ in range(2000)]
    for digits in ({}, ARABIC):
        table = read("x\n" + "\n".join(cells).translate(digits), keep_totals=True)
        assert table["x"].tolist() == list(map(float, cells))


def test_merged_cells_join_names_and_fill_rows(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    rows = [["Year", "Half", 2030], [None, None, "Boys", "Girls"], [2018, "H1", 5, 9], [None, "H2", 7, 4]]
    for row in [*rows, [2019, "H1", 6, 8], [None, "H2", 3, 2]]:
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "C1:D1", "A3:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(file)
    table = read(file.getvalue())
    assert list(table) == ["Year", "Half", "2030 Boys", "2030 Girls"]
    assert table["Year"].tolist() == table.attrs["source"].originals["Year"].tolist() == [2018, 2018, 2019, 2019]


def test_a_formula_without_a_result_is_missing(read):
    rows, file = [["x", "y"], [1, 0], [2, "=A3*2"], [3, 6]], io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    for content in (file.getvalue(), as_xlsx(data=rows)):
        table = read(content)
        np.testing.assert_array_equal(table["y"], [0, np.nan, 6])
        assert "no result count as missing, in rows 3." in notes(table)


def test_an_ods_file(read):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(f"<table:table-row>{cell.format(x)}{cell.format(x * 3)}</table:table-row>" for x in (1.5, 4))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="a">{rows}</table:table></office:body>')
    assert read(file.getvalue()).to_numpy().tolist() == [[1.5, 4.5], [4, 12]]


def test_every_row_is_accounted_for_and_can_be_overruled(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text("Marks\n" + HEAD + BODY + "Total,14.75,218\n", encoding="utf-8")
    found = understand(path)
    assert (found.header, found.rows, sorted(found.left_out), found.sheets) == ([2], [3, 4, 5, 6], [1, 7], [])
    assert found.left_out[7] == "a total"
    assert found.cells.loc[4].tolist() == ["Sara", "2", "41"]
    found = understand(path, skip=[4], keep=[7])
    assert (found.rows, sorted(found.left_out)) == ([3, 5, 6, 7], [1, 4])
    assert found.table["y"].tolist() == [30, 57, 90, 218]
    assert understand(path, keep=[1]).rows == [1, 3, 4, 5, 6]


@pytest.mark.parametrize("text", ["a;b\n1;1,234\n2;5\n", 'a,b\n"1,2\n3,4\n', "Ali,2000\nSara,3500\nOmar,4100\n"])
def test_cells_that_cannot_be_settled_are_still_shown(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text, encoding="utf-8")
    found = understand(path)
    assert isinstance(found.table, CourseError)
    assert len(found.cells) >= 3


def test_the_source_keeps_the_cells_as_the_file_has_them(read):
    day = datetime.date(2024, 3, 1)
    table = read(as_xlsx(data=[["day", "phone", "y"], [day, "0551112222", "$5"], [day, "0551112223", 2.5]]))
    source = table.attrs["source"]
    assert source.originals.to_numpy().tolist() == [[day, "0551112222", "$5"], [day, "0551112223", 2.5]]
    assert (source.file, source.sheet) == ("جدول (1).csv", "data")
    table.loc[0, "y"] = 99
    assert source.read["y"].tolist() == [5, 2.5]
    assert table[["y"]].copy().attrs["source"] is source
    assert pickle.loads(pickle.dumps(table)).attrs["source"].originals.equals(source.originals)
