"""The SOURCE and NEW arguments."""

import argparse
import re
import shlex
import subprocess
import sys

import pytest

import ndcore as nd
from ndcore.commands.source import add_new_arguments, add_source_arguments, load_new, load_source

TABLE = "id,size,ward,class\n1,1.5,7,low\n2,2.5,8,high\n3,3.5,7,\n4,0.5,8,low\n"
PROBABILITIES = "prob_a,prob_b,truth\n0.9,0.1,a\n0.4,0.6,b\n0.3,0.7,a\n"


@pytest.fixture
def parse(tmp_path):
    def parse(text, flags="", new=""):
        parser = argparse.ArgumentParser()
        add_source_arguments(parser)
        add_new_arguments(parser)
        (tmp_path / "source.csv").write_text(text)
        (tmp_path / "new.csv").write_text(new)
        source = str(tmp_path / "source.csv") if "\n" in text else text
        return parser.parse_args([source, str(tmp_path / "new.csv"), *shlex.split(flags)])

    return parse


def test_what_was_read_goes_to_standard_error(parse, capsys):
    assert load_source(parse(TABLE)).y.tolist() == ["low", "high", "low"]
    out, err = capsys.readouterr()
    assert out == ""
    assert err.splitlines() == [
        "Read 3 rows (delimited text): a table to learn from.",
        "The true class is the column 'class', which has 2 classes: 'high' (1), 'low' (2).",
        "The model learns from 2 columns: 'size', 'ward'.",
        "Left out 1 column (an ID): 'id'.",
        "Left out 1 line (no label): 4.",
    ]


def test_flags_reach_the_reader(parse):
    flags = (
        "--target 3 --features ward --kinds ward=words --group id --order low,high --separator tab --header 1"
    )
    data = load_source(parse(TABLE.replace(",", "\t"), flags))
    assert data.X.to_dict("list") == {"ward": ["7", "8", "8"]}
    assert data.ordered and data.groups.tolist() == ["1", "2", "4"]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("size,class\n1,hid\n3,hId\n5,had\n6,had\n", "--no-merge-case"),
        ("size,class\n1,NA\n3,a\n5,b\n6,b\n", "--na-is-class"),
        ("size;class\n1,234;a\n3,456;b\n5;b\n", "--decimal ,"),
        ("kind,size\na,1.5\nb,2.5\na,3.5\nb,4.5\n", "--target kind"),
        ("truth,prob\ncat,0.9\ndog,0.2\ncat,0.7\ndog,0.1\n", "--match prob=cat"),
    ],
)
def test_an_error_names_a_flag_that_settles_it(parse, text, flag):
    with pytest.raises(ValueError, match=re.escape(flag)):
        load_source(parse(text))
    assert len(load_source(parse(text, flag)).y) == text.count("\n") - 1


def test_probabilities_are_recognised_and_either_reading_can_be_forced(parse):
    assert isinstance(load_source(parse(PROBABILITIES)), nd.Posteriors)
    assert isinstance(load_source(parse(PROBABILITIES, "--no-probabilities")), nd.Dataset)
    plain = PROBABILITIES.replace("prob_a,prob_b", "u,v")
    with pytest.raises(ValueError, match=r"add up.*--probabilities .*--no-probabilities"):
        load_source(parse(plain))
    assert load_source(parse(plain, "--probabilities")).report.match == {"u": "a", "v": "b"}


def test_bundled_names(parse):
    assert load_source(parse("iris")).X.shape == (150, 4)
    vowel = load_source(parse("vowel", "--target class"))
    assert (vowel.y.nunique(), vowel.groups.name, vowel.X.shape) == (
        11,
        "speaker",
        nd.load_dataset("vowel").X.shape,
    )
    assert list(load_source(parse("car", "--target safety")).y.cat.categories) == ["low", "med", "high"]
    with pytest.raises(ValueError, match=r"no file 'irs'.*iris"):
        load_source(parse("irs"))


def test_new_rows_follow_the_source(parse):
    args = parse(PROBABILITIES, new="prob_b,prob_a\n0.25,0.75\n")
    assert load_new(args, load_source(args)).X.to_dict("list") == {"a": [0.75], "b": [0.25]}
    args = parse(TABLE, new="size;ward\n1,234;7\n")
    with pytest.raises(ValueError, match="--new-decimal ,"):
        load_new(args, load_source(args))
    args = parse(TABLE, "--new-decimal ,", new="size;ward\n1,234;7\n")
    assert load_new(args, load_source(args)).X["size"].tolist() == [1.234]


def test_the_flags_load_without_pandas():
    code = "import sys, ndcore.commands.source; print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
