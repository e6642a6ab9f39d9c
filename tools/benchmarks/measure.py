"""What the benchmarks share: timing, and one way to print a figure."""

import time


def show(figure, value, target, met):
    print(f"{figure:72} {value:9.2f}  target {target:10} {'met' if met else 'MISSED'}", flush=True)


def fastest(*actions, rounds):
    """Each action's best time. They take turns, so that a busy moment slows them all."""
    best = [float("inf")] * len(actions)
    for _ in range(rounds):
        for index, action in enumerate(actions):
            start = time.perf_counter()
            action()
            best[index] = min(best[index], time.perf_counter() - start)
    return best
