"""How soon an input past a limit is refused, and an awkward one done, under a cap of 1 GiB."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from harness import DATA, Bench, Row

sys.path.append(str(DATA.parent / "tests/cli"))  # the tests check what comes of these inputs

from extremes import AWKWARD, PAST_LIMITS, Extreme, cap_memory  # noqa: E402

REPEATS = 3


def seconds(bench: Bench, case: Extreme, command: str) -> float:
    words = [str(bench.gridgen), *case.words(command), "--backend", "cpu"]
    start = time.perf_counter()
    done = subprocess.run(
        words, capture_output=True, text=True, cwd=bench.scratch, preexec_fn=cap_memory
    )
    if done.returncode != (case.status if case.refusal else 0) or case.refusal not in done.stderr:
        raise RuntimeError(f"{' '.join(words)} gave status {done.returncode}: {done.stderr}")
    return time.perf_counter() - start


def medians(bench: Bench, case: Extreme) -> dict[str, float]:
    path = case.save(bench.scratch)
    times = {
        command: statistics.median(seconds(bench, case, command) for _ in range(REPEATS))
        for command in case.commands
    }
    path.unlink()
    return times


def rows(bench: Bench) -> Iterator[Row]:
    refusals = {case.name: max(medians(bench, case).values()) for case in PAST_LIMITS}
    for name in sorted(refusals, key=refusals.__getitem__, reverse=True)[:5]:
        yield Row(f"Refuse {name}", "s", refusals[name], "the promise", 1)
    yield Row(f"Refuse any of {len(refusals)}, median", "s", statistics.median(refusals.values()))
    for case in AWKWARD.values():
        for command, time_taken in medians(bench, case).items():
            yield Row(f"`{command}` {case.name}", "s", time_taken)
