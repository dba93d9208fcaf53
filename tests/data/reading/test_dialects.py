"""A table saved in any ordinary way reads as the clean one."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.data.reading.errors import Ambiguity

CLEAN = """size,count,colour,class
1.5,10,red,café
-2.25,2000,dark green,thé
1234.5,7,red,thé
0.5,7,dark green,café
"""
SEMICOLONS = CLEAN.replace(",", ";")
LINES = CLEAN.splitlines(keepends=True)

SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": SEMICOLONS,
    "runs of spaces": CLEAN.replace(",", "   ").replace("dark green", '"dark green"'),
    "comment header": "# " + CLEAN.replace(",", " ").replace("dark green", '"dark green"'),
    "title over spaces": "Drinks we tried last year\n"
    + CLEAN.replace(",", " ").replace("dark green", '"dark green"'),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands points": SEMICOLONS.replace(".", ",").replace("2000", "2.000").replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("2000", '"2,000"').replace("1234.5", '"1,234.5"'),
    "thousands spaces": SEMICOLONS.replace(".", ",")
    .replace("2000", "2\u202f000")
    .replace("1234", "1\xa0234"),
    "accounts": CLEAN.replace("-2.25", "($2.25)").replace("1.5", "$1.5"),
    "minus sign": CLEAN.replace("-2.25", "−2.25").replace("10", "１０"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "space before quotes": CLEAN.replace(",dark green", ', "dark green"'),
    "title": "Drinks\n\n" + CLEAN,
    "padded title": "Drinks,,,\n,,,\n" + CLEAN,
    "export details": "Exported:,2024-05-01\nBy:,lab\n" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "group names": "Measures,,Looks,\n" + CLEAN,
    "name in the upper row": "Measures,,,class\n" + CLEAN.replace("class", ""),
    "units": "".join([LINES[0], "cm,-,,\n", *LINES[1:]]),
    "empty rows": "".join([*LINES[:2], "\n", "  \n", ",,,\n", *LINES[2:], "\n\n"]),
    "repeated header": "".join([*LINES[:3], "Second day\n", LINES[0], *LINES[3:]]),
    "total": CLEAN + "Total,2024,,4\n",
    "footnote": CLEAN + "Source: a lab, 2024\n",
    "header again in capitals": "".join([*LINES[:3], LINES[0].upper(), *LINES[3:]]),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "comma after the header": CLEAN.replace("class\n", "class,\n"),
    "row names": "".join([LINES[0], *(f"r{i},{line}" for i, line in enumerate(LINES[1:]))]),
    "pandas index": "".join([f",{LINES[0]}", *(f"{7 * i % 5},{line}" for i, line in enumerate(LINES[1:]))]),
    "markdown": "".join(
        f"|{line.strip().replace(',', '|')}|\n" for line in [LINES[0], "--,--,--,--", *LINES[1:]]
    ),
    "a stray zero byte": CLEAN.replace("red,thé", "red\0,thé"),
    "separate accent": CLEAN.replace("café", "cafe\u0301", 1),
}
ENCODED = {name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")}
FILES = (
    {name: text.encode() for name, text in SAME.items()} | ENCODED | {"gzip": gzip.compress(CLEAN.encode())}
)


@pytest.mark.parametrize("name", FILES)
def test_the_result_is_that_of_the_clean_file(name):
    data = nd.read_dataset(FILES[name])
    assert data.X.to_dict("list") == {
        "size": [1.5, -2.25, 1234.5, 0.5],
        "count": [10, 2000, 7, 7],
        "colour": ["red", "dark green", "red", "dark green"],
    }
    assert data.y.tolist() == ["café", "thé", "thé", "café"]


def test_every_line_is_a_row_or_has_a_reason():
    text = 'Title\n\nsize,note,class\n1.5,"two\nlines",a\n\n2.5,x,\nsize,note,class\n3.5,x,b\n4,y,b\n'
    data = nd.read_dataset(text.encode())
    assert data.lines.tolist() == [4, 9, 10]
    assert {reason: lines.tolist() for reason, lines in data.report.rows_left_out.items()} == {
        "above the table": [1],
        "empty": [6],
        "no label": [7],
        "a repeat of the header": [8],
    }
    assert data.report.dialect.header == 3


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,a\n2.5,3,b\n3.5,1,a\n0.5,9,b\n",
        "?,gas,a\n2.5,gas,b\n3.5,diesel,a\n1,diesel,b\n",
        "low,yes,a\nhigh,no,b\nlow,no,a\nhigh,yes,b\n",
        "1,5;2,5;a\n2,5;3,5;b\n3,5;1,5;a\n0,5;9,5;b\n",
    ],
)
def test_no_row_is_lost_without_a_header(text):
    data = nd.read_dataset(text.encode())
    assert data.y.tolist() == ["a", "b", "a", "b"]
    assert list(data.X) == ["column_0", "column_1"]


@pytest.mark.parametrize("header", ["400,410,420,kind", "0,1,2,3", "2019,2020,2023,class"])
def test_numbers_can_be_column_names(header):
    rows = "0.5,0.1,0.7,7\n0.2,0.3,0.1,8\n0.9,0.4,0.3,7\n0.6,0.8,0.2,8\n"
    data = nd.read_dataset(f"{header}\n{rows}".encode())
    assert [*data.X, data.y.name] == header.split(",")
    assert len(data.y) == 4


def test_a_first_row_that_could_be_either_is_a_question():
    raw = b"1007,117,kind\n0.5,0.1,a\n0.2,0.3,b\n0.9,0.4,a\n0.6,0.8,b\n"
    with pytest.raises(Ambiguity) as caught:
        nd.read_dataset(raw)
    assert [len(nd.read_dataset(raw, header=value).y) for value in caught.value.choices] == [4, 5]


def test_a_comma_before_three_digits_is_a_question():
    raw = b"size;class\n1,234;a\n2,500;b\n7;b\n"
    with pytest.raises(Ambiguity, match=r"'1,234'.*'size'.*line 2.*decimal='\.'") as caught:
        nd.read_dataset(raw)
    assert caught.value.option == "decimal"
    assert nd.read_dataset(raw, decimal=".").X["size"].tolist() == [1234, 2500, 7]
    assert nd.read_dataset(raw, decimal=",").X["size"].tolist() == [1.234, 2.5, 7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,class\n1,x,p\n2,x, y,q\n3,y,p\n", "Line 3 has 4 cells"),
        ('a,b,class\n1,x,p\n2,"y,q\n3,y,p\n4,x,q\n', "Line 3 opens a quotation mark"),
        ("a,b,class\n1,5,2,5,p\n2,5,3,5,q\n", "3 column names, but the rows have 5 cells"),
        ("a,class\n713,5,p\n21,25,q\n", "2 column names, but the rows have 3 cells"),
        ("a,b,class\n1,2,p\n3,5,q\nb,a,class\n4,1,p\n5,5,q\n", "Line 4 starts a second table"),
        ("a,b,class\n1,2,p\n3,5,q\n\nc,d,kind\n4,1,p\n5,5,q\n", "Line 5 starts a second table"),
        ("class a b c\np 1 2 3\nq 2 3\np 3 4 5\nq 1 1 1\n", "Line 3 has 3 cells"),
    ],
)
def test_cells_that_slid_are_refused(text, message):
    with pytest.raises(ValueError, match=message):
        nd.read_dataset(text.encode())


@pytest.mark.parametrize("note", ["Source: a lab, 2024", "Measured in May"])
def test_a_note_below_the_table_is_no_class(note):
    data = nd.read_dataset(f"class,a,b\np,1,2\nq,3,5\np,4,1\nq,,\n{note}\n".encode(), "class")
    assert data.y.tolist() == ["p", "q", "p", "q"]


def test_options_override_what_is_detected():
    raw = "a:b\nrozmiar:klasa\n1,5:żółty\n2,5:łoś\n3:łoś\n".encode("cp1250")
    data = nd.read_dataset(raw, separator=":", encoding="cp1250", header=2)
    assert data.X["rozmiar"].tolist() == [1.5, 2.5, 3]
    assert data.y.tolist() == ["żółty", "łoś", "łoś"]
    with pytest.raises(ValueError, match="not in the encoding 'utf-8'"):
        nd.read_dataset(raw, encoding="utf-8")


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("größe", "cp1252"),
        ("размер", "cp1251"),
        ("りんご", "cp932"),
        ("类别", "gb18030"),
        ("łoś", "utf-16-be"),
    ],
)
def test_one_word_among_numbers_is_read_or_is_a_question(word, encoding):
    text = "\ufeff" * encoding.startswith("utf") + f"{word},class\n" + "1.5,1\n2.5,2\n" * 100
    raw = text.encode(encoding)
    if encoding in ("cp1252", "utf-16-be"):
        assert list(nd.read_dataset(raw).X) == [word]
        return
    with pytest.raises(Ambiguity, match=f"encoding='{encoding}' \\(it says '{word}'"):
        nd.read_dataset(raw)
    assert list(nd.read_dataset(raw, encoding=encoding).X) == [word]


def test_a_table_in_russian_needs_no_question():
    text = "возраст;вес;класс\n" + "1,5;2;здоров\n2,5;3;болен\n" * 50
    assert nd.read_dataset(text.encode("cp1251")).names == ["болен", "здоров"]


def test_one_accent_at_the_end_of_a_long_file_decides_the_encoding():
    raw = b"size,class\n" + b"1.5,tea\n2.5,milk\n" * 20_000 + "3.5,café\n".encode("cp1252")
    assert nd.read_dataset(raw).y.iloc[-1] == "café"


@pytest.mark.parametrize("slip", ["0.5", "NA", "oops"])
def test_a_large_file_keeps_codes_and_late_slips(slip):
    rng = np.random.default_rng(0)
    sizes = rng.normal(size=60_000).round(5)
    codes = [f"{i % 300}.{('1', '10')[i % 7 % 2]}" for i in range(len(sizes))]
    rows = [
        f"{size},{code},{'p' * 60}{i % 2}\n" for i, (size, code) in enumerate(zip(sizes, codes, strict=True))
    ]
    raw = "".join(["size,code,class\n", *rows, f"{slip},1.1,{'p' * 60}0\n"]).encode()
    data = nd.read_dataset(raw, group="code")
    np.testing.assert_array_equal(data.X["size"], [*sizes, 0.5 if slip == "0.5" else np.nan])
    assert data.groups.tolist() == [*codes, "1.1"]
    assert data.report.bad_cells["line"].tolist() == ([60_002] if slip == "oops" else [])


def random_file(rng):
    """A random table, its features and labels, and the line of each row."""

    def pick(*values):
        return values[rng.integers(len(values))]

    rows, separator = int(rng.integers(12, 80)), pick(",", ";", "\t", "|", " ")
    decimal, grouped = pick(".", ","), pick(False, False, True)
    gap = pick("?", "NA", "NaN", "?" if separator == " " else "")
    columns, cells = {}, []
    for j in range(rng.integers(1, 7)):
        kind = pick("fraction", "whole", "word") if j else "fraction"
        if kind == "word":
            words = ["red", "dark blue", "été, tôt", 'say "hi"', "a;b"][: rng.integers(2, 6)]
            values = text = rng.permutation(np.resize(words, rows)).tolist()
        else:
            digits = 0 if kind == "whole" else pick(1, 2, 3, 4) if j else 2
            values = (rng.normal(size=rows) * pick(10, 3000, 1e6)).round(digits)
            values[rng.random(rows) < pick(0, 0, 0.1)] = np.nan
            marks = str.maketrans(".,", ".," if decimal == "." else ",.")
            spelled = (f"{value:{',' * grouped}.{digits}f}".translate(marks) for value in values)
            text = [gap if cell == "nan" else cell for cell in spelled]
        columns[f"{pick('größe', 'my value', 'v')} {'abcdefg'[j]}"] = values
        cells.append(text)
    classes = pick(["yes", "no"], ["1", "2", "10"], ["None", "très léger", "a b"], ["+1", "-1"])
    labels = rng.permutation(np.resize(classes, rows)).tolist()
    at, header = int(rng.integers(len(cells) + 1)), pick(True, True, False)
    names = list(columns)
    names.insert(at, "outcome")
    cells.insert(at, labels)
    records = [["Results"], []] * pick(0, 0, 1) + [names] * header
    lines = []
    for row in zip(*cells, strict=True):
        records += [[]] * int(rng.random() < 0.02) + [row]
        lines.append(len(records))
    out = io.StringIO()
    style = {"quoting": pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), "lineterminator": pick("\n", "\r\n", "\r")}
    csv.writer(out, delimiter=separator, **style).writerows(records)
    raw = out.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))
    return pick(raw, raw, gzip.compress(raw)), at, pd.DataFrame(columns), labels, lines


@pytest.mark.parametrize("seed", range(300))
def test_random_tables_in_random_dialects_read_back(seed):
    raw, target, features, labels, lines = random_file(np.random.default_rng(seed))
    data = nd.read_dataset(raw, target)
    assert data.y.tolist() == labels
    assert data.lines.tolist() == lines
    assert data.X.shape == features.shape
    for read, written in zip(data.X, features, strict=True):
        np.testing.assert_array_equal(data.X[read].tolist(), features[written].tolist())
    if data.report.dialect.header:
        assert list(data.X) == list(features)


@pytest.mark.parametrize(("width", "separator"), [(10_000, ","), (49_000, " ")])
def test_many_columns_with_quoted_names_as_r_writes_them(width, separator):
    table = pd.DataFrame(np.random.default_rng(0).random((4, width)).round(4)).add_prefix("gene.")
    raw = table.assign(kind=list("abab")).to_csv(sep=separator, index=False, quoting=csv.QUOTE_NONNUMERIC)
    np.testing.assert_array_equal(nd.read_dataset(raw.encode()).X, table)


def test_a_long_header_of_sentences_does_not_decide_the_separator():
    table = pd.DataFrame(np.random.default_rng(0).random((6, 300)).round(2)).add_prefix(
        "How do you feel, day "
    )
    assert nd.read_dataset(
        table.assign(kind=list("ababab")).to_csv(sep=";", index=False).encode()
    ).X.shape == (6, 300)


def test_a_quoted_cell_whose_lines_look_like_rows_is_a_cell():
    raw = b'size,note,class\n1.5,"a,b,c\nd,""e"",f\ng,h,i",p\n2.5,x,q\n3.5,x,p\n'
    assert nd.read_dataset(raw).lines.tolist() == [2, 5, 6]
    with pytest.raises(ValueError, match="Line 2 opens a quotation mark"):
        nd.read_dataset(b'size,note,class\n1.5,"a,p\n2.5,x,q\n3.5,"b,p\n4.5,x,q\n')
