"""A contact sheet of a widget, with no browser: python -m tests.widgets.look DIRECTORY NAME...

It shows each scene and both ends of each slider, and prints the readouts and the time of a frame.
"""

import statistics
import sys
import time
from pathlib import Path

import coursekit as ck
from tests.browser.look import write_contact_sheets
from tests.widgets.inspection import find_defects, list_extreme_values, list_values


def visit_states(demo):
    for name in demo.scenes:
        demo.scene(name)
        yield
    for control in demo.controls.values():
        for value in (list_extreme_values(control)[0], list_extreme_values(control)[-1]):
            demo.reset()
            if value != control.value:
                control.value = value
                yield


def render_states(demo):
    for _ in visit_states(demo):
        print(demo, *find_defects(demo), sep="\n  DEFECT: ")
        yield demo.export("png", 70, demo.code())


def measure_frame_time(demo):
    demo.reset()
    control, times = next(iter(demo.controls.values())), []
    for value in list_values(control)[:40]:
        start = time.thread_time()
        control.value = value
        times.append(1000 * (time.thread_time() - start))
    return statistics.median(times)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:]:
        instance = getattr(ck.widgets, name)()
        write_contact_sheets(render_states(instance), Path(sys.argv[1], name), 3, 5)
        print(f"{name}: {measure_frame_time(instance):.0f} ms of CPU for a step of the main slider\n")
