"""The report's page, for each kind of model, in Chromium."""

import csv
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import pocketron
from browsers import HOSTILE, NARROW, WIDE, chromium, overflows, watched_page
from pocketron import Model
from pocketron.reports import report
from programs import ROOM

NAMES = (HOSTILE, "_$\\frac$ \x07 温度 🙂", "w" * 200)
ALWAYS = {"Classes", "Flash, RAM and time", "Confusion matrix", "Weights", "Learning on the device"}
PLANE, MISTAKES, FLOAT = "Decision boundary", "Mistakes over training", "Float against integer"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def room(tmp_path):
    inputs = (replace(ROOM.inputs[0], name="</svg><b>"), ROOM.inputs[1])
    Model(replace(ROOM, inputs=inputs, labels=NAMES), label_column="label").save(
        tmp_path / "m.json"
    )
    rows = [(137, 127, NAMES[2]), (10, 5, NAMES[1]), (240, 20, NAMES[0]), (240, 21, NAMES[1])]
    with (tmp_path / "rows.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows([("</svg><b>", "sound", "label"), *rows])


def sections(page):
    """The titles, once the page is known to be whole and to fit."""
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert not overflows(page, WIDE)
    assert not overflows(page, NARROW)
    return set(page.locator("main h2").all_inner_texts())


def test_the_command_writes_a_page_on_which_names_are_text(command, room, browser, tmp_path):
    result = command("report", "m.json", "rows.csv", "-o", "out.html")
    assert (result.returncode, result.stdout) == (0, "out.html\n"), result.stderr
    with watched_page(browser, (tmp_path / "out.html").as_uri()) as page:
        assert sections(page) == {*ALWAYS, PLANE}
        assert page.locator("script").count() == 0
        assert tuple(page.locator("#classes td.name").all_inner_texts()) == NAMES
        assert page.inner_text("#accuracy") == "75.0%"
        assert "may be the training data" not in page.inner_text("#provenance")
        assert not page.locator("#costs .warning").all_inner_texts()
        rows = [row.split("\t") for row in page.locator("#costs tr").all_inner_texts()[1:]]
        assert [row[0] for row in rows[::3]] == ["avr", "cortex-m0", "cortex-m4", "rv32"]
    options = "--core", "avr", "--json"
    avr = json.loads(command("profile", "m.json", "rows.csv", *options).stdout)[0]["predict"]
    figures = (
        avr["flash"],
        avr["static_ram"] + avr["stack"],
        avr["mean_cycles"],
        avr["worst_cycles"],
    )
    assert rows[1] == ["predict", *(f"{figure:,}" for figure in figures)]


def clusters(classes=3, features=4, each=20):
    random, y = np.random.default_rng(0), np.arange(classes).repeat(each)
    return random.normal(size=(classes, features))[y] * 4 + random.normal(
        size=(len(y), features)
    ), y


def trained(X, y, **options):
    return pocketron.train(X, y, **options), X, y


def converted(X, y):
    means = np.array([X[y == k].mean(axis=0) for k in np.unique(y)])
    return pocketron.convert((means, -np.square(means).sum(axis=1) / 2), X), X, y


def learned():
    model, X, y = trained(*clusters(), spare_classes=2)
    model.learn(X[:5] + 3, ["spare 1"] * 5)
    return model, X, y


KINDS = {
    "tiny": (lambda: trained([[1], [2], [8]], [0, 0, 1]), {MISTAKES, "Novikoff's bound"}),
    "hidden": (lambda: trained(*clusters(each=50), hidden=24), {PLANE, FLOAT}),
    "voted": (lambda: trained(*clusters(each=50), algorithm="voted"), {PLANE, MISTAKES, FLOAT}),
    "window": (lambda: trained(*clusters(each=600), window=8), {PLANE, MISTAKES, FLOAT}),
    "text": (
        lambda: trained(
            [f"{verb} {name}" for name in "abcdefghi" for verb in ("go", "stop")], [0, 1] * 9
        ),
        {MISTAKES, FLOAT},
    ),
    "learned, with spares": (learned, {PLANE, MISTAKES}),
    "200 classes of 784 inputs": (lambda: converted(*clusters(200, 784, 2)), {FLOAT}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_has_a_report_even_with_no_compilers(
    kind, browser, tmp_path, monkeypatch
):
    make, titles = KINDS[kind]
    model, X, y = make()
    with monkeypatch.context() as bare:
        bare.setenv("PATH", str(tmp_path))
        report(model, X, y).save(tmp_path / "report.html")
    with watched_page(browser, (tmp_path / "report.html").as_uri()) as page:
        assert sections(page) == ALWAYS | titles
        assert page.locator("footer p").count() == 4 - len(titles)
        assert "may be the training data" in page.inner_text("#provenance")
        assert "apt install gcc-arm-none-eabi" in page.inner_text("#costs")


def test_only_an_earlier_report_is_replaced_and_by_the_same_bytes(room, tmp_path, monkeypatch):
    from pocketron.cli.report import report as command

    monkeypatch.setenv("PATH", str(tmp_path))
    model, data, page = (tmp_path / name for name in ("m.json", "rows.csv", "out.html"))
    command(model, [data], page)
    first = page.read_bytes()
    command(model, [data], page)
    assert page.read_bytes() == first
    for precious in model, data, tmp_path:
        with pytest.raises(pocketron.PocketronError, match=r"Name a file|not an earlier report"):
            command(model, [data], precious)
    with pytest.raises(pocketron.PocketronError, match="not an earlier report"):
        report(Model(ROOM), [[137, 127]], ["busy"]).save(data)


def test_without_matplotlib_the_command_says_what_to_install(room, tmp_path):
    hidden = "import sys; sys.modules['matplotlib'] = None; import pocketron.__main__"
    arguments = [sys.executable, "-c", hidden, "report", "m.json", "rows.csv"]
    result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("error: a report needs Matplotlib. Install the extra `plots`")
