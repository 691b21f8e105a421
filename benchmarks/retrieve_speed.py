"""Retrieve's latency in process, against the floor: embedding the question plus one product."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks import large_memory
from benchmarks.locomo import samples
from benchmarks.search_rig import milliseconds, parser, questions_of, scratch_services
from mindprint import Mindprint
from mindprint.adapters.local.embedder import LocalEmbedder

_QUESTIONS, _WRITES = 200, 60


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    arguments.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    options = arguments.parse_args()
    loaded = samples(options.data)
    stand_in = large_memory.StandInEmbedder(LocalEmbedder(), loaded)
    for size in options.sizes:
        with scratch_services(stand_in) as services:
            large_memory.fill(services, stand_in, large_memory.messages(loaded, size))
            # A process of its own, so that the memory is retrieve's alone.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                home, questions = services.settings.data_folder(), questions_of(loaded, _QUESTIONS)
                pool.submit(measure, home, size, questions, options.cpu_time).result()


def measure(home: Path, size: int, questions: list[str], cpu_time: bool) -> None:
    mind, embedder = Mindprint(home=home), LocalEmbedder()
    start = time.perf_counter()
    first = mind.retrieve(questions[0])
    print(f"{size:,} messages: the first retrieve took {time.perf_counter() - start:.2f} s")
    if first.warnings or not (first.entries and first.messages and first.patterns):
        raise SystemExit("Retrieve was not in working order.")

    def write(number: int) -> None:
        mind.observe([{"speaker": "guest", "text": f"A new message, number {number}."}])

    for number, question in enumerate(questions[:20]):
        write(-number - 1)
        mind.retrieve(question)
    print(f"  peak memory    {_peak_megabytes():.0f} MB (target at 100,000: under 1,000)")

    vectors = np.random.default_rng(0).standard_normal((size, 384), np.float32)

    def floor(question: str) -> object:
        return vectors @ embedder.embed([question])[0]

    for title, asked in (("at rest", questions), ("after a write", questions[:_WRITES])):
        floors, times = [], []
        for number, question in enumerate(asked):
            floors.append(milliseconds(floor, question, cpu_time=cpu_time))
            if title == "after a write":
                write(number)
            times.append(milliseconds(mind.retrieve, question, cpu_time=cpu_time))
        low, (median, tail) = np.median(floors), np.percentile(times, [50, 95])
        print(
            f"  {title:<15}floor {low:.1f} ms; median {median:.1f} ms = {median / low:.2f}x "
            f"(target 3x); 95th percentile {tail:.1f} ms = {tail / low:.2f}x (target 6x)",
            flush=True,
        )


def _peak_megabytes() -> float:
    # On Linux, ru_maxrss would count the parent's peak too.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


if __name__ == "__main__":
    main()
