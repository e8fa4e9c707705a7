"""Files as people save them: headings, rows, quotes and numbers."""

import csv
import io
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pocketron import PocketronError
from pocketron.data.layout import Layout
from pocketron.data.reading import read_examples

CLEAN = "a,b,label\n1.5,-20,on\n2.25,30,off\n3.5,4000,on\n"
VALUES = [[1.5, -20], [2.25, 30], [3.5, 4000]]
HEADER, BODY = CLEAN.split("\n", 1)

FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "   "),
    "commas padded with tabs": CLEAN.replace(",", ",\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands": CLEAN.replace("4000", '"4,000.0"'),
    "continental thousands": CLEAN.replace(",", ";").replace(".", ",").replace("4000", "4.000,0"),
    "spaced thousands": CLEAN.replace("4000", "4\u202f000"),
    "typeset minus": CLEAN.replace("-", "\u2212"),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "title": "Bench test, day 2\n\n" + CLEAN,
    "padded title": "Bench test,,\nRate,100,\n,,\n" + CLEAN,
    "comments": f"# by me, today, here\n{HEADER}\n# warm by now\n{BODY}",
    "commented header": "# " + CLEAN,
    "units": f"{HEADER}\nm/s,[mg],\n{BODY}",
    "underlined header": f"{HEADER}\n---,---,---\n{BODY}",
    "blank rows": CLEAN.replace("\n", "\n\n") + ",,\n  \n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty column": CLEAN.replace("\n", "\n,").replace("a,b", ",a,b"),
    "padded cells": CLEAN.replace(",", " , "),
    "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "padded quotes": re.sub(r"[^,\n]+", r' "\g<0>" ', CLEAN),
    "serial monitor": re.sub(r".+", r"12:00:01.250 -> \g<0>", CLEAN),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(save, form):
    examples = read_examples([save(FORMS[form])])
    assert examples.names == ("a", "b")
    assert examples.values.tolist() == VALUES
    assert examples.labels.names == ("off", "on")
    assert examples.labels.indices.tolist() == [1, 0, 1]
    assert examples.recordings is None


@pytest.mark.parametrize("form", ["title", "comments", "units", "serial monitor"])
def test_what_is_skipped_is_noted(save, form):
    assert read_examples([save(FORMS[form])]).notes


@pytest.mark.parametrize("above", ["", "Starting up\n", "# a comment\n"])
def test_a_file_without_a_header_keeps_its_first_row(save, above):
    examples = read_examples([save(above + BODY)])
    assert (examples.names, examples.values.tolist()) == (("x0", "x1"), VALUES)


def test_columns_may_be_called_by_numbers(save):
    assert read_examples([save("400,410,class\n1,2,0\n3,4,1\n")]).names == ("400", "410")


def test_a_class_called_target_does_not_make_a_header(save):
    assert len(read_examples([save("1,2,target\n3,4,clutter\n5,6,target\n")]).values) == 3


def test_one_column_of_decimal_commas_is_not_silently_two(save):
    paths = [save("temp\n1,5\n2,5\n3,5\n")]
    with pytest.raises(PocketronError, match="--separator semicolon"):
        read_examples(paths, need_labels=False)
    examples = read_examples(paths, need_labels=False, layout=Layout(separator="semicolon"))
    assert examples.values.tolist() == [[1.5], [2.5], [3.5]]


def test_points_and_commas_may_mark_fractions_in_different_columns(save):
    examples = read_examples([save("a;b;label\n0.01;-0,44;x\n1.028;1,250;y\n")])
    assert examples.values.tolist() == [[0.01, -0.44], [1.028, 1.25]]


def test_rows_are_located_by_their_true_lines(save):
    examples = read_examples([save('Title\n\na,label\n1,"two\nlines"\n\n# note\n2,x\n')])
    assert [examples.locate(row) for row in (0, 1)] == ["data.csv, line 4", "data.csv, line 8"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (CLEAN + "\n4,oops,on\n", "data.csv, line 6, column 'b': 'oops' is not a number"),
        (CLEAN + "4,,on\n", "line 5, column 'b': the value is missing"),
        (CLEAN + "nan,1,on\n", "line 5, column 'a': the value is missing"),
        (CLEAN + "-inf,1,on\n", "line 5, column 'a': the value is infinite"),
        (CLEAN + "1e39,1,on\n", "line 5, column 'a': 1e+39 is beyond float32"),
        (CLEAN + "4,5,\n", "line 5, column 'label': the class is missing"),
        (CLEAN + "4,5%,on\n", "line 5, column 'b': '5%' has more than a number"),
        ('{"payload": {"values": [[1, 2]]}}', "is JSON"),
        ("caf\u00e9,cafe\u0301,label\n" + BODY, "more than one column is called"),
        (CLEAN + "4,5\n", "line 5 has 2 of 3 cells"),
        (CLEAN + "4,5,on,6\n", "line 5 has 4 cells where the header has 3"),
        (CLEAN + '"4,5,on\n6,7,on\n', "line 5, column 'a'"),
        (CLEAN + '"4\r5,6,on\n', "line 5, column 'a'"),
        (CLEAN + "Total,4010,\n", "line 5: 'Total' looks like a summary"),
        (CLEAN.replace(".", ","), "line 2 has 4 cells"),
        (f"{HEADER}\nn/a,n/a,on\n{BODY}", "line 2, column 'a'"),
        ("#DIV/0!,1,on\n" + BODY, "line 1, column 'x0'"),
        ("5,on\n" + BODY, "line 1 has 2 of 3 cells"),
        ("a,a,label\n" + BODY, "line 1: more than one column is called 'a'"),
        ("a,b,label\n1,p,x\n2,q,y\n", "--ignore"),
        ("\n \n", "data.csv is empty"),
        (HEADER, "no examples"),
        ("x" * 200_000, "does not begin like a table"),
        ("1," * 20_000, "at most 8,192 features"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_fault_is_named_with_its_place(save, contents, message):
    with pytest.raises(PocketronError, match=re.escape(message)):
        read_examples([save(contents)])


@pytest.mark.parametrize(
    ("contents", "option", "layout", "first_row"),
    [
        ("a;label\n1,250;x\n", "--decimal", Layout(decimal="comma"), [1.25]),
        ("a;label\n1,250;x\n", "--decimal", Layout(decimal="point"), [1250]),
        ("a;b;label\n1.250;0,5;x\n", "--decimal", Layout(decimal="comma"), [1250, 0.5]),
        ("a;label\n1.250;x\n980;y\n", "--decimal", Layout(decimal="comma"), [1250]),
        ("p,q,r\ns,u,v\n" + BODY, "--header", Layout(header=2), VALUES[0]),
        ("p,q,r\nTS,RN,\nMin,Avg,\n" + BODY, "--header", Layout(header=1), VALUES[0]),
        ("0,1,2\n5,6,x\n7,8,y\n", "--header", Layout(header=1), [5, 6]),
        (CLEAN.replace(",", ":"), "--separator", Layout(separator=":"), VALUES[0]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    save, contents, option, layout, first_row
):
    with pytest.raises(PocketronError, match=option):
        read_examples([save(contents)])
    assert read_examples([save(contents)], layout=layout).values[0].tolist() == first_row


def test_stray_quotes_in_typed_text_are_kept(save):
    path = save('label\ttext\nx\ta 5" disk\ny\t"Hi" she said\nx\tan 8" one\n')
    assert read_examples([path], text="text").texts == ('a 5" disk', '"Hi" she said', 'an 8" one')


@settings(deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text('ab1 ,;#-"\t\r\né😀', max_size=8), min_size=1, max_size=6))
def test_texts_come_back_exactly(save, texts):
    file = io.StringIO()
    csv.writer(file).writerows([("text", "label"), *((text, "spam") for text in texts)])
    examples = read_examples([save(file.getvalue())], text="text")
    assert examples.texts == tuple(texts)
    assert examples.values.shape == (len(texts), 0)


@settings(deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.text('a10.,;-# "\t\r\n', max_size=30), st.sampled_from(["", "a,label\n"]))
def test_any_text_is_read_or_refused_without_a_crash(save, text, header):
    try:
        examples = read_examples([save(header + text)], need_labels=False)
    except PocketronError:
        return
    assert len(examples.values)


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "contents",
    [
        'label,msg\nham,"see you later\nspam,win cash\nspam,free prize 5"\nham,home\n',
        'msg,label\n"see you,ham\n\nprize 5",spam\nhome,ham\n',
        'a,b,msg\n1.5,2,"odd\n3.5,4,a 5"\n5.5,6,fine\n',
        'label,msg\nham,"see you, later\nspam,well, a 5"\nspam,win\n',
        'msg,label\n"well, bye,ham\nprize 5",spam\nhome,ham\n',
        'id,msg\nA17,"odd\nA18,a 5"\nA19,fine\n',
        'a,msg\n1.5,"odd\n-3,a 5"\n5.5,fine\n',
    ],
)
def test_rows_between_stray_quotes_are_not_swallowed(save, contents, separator):
    with pytest.raises(PocketronError, match="line 2 opens a quote"):
        read_examples([save(contents.replace(",", separator))], text="msg", need_labels=False)


@pytest.mark.parametrize("text", ["hi\nthanks, bye", "win\n1,000 now", "a, b\nc, d", "a\n\nb"])
def test_a_message_may_span_lines(save, text):
    first = save("label,msg\n" + f'ham,"{text}"\n' * 2 + "spam,win\n")
    last = save("msg,label\n" + f'"{text}",ham\n' * 2 + "win,spam\n", "last.csv")
    examples = read_examples([first, last], text="msg")
    assert examples.texts == (text, text, "win") * 2
    assert "one cell, the first from line 2" in examples.notes[0]


@pytest.mark.parametrize("row", ["#1 prize, win cash,spam", "#1 prize"])
def test_a_faulty_text_is_not_taken_for_a_comment(save, row):
    with pytest.raises(PocketronError, match="line 3 has"):
        read_examples([save(f"msg,label\nsee you,ham\n{row}\nhome,ham\n")], text="msg")


def test_a_first_text_is_not_taken_for_a_comment(save):
    path = save("#1 prize,spam\nsee you,ham\nhome,ham\n")
    examples = read_examples([path], text="x0", layout=Layout(header=0))
    assert examples.texts == ("#1 prize", "see you", "home")


def test_a_spreadsheets_truths_are_numbers(save):
    assert read_examples([save("a,label\nTRUE,x\nFalse,y\n")]).values.tolist() == [[1], [0]]


def test_a_column_that_most_rows_lack_can_be_ignored(save):
    paths = [save("a,label,serial\n1,x,0417\n2,y\n3,x\n")]
    with pytest.raises(PocketronError, match="--ignore"):
        read_examples(paths)
    assert read_examples(paths, ignore=["serial"]).values.tolist() == [[1], [2], [3]]


def test_a_faulty_first_reading_is_not_skipped_below_a_given_header(save):
    with pytest.raises(PocketronError, match="line 2, column 'a'"):
        read_examples([save("a,label\nERR,x\n1,y\n2,x\n")], layout=Layout(header=1))
