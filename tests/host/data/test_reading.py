import unicodedata

import polars as pl
import pytest

from pocketron import PocketronError
from pocketron.data.arrays import from_arrays
from pocketron.data.layout import Layout
from pocketron.data.reading import read_examples, read_inputs


@pytest.mark.parametrize(
    ("contents", "column"),
    [
        ("CLASS,a\n0,1.5\n1,2.5\n", "CLASS"),
        ("a,kind\n1,p\n2,q\n", "kind"),
        ("x1,x2,y\n1,2,0\n3,4,1\n", "y"),
        ("date,a,kind\n2024-01-01,1,p\n2024-01-02,2,q\n", "kind"),
    ],
)
def test_the_label_column_is_found(save, contents, column):
    assert read_examples([save(contents)]).labels.column == column


@pytest.mark.parametrize(
    "contents",
    [
        "x,y,z\n1,2,0\n3,4,1\n",
        "a,class,label\n1,0,0\n2,1,1\n",
        "sex,age,smokes\nf,30,0\nm,41,1\nf,52,1\nm,28,0\n",
    ],
)
def test_an_unclear_label_is_asked_for(save, contents):
    with pytest.raises(PocketronError, match="--label"):
        read_examples([save(contents)])


def test_an_id_is_left_out_and_noted_unless_it_is_kept(save):
    path = save(",id,x0,label\n0,7,1,p\n1,9,2,q\n")
    examples = read_examples([path])
    assert examples.names == ("x0",)
    assert "'id' is an id" in examples.notes[1]
    assert read_examples([path], keep=["id"]).names == ("id", "x0")


def test_options_name_columns_in_any_letter_case(save):
    path = save("who,a,b,c\nann,1,2,0\nbob,3,4,1\nann,5,6,1\n")
    examples = read_examples([path], label="C", ignore=["B"], group="Who")
    assert (examples.names, examples.groups.tolist()) == (("a",), [0, 1, 0])
    assert examples.labels.class_type == "integer"
    with pytest.raises(PocketronError, match="no column 'd'"):
        read_examples([path], ignore=["d"])


def test_files_are_joined_by_column_name_and_give_their_names_as_classes(save):
    examples = read_examples([save("a,b\n1,2\n", "up.csv"), save("B;A\n4,5;3\n", "down.csv")])
    assert examples.values.tolist() == [[1, 2], [3, 4.5]]
    assert (examples.labels.names, examples.labels.indices.tolist()) == (("down", "up"), [1, 0])
    assert examples.locate(1) == "down.csv, line 2"


def test_a_column_that_only_some_files_have_is_refused_unless_ignored(save):
    paths = [save("a\n1\n2\n", "up.csv"), save("a,b\n3,4\n", "down.csv")]
    with pytest.raises(PocketronError, match=r"down\.csv has column 'b'"):
        read_examples(paths)
    assert read_examples(paths, ignore=["b"]).names == ("a",)


@pytest.mark.parametrize(
    "contents",
    [
        "b,remark,a\n1,fine,0\n",
        "A,B\n0,1",
        "a,b,kind\n0,1,\n",
        "a,b,kind\n0,1\n",
        "0,1\n",
        "0,1,p\n",
        "p,0,1\n",
        "0,1,2\n",
    ],
)
def test_a_model_gets_its_inputs_whatever_else_is_there(save, contents):
    examples = read_inputs([save(contents)], ["a", "b"], label="kind", need_labels=False)
    assert (examples.values.tolist(), examples.labels) == ([[0, 1]], None)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("a,c,kind\n1,2,p\n", "no column 'b'"),
        ("a,b\n1,2\n", "no column 'kind'"),
        ("1,2,3,4,5\n", "no header and 5 columns"),
    ],
)
def test_data_that_does_not_fit_the_model_is_refused(save, contents, message):
    with pytest.raises(PocketronError, match=message):
        read_inputs([save(contents)], ["a", "b"], label="kind", need_labels=True)


def test_a_missing_value_in_a_single_column_is_not_taken_for_a_blank_row(save):
    with pytest.raises(PocketronError, match="line 3, column 'a': the value is missing"):
        read_inputs([save('a\n1\n""\n2\n')], ["a"], label=None, need_labels=False)


def test_a_model_reads_the_headerless_file_that_it_was_trained_on(save):
    path = save("".join(f"{1000 + 10 * i},{i % 2},{i % 7},{i % 5}\n" for i in range(30)))
    trained = read_examples([path], label="x1")
    again = read_inputs([path], trained.names, label="x1", need_labels=True)
    assert trained.names == ("x2", "x3")
    assert again.values.tolist() == trained.values.tolist()
    assert again.labels.indices.tolist() == trained.labels.indices.tolist()


@pytest.mark.parametrize(("label", "layout"), [(None, Layout()), ("k", Layout(class_from="file"))])
def test_true_classes_may_come_from_a_file_name(save, label, layout):
    path = save("a\n1\n", "up.csv")
    examples = read_inputs([path], ["a"], label=label, need_labels=True, layout=layout)
    assert examples.labels.names == ("up",)


