import gc
import io
import subprocess
import sys
import threading
import weakref
from types import SimpleNamespace

import ipywidgets
import matplotlib as mpl
import matplotlib.style
import numpy as np
import pytest
from PIL import Image

import coursekit as ck
from coursekit.widgets import lifetime
from coursekit.widgets.controls import DiscreteSlider, Slider
from coursekit.widgets.definition import widget
from coursekit.widgets.frame import InvalidSettingsError
from coursekit.widgets.gallery import Gallery


@widget(
    place=(0, 9), title="Toy", controls={"a": Slider("a", 0, 9, 1), "n": DiscreteSlider("n", [10, 100], 10)}, scenes={}
)
def line_widget(frame, a, n):
    """A line of slope a."""
    if a == 8:
        raise InvalidSettingsError("a < 8 <i>please</i>")
    (panel,) = frame.panels(1)
    panel.axes((0, 1), (0, 10 + a // 5), "$x_$")
    panel.line([0, 1], [0, a], label="line")
    if a % 2:
        panel.points(0.5, 5, label="odd")
    frame.say("{ratio:.1f} <b>", ratio=n / (9 - a))


def decode_image(image):
    return np.asarray(Image.open(io.BytesIO(image)).convert("RGB"), float)


def test_cached_background_equals_a_full_render():
    demo = line_widget()
    for a in (2, 3, 6, 8, 3):
        demo.controls["a"].value = a
    expected = io.BytesIO()
    demo.figure.savefig(expected, format="png", dpi="figure")
    assert np.abs(decode_image(demo.image.value) - decode_image(expected.getvalue())).max() < 40  # JPEG's error


def test_invalid_settings_and_exceptions_are_displayed():
    demo = line_widget()
    picture = bytes(demo.image.value)
    demo.controls["a"].value = 8
    assert demo.numbers == {} and "&lt;i&gt;please" in demo.readouts.value and bytes(demo.image.value) != picture
    with pytest.raises(ZeroDivisionError):
        demo.controls["a"].value = 9
    assert "ZeroDivisionError" in demo.readouts.value
    demo.reset()
    assert bytes(demo.image.value) == picture


def test_busy_indicator_appears_only_for_a_refit():
    demo, shown = ck.widgets.sparse_recovery(), []
    demo.readouts.observe(lambda change: shown.append("Working" in change.new), "value")
    penalty, rows = list(demo.controls.values())[:2]
    penalty.index += 1
    assert shown == [False]
    rows.index += 1
    assert shown[1] and not shown[-1] and not rows.continuous_update


def test_keywords_are_validated_and_may_fall_between_steps():
    demo = line_widget(n=40)
    demo.set(n=24)
    assert demo.numbers == {"ratio": 3}
    demo.reset()
    assert demo.code() == "ck.widgets.line_widget(n=40)"
    for settings, cause in (({"a": 10}, "from 0 to 9"), ({"a": 1.5}, "an integer"), ({"N": 10}, "Did you mean 'n'")):
        with pytest.raises(ValueError, match=cause):
            line_widget(**settings)


def test_widget_is_isolated_from_user_rcparams():
    picture = bytes(line_widget().image.value)
    settings = {"font.size": 30, "axes.grid": True, "figure.constrained_layout.use": True, "xtick.labelsize": 3}
    with mpl.style.context("dark_background"), mpl.rc_context(settings):
        assert bytes(line_widget().image.value) == picture and mpl.rcParams["font.size"] == 30


def test_concurrent_updates_render_the_last_value():
    demo = line_widget()
    threads = [threading.Thread(target=setattr, args=(demo.controls["a"], "value", a)) for a in range(8)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert bytes(demo.image.value) == bytes(line_widget(a=demo.controls["a"].value).image.value)


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_save_writes_the_format_and_does_not_overwrite(tmp_path, suffix, start):
    demo, path = line_widget(), tmp_path / f"é.{suffix}"
    demo.save(path)
    assert path.read_bytes().startswith(start)
    with pytest.raises(FileExistsError):
        demo.save(path)


def count_open_models():
    return len(ipywidgets.Widget.get_manager_state()["state"])


def test_rerunning_a_cell_closes_only_its_previous_widgets(monkeypatch):
    out = []  # as IPython does, keep every displayed widget

    def run_cell(cell, request):
        shell = SimpleNamespace(parent_header={"metadata": {"cellId": cell}, "header": {"msg_id": request}})
        monkeypatch.setattr(lifetime, "get_ipython", lambda: shell)
        out.extend([line_widget(), line_widget()])
        return [weakref.ref(demo.figure) for demo in out[-2:]]

    other, first = run_cell("other", 0), run_cell("cell", 1)
    before = count_open_models()
    second = run_cell("cell", 2)
    assert count_open_models() == before
    assert all(figure() is None for figure in first) and all(figure() for figure in (*other, *second))


def test_closed_widget_can_be_saved(tmp_path):
    demo = line_widget()
    demo.save(tmp_path / "open.png")
    demo.close()
    demo.save(tmp_path / "closed.png")
    assert (tmp_path / "closed.png").read_bytes() == (tmp_path / "open.png").read_bytes()


def test_gallery_keeps_only_the_visible_widget_open():
    gallery = Gallery("cochran")
    before, figure = count_open_models(), weakref.ref(gallery.demo.figure)
    gallery.step(1)
    assert gallery.demo.specification.name == "sampling_distribution"
    gallery.step(-1)
    gc.collect()
    assert count_open_models() == before and figure() is None
    gallery.show()
    assert gallery.demo is None
    assert sum(len(group.children) - 1 for group in gallery.index.children) == len(ck.widgets.catalog())


def test_script_with_a_widget_exits_without_a_traceback():
    script = "import coursekit as ck; widgets = ck.widgets.cochran(), ck.widgets.explore()"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stderr == b""
