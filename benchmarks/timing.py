"""Timing two ways of doing one job, in turns, so that both see the same machine."""

import statistics
import time
from collections.abc import Callable

TIME_BUDGET_SECONDS = 1.0  # seconds for each side, when one call takes less


def format_duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_heading(title: str) -> None:
    print(f"\n| {title} | Ours | Peer | Ratio | Target |\n|---|--:|--:|--:|--:|", flush=True)


def print_row(name: str, ours: float, peer: float, target: float | None) -> None:
    ratio = peer / ours
    target_text = "" if target is None else f"{target:.3g}×{'' if ratio >= target else ' MISSED'}"
    print(
        f"| {name} | {format_duration(ours)} | {format_duration(peer)} "
        f"| {ratio:.{2 if ratio < 10 else 0}f}× | {target_text} |",
        flush=True,
    )


def time_call(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def compare_timings(name: str, ours: Callable[[], object], peer: Callable[[], object], target: float | None) -> None:
    """Print the median times. A first call warms up, and counts only if it is too long to repeat."""
    first = [time_call(job) for job in (ours, peer)]
    times: list[list[float]] = [[], []]
    for _ in range(3):
        for side, job in enumerate((ours, peer)):
            if first[side] < 2 * TIME_BUDGET_SECONDS or (side == 0 and not times[0]):
                deadline = time.perf_counter() + TIME_BUDGET_SECONDS / 3
                times[side].append(time_call(job))
                while time.perf_counter() < deadline:
                    times[side].append(time_call(job))
    print_row(name, statistics.median(times[0]), statistics.median(times[1] or first[1:]), target)
