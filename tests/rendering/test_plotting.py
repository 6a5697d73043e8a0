import io
import re
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import image
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import polyenum as pe
from polyenum._lattices import FAMILIES
from polyenum._rendering import plot, write_picture
from polyenum._running import memory

X = pe.PENTOMINOES["X"]


def written(thing, format, **options):
    file = io.BytesIO()
    write_picture(thing, file, format, **options)
    return file.getvalue()


def pixels(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


def python(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    return result.stdout + result.stderr


@pytest.mark.parametrize("family", FAMILIES)
def test_the_plot_has_the_paths_and_words_of_the_svg(family):
    shape = pe.catalog(4, family=family)[-1]
    board = pe.Board(shape.cells, family)
    things = [shape, board, pe.Puzzle(board, pe.generate(1, family=family), copies=None).solve()]
    ax = Figure().subplots()
    assert plot(things, ax, labels="index") is ax
    svg = pe.render(things, "svg", labels="index")
    assert [text.get_text() for text in ax.texts] == re.findall(">([^<>]*)</text>", svg)
    paths = [path for collection in ax.collections for path in collection.get_paths()][1:]
    straight = [p.vertices[p.codes != p.CLOSEPOLY] for p in paths if p.CURVE4 not in p.codes]
    points = np.array(re.findall(r"[ML]([-\d.]+) ([-\d.]+)", svg), float) / 20
    points[:, 1] = ax.get_ylim()[1] - points[:, 1]
    assert np.concatenate(straight) == pytest.approx(points, abs=1e-3)
    assert pixels(ax.figure).min() < 100


def test_a_png_shows_the_shape_the_right_way_up():
    shape = pe.Polyomino.parse("###./#.##/##..")
    red = image.imread(io.BytesIO(written(shape, "png")))[..., 0]
    assert red.shape == (800, 1000)
    assert np.array_equal(red[200:-100:200, 200:-100:200] < 0.9, np.asarray(shape))


def test_lines_and_letters_follow_the_size_of_the_axes():
    figure = Figure((2, 2), dpi=200)
    plot(X, figure.add_axes((0, 0, 1, 1)), labels="name", overlay="graph")
    small = pixels(figure)
    figure.set_size_inches(8, 8)
    figure.set_dpi(50)
    assert np.mean(np.abs(pixels(figure).astype(int) - small) > 64) < 0.002


def test_labels_are_never_mathematics():
    with mpl.rc_context({"text.usetex": True}):
        ax = plot(X, Figure().subplots(), labels=[r"$\bad{x^$ \$"])
    [text] = ax.texts
    assert (text.get_text(), text.get_usetex()) == (r"$\bad{x^$ \$", False)
    assert pixels(ax.figure).min() < 100


def test_a_pdf_has_true_pages_and_truetype_text_whatever_the_settings():
    expected = written(pe.generate(7), "pdf", labels="index", paper="letter")
    sizes = re.findall(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+) \]", expected)
    assert np.array(sizes, float) == pytest.approx(np.array([(612, 792)] * 3))
    assert b"/CIDFontType2" in expected
    assert b"/Type3" not in expected
    with mpl.rc_context({"savefig.bbox": "tight", "pdf.fonttype": 3, "text.usetex": True}):
        assert written(pe.generate(7), "pdf", labels="index", paper="letter") == expected
        assert mpl.rcParams["pdf.fonttype"] == 3


@pytest.mark.parametrize("format", ["png", "pdf"])
def test_odd_characters_are_drawn_and_missing_ones_warn_once(format):
    with pytest.warns(UserWarning, match=r"has U\+0378 U\+0379, so") as caught:
        data = written(X, format, labels=["(\\\x00\ud800\n$x^2$ \u0378\u0379 \u210a"])
    assert [warning.filename for warning in caught] == [__file__]
    assert data[1:4] == format.upper().encode()


@pytest.mark.parametrize("format", ["svg", "png", "pdf"])
def test_an_empty_sheet_is_a_valid_file(format):
    assert written([], format, group_by="holes", columns=3)[1:4].lower() == format.encode()


def test_an_svg_file_is_what_render_returns():
    assert written(X, "svg", cell_mm=8).decode() == pe.render(X, "svg", cell_mm=8) + "\n"


def test_a_png_too_large_is_refused(monkeypatch):
    huge = pe.Polyomino.from_array(np.ones((4000, 4000), bool))
    for thing in (huge, [X] * 10_001, pe.Board([(0, 0), (10**8, 0)])):
        with pytest.raises(ValueError, match="use pdf or svg"):
            written(thing, "png")
    monkeypatch.setattr(memory, "available_memory", lambda: 1000)
    with pytest.raises(MemoryError, match="use pdf or svg"):
        written(X, "png")


def test_wrong_axes_are_refused():
    for ax in ("svg", Figure(), Figure().add_subplot(projection="polar")):
        with pytest.raises(TypeError, match="Axes"):
            plot(X, ax)


def test_only_a_plot_without_axes_uses_pyplot():
    code = """if True:
        import io, sys, polyenum as pe
        from polyenum._rendering import plot, write_picture
        write_picture(pe.PENTOMINOES, io.BytesIO(), "svg")
        print("matplotlib" in sys.modules)
        for format in ("png", "pdf"):
            write_picture(pe.PENTOMINOES, io.BytesIO(), format, labels="name")
        print("matplotlib.pyplot" in sys.modules)
        sys.modules["matplotlib"].use("agg")
        print(plot(pe.PENTOMINOES).figure.number)
    """
    assert python(code).split()[:3] == ["False", "False", "1"]


def test_without_matplotlib_the_error_says_how_to_get_it():
    code = (
        "import sys; sys.modules['matplotlib'] = None; import polyenum._rendering as r; r.plot([])"
    )
    assert re.search("ImportError: .*pip install matplotlib.*extra `plot`", python(code))
