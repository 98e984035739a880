"""A row of the benchmark's table, and the stopwatch."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        target = self.target if self.met else f"{self.target} **missed**"
        return f"| {self.what} | {self.ours} | {self.peer} | {self.ratio} | {target} |"


def faster(what: str, ours: float, peer: float, target: float) -> Row:
    return Row(what, shown(ours), shown(peer), f"{peer / ours:,.1f}× faster", f"≥ {target:g}×", peer / ours >= target)


def within(what: str, ours: float, floor: float, target: float) -> Row:
    return Row(what, shown(ours), shown(floor), f"{ours / floor:.2f}×", f"≤ {target:g}×", ours / floor <= target)


def under(what: str, ours: float, limit: float) -> Row:
    return Row(what, shown(ours), target=f"< {shown(limit)}", met=ours < limit)


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def seconds(work: Callable[[], object]) -> float:
    time.sleep(0.15)  # BLAS threads spin for a while after a call, and would slow whoever comes next.
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(*rivals: Callable[[], object], rounds: int = 15, budget: float = 12.0) -> list[float]:
    """Each rival's median time. They take turns, for as few as three rounds if the budget in seconds runs out."""
    times: list[list[float]] = []
    while len(times) < 3 or (len(times) < rounds and sum(map(sum, times)) < budget):
        times.append([seconds(rival) for rival in rivals])
    return [median(column) for column in zip(*times, strict=True)]
