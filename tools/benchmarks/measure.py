"""What the benchmarks share: timing, and one way to print a figure."""

import resource
import time


def show(figure, value, target, met):
    print(f"{figure:72} {value:9.2f}  target {target:10} {'met' if met else 'MISSED'}", flush=True)


def cpu_time():
    """The CPU seconds of this process, and of all that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def fastest(*actions, rounds):
    """Each action's least CPU time. They take turns, so that a busy moment slows them all."""
    best = [float("inf")] * len(actions)
    for _ in range(rounds):
        for index, action in enumerate(actions):
            start = cpu_time()
            action()
            best[index] = min(best[index], cpu_time() - start)
    return best
