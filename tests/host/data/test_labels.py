import pytest

from pocketron import PocketronError
from pocketron.data.labels import indices_in, label_notes, make_labels


def labels(*spellings):
    return make_labels(spellings, "row {}".format)


@pytest.mark.parametrize(
    ("spellings", "names", "class_type"),
    [
        (["10", "9", "-1"], ("-1", "9", "10"), "integer"),
        (["1", "1.0", " 1"], ("1",), "integer"),
        (["0.50", "2.0"], ("0.5", "2"), "float"),
        (["010", "007"], ("007", "010"), "text"),
        (["b", "9", "10", "B", "None"], ("10", "9", "B", "None", "b"), "text"),
        (["cafe\u0301"], ("café",), "text"),
        (["café noir", "cafe\u0301\u00a0noir"], ("café noir",), "text"),
    ],
)
def test_classes_are_named_and_sorted(spellings, names, class_type):
    assert (labels(*spellings).names, labels(*spellings).class_type) == (names, class_type)


def test_classes_that_may_be_slips_are_kept_apart_and_noted():
    assert "'Cat', 'cat'" in label_notes(labels("cat", "Cat", "dog"))[0]
    assert "'l'" in label_notes(labels("0", "1", "l"))[0]
    assert not label_notes(labels("cat", "dog"))


def test_too_many_classes_are_refused():
    with pytest.raises(PocketronError, match="more than 256 classes"):
        labels(*map(str, range(300)))


def test_classes_map_onto_a_models():
    assert indices_in(labels("DOG", "2.0", "DOG"), ["2", "cat", "dog"]).tolist() == [2, 0, 2]
    with pytest.raises(PocketronError, match=r"no class 'eel'.*'cat', 'dog'"):
        indices_in(labels("eel"), ["cat", "dog"])