def test_a_file_that_gives_no_true_class_is_refused(save):
    with pytest.raises(PocketronError, match="no label column"):
        read_inputs([save("a\n1\n")], ["a"], label=None, need_labels=True, classes=["up", "down"])


def test_a_lone_column_of_text_loses_no_row(save):
    path = save("text\n#hi\n---\ntext\n")
    examples = read_inputs([path], [], label="label", need_labels=False, text="text")
    assert examples.texts == ("#hi", "---", "text")


def texts_of(path, **layout):
    return read_inputs(
        [path], [], label="label", need_labels=False, text="msg", layout=Layout(**layout)
    ).texts


@pytest.mark.parametrize(
    ("above", "header"),
    [("msg\n", None), ('"Msg"\r\n', None), ("", 0), ("Inbox, May\n\nmsg\n", None)],
)
@pytest.mark.parametrize(
    "texts", [("win cash, now",), ("a; b", "c"), ("#1, 2", '"Hi" she said', "3 4", "total")]
)
def test_each_line_of_a_lone_column_is_a_text(save, above, header, texts):
    assert texts_of(save(above + "\n".join(texts) + "\n"), header=header) == texts


def test_a_lone_column_may_be_quoted_but_spans_lines_only_if_told(save):
    assert texts_of(save('msg\n"a, ""b"""\nc\n')) == ('a, "b"', "c")
    path = save('msg\n"a\nb"\nc\n')
    with pytest.raises(PocketronError, match=r"line 2 opens a quote.*--separator comma"):
        texts_of(path)
    assert texts_of(path, separator="comma") == ("a\nb", "c")


@pytest.mark.parametrize(
    "classes", [("0 1", "1 0"), ("0 0", "1 1"), ("-1 1", "1 1"), ("TRUE FALSE",) * 2]
)
@pytest.mark.parametrize("text", [None, "a"])
def test_a_numbered_column_and_file_names_could_each_be_the_class(save, classes, text):
    paths = [
        save("a,occupied\n" + "".join(f"0.5,{k}\n" for k in each.split()), name)
        for each, name in zip(classes, ["mon.csv", "tue.csv"], strict=True)
    ]
    with pytest.raises(PocketronError, match=r"'occupied'.*--label.*--class-from file"):
        read_examples(paths, text=text)
    assert read_examples(paths, label="occupied").names == ("a",)
    assert read_examples(paths, layout=Layout(class_from="file")).labels.names == ("mon", "tue")


@pytest.mark.parametrize("texts", ["hello", "hello\nbye", "win, now\nbye\na, b, c", "1\n2"])
def test_a_list_of_texts_with_no_header_names_the_option(save, texts):
    with pytest.raises(PocketronError, match="--header 0 if each whole line is a text"):
        texts_of(save(texts))


@pytest.mark.parametrize(("trained", "given"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_are_alike_however_they_are_encoded(save, trained, given):
    def files(form):
        names = (unicodedata.normalize(form, name) for name in ("été/1.csv", "Été/1.csv"))
        return [save(unicodedata.normalize(form, "é,É\n1,2\n"), f"{form}/{n}") for n in names]

    first = read_examples(files(trained))
    assert (first.names, first.labels.names) == (("é", "É"), ("Été", "été"))
    names = [unicodedata.normalize(trained, name) for name in first.names]
    again = read_inputs(files(given), names, label=None, need_labels=True, classes=["Été", "été"])
    assert (again.values.tolist(), again.labels.names) == ([[1, 2]] * 2, first.labels.names)


def test_files_share_a_note_that_is_the_same_for_each(save):
    notes = read_examples([save("Ready\n1.5,2.5\n3.5,4\n", f"{name}.csv") for name in "abc"]).notes
    assert notes[0].endswith("skipped 'Ready' above it. Likewise in 2 more.")
    assert len(notes) == 2


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("b,a", [1, 2]),
        ("b,label,a", [1, 3]),
        ("kind,b,a", [2, 3]),
        ("x1,a,x0", [3, 1]),
        ("a,label", "takes 2 inputs in order, and .* has 1: 'a'"),
        ("a,kind", "has 1: 'a'"),
        ("a,b,c", "has 3"),
        ("X1,a", "no column 'x0'"),
    ],
)
def test_a_model_without_names_takes_a_file_as_it_takes_a_frame(save, header, expected):
    path, names = save(f"{header}\n{'1,2,3'[: 2 * header.count(',') + 1]}\n"), ["x0", "x1"]
    for read in (
        lambda: read_inputs([path], names, label="kind", need_labels=False),
        lambda: from_arrays(pl.read_csv(path), pl.Series("kind", [0]), names=names),
    ):
        if isinstance(expected, str):
            with pytest.raises(PocketronError, match=expected):
                read()
        else:
            assert read().values.tolist() == [expected]
            assert ("in order" in str(read().notes)) == ("x0" not in header)
