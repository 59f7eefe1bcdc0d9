"""Properties of every widget. The claims of each are in test_notebook_NN.py."""

import importlib

import numpy as np
import pytest

import coursekit as ck
from tests.widgets.inspection import draw_value, find_defects, list_extreme_values

NAMES = [name for name in dir(ck.widgets) if name != "catalog"]


@pytest.fixture(params=NAMES)
def demo(request):
    instance = getattr(ck.widgets, request.param)()
    yield instance
    instance.close()


def test_extreme_control_values_render_without_defects(demo):
    assert demo.numbers and not find_defects(demo)
    for name, control in demo.controls.items():
        start, pictures = control.value, set()
        for value in list_extreme_values(control):
            control.value = value
            pictures.add((bytes(demo.image.value), *demo.lines))
            assert not find_defects(demo), demo.code()
        assert len(pictures) > 1, f"{name} changes nothing"
        control.value = start


def test_random_settings_render_without_defects(demo):
    rng = np.random.default_rng(0)
    for seed in range(12):
        demo.set(seed=seed, **{name: draw_value(control, rng) for name, control in demo.controls.items()})
        assert not find_defects(demo), demo.code()


def test_code_and_reset_restore_the_state(demo):
    first = bytes(demo.image.value), demo.numbers
    demo.scene(list(demo.scenes)[-1])
    before = bytes(demo.image.value)
    demo.resample()
    assert (bytes(demo.image.value) != before) == demo.specification.random
    copy = eval(demo.code(), {"ck": ck, "data": ck.load("advertising")})
    assert (bytes(copy.image.value), copy.numbers) == (bytes(demo.image.value), demo.numbers)
    copy.close()
    demo.reset()
    assert (bytes(demo.image.value), demo.numbers) == first


def test_each_scene_satisfies_its_claim(demo):
    function = demo.specification
    claims = importlib.import_module(f"tests.widgets.test_notebook_{function.place[0]:02d}").SCENES[function.name]
    assert list(claims) == list(demo.scenes) and 2 <= len(claims) <= 4
    readouts = {}
    for name in claims:
        demo.scene(name)
        assert not find_defects(demo), name
        readouts[name] = demo.numbers
    for name, claim in claims.items():
        assert claim(readouts[name]), f"{name}: {readouts[name]}"
        assert not all(map(claim, readouts.values())), f"the claim of {name!r} holds in every scene, so it says nothing"


def test_labels_are_short_and_the_figure_has_a_description(demo):
    assert len(demo.controls) <= 6 and len(demo.lines) <= 3
    assert all(len(control.description) <= 18 for control in demo.controls.values())
    assert sum(len(name) + 4 for name in demo.scenes) <= 88
    assert len(demo.specification.description) > 60
