"""Times pcakit beside stock nbgrader and otter-grader, in one run. See docs/benchmarks.md."""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import classes
import nbformat
import peers
import psutil
from nbclient import NotebookClient
from peers import run

from pcakit.model.course import load_course

AUTOGRADE = ("nbgrader", "autograde", "from_scratch")
LEAN = "nbgrader on a lean notebook"
NOTEBOOK_TIMER = """
import time
for _ in range(21):
    start = time.perf_counter()
    check("standardize")
    print(time.perf_counter() - start)
"""


def seconds(action, *args, repeat=1, **options):
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        action(*args, **options)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@contextlib.contextmanager
def benchmark_folder():
    """Commands that run meanwhile come from this Python, and keep their bytecode."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, PATH=path):
        yield Path(folder)


def report(what, duration, note=""):
    print(f"| {what} | {duration * 1000:,.1f} ms | {note} |", flush=True)


def autograde_halves(roots: list[Path]) -> None:
    """Each in a course root of its own, so that they never wait for one gradebook."""
    with ThreadPoolExecutor(2) as pool:
        patterns = zip(roots, ("s*[02468]", "s*[13579]"), strict=True)
        for half in [
            pool.submit(run, *AUTOGRADE, "--student", who, cwd=root) for root, who in patterns
        ]:
            half.result()


class Benchmark:
    def __init__(self, folder: Path, sample: int) -> None:
        self.folder, self.sample, self.root = folder, sample, folder / "course"
        run("pcakit", "init", self.root, cwd=folder)
        self.course = load_course(self.root)
        self.solved = classes.stored_outputs(self.course, "from_scratch")
        self.template = peers.make_nbgrader_course(folder / "stock", self.solved, lesson=True)
        self.per_submission: dict[str, float] = {}

    def grade(self, path: Path, mistaken=None, *flags, repeat=1) -> float:
        """Seconds per submission for the whole command, with no stored results."""
        out = self.folder / "out"
        times = []
        for _ in range(repeat):
            shutil.rmtree(out, ignore_errors=True)
            times.append(seconds(run, "pcakit", "grade", path, "--out", out, *flags, cwd=self.root))
        results = json.loads((out / "results.json").read_text())["submissions"]
        assert {r["student"] for r in results if r["score"] < r["max_score"]} == (mistaken or set())
        return statistics.median(times) / len(results)

    def against_peers(self) -> None:
        lean, stock = self.folder / "lean", self.folder / "stock"
        template = peers.make_nbgrader_course(lean, self.solved, lesson=False)
        mistaken = classes.write_class(lean / "submitted", template, self.sample)
        classes.write_class(stock / "submitted", self.template, self.sample)
        halves = [shutil.copytree(lean, self.folder / f"half{n}") for n in range(2)]
        run(*AUTOGRADE, "--student", "s0000", cwd=lean)  # warms the caches
        for name, root in [(LEAN, lean), ("nbgrader on the whole lesson", stock)]:
            self._peer(name, seconds(run, *AUTOGRADE, "--force", cwd=root) / self.sample)
            assert peers.nbgrader_losers(root) == mistaken
        self._peer(f"{LEAN}, in two processes", seconds(autograde_halves, halves) / self.sample)
        assert peers.nbgrader_losers(halves[0]) | peers.nbgrader_losers(halves[1]) == mistaken

    def against_otter(self) -> None:
        root = self.folder / "otter"
        template = peers.make_nbgrader_course(root, self.solved, lesson=False)
        mistaken = classes.write_class(root / "submitted", template, 3)
        autograder = peers.make_otter_autograder(root / "autograder")
        notebooks = sorted(root.glob("submitted/*/*/*.ipynb"))
        peers.otter_lost_marks(autograder, notebooks[0])
        start = time.perf_counter()
        losers = {path.parts[-3] for path in notebooks if peers.otter_lost_marks(autograder, path)}
        self._peer("otter-grader on a lean notebook", (time.perf_counter() - start) / 3)
        assert losers == mistaken

    def _peer(self, name: str, duration: float) -> None:
        self.per_submission[name] = duration
        report(f"{name}, per submission", duration)

    def class_sizes(self) -> None:
        submitted = self.folder / "300"
        mistaken = classes.write_class(submitted, self.template, 300)
        self.grade(submitted, mistaken)  # warms the caches
        each = self.grade(submitted, mistaken, repeat=3)
        report("`pcakit grade`, 300 notebooks, per submission", each)
        results = json.loads((self.folder / "out/results.json").read_text())["submissions"]
        failed = [e for r in results for e in r["exercises"].values() if e["status"] != "passed"]
        with_line = sum(any(found["source_line"] for found in e["findings"]) for e in failed)
        print(f"| … wrong answers with a faulty line | | {with_line} of {len(failed)} |")
        for name, theirs in self.per_submission.items():
            print(f"| … against {name} | | {theirs / each:.0f} times the throughput |")
        again = seconds(
            run, "pcakit", "grade", submitted, "--out", self.folder / "out", cwd=self.root, repeat=3
        )
        report(
            "A rerun with nothing changed, in all",
            again,
            f"{again / each / 300:.2f} of the first run",
        )

        mistaken = classes.write_class(self.folder / "60", self.template, 60)
        forked = self.grade(self.folder / "60", mistaken)
        with mock.patch.dict(os.environ, PCAKIT_WORKERS="spawn"):
            spawned = self.grade(self.folder / "60", mistaken, "--unconfined")
        note = f"{spawned / forked:.1f} times the fork server's {forked * 1000:.0f} ms"
        report("60 notebooks with spawned workers, per submission", spawned, note)

    def large_class(self) -> None:
        mistaken = classes.write_class(self.folder / "3000", self.template, 3000)
        with ThreadPoolExecutor(1) as pool:
            grading, peak = pool.submit(self.grade, self.folder / "3000", mistaken), 0
            while not grading.done():
                peak = max(peak, resident_bytes())
                time.sleep(0.2)
        large = grading.result()
        report("3,000 notebooks, per submission", large, f"peak {peak / 2**20:.0f} MB")
        rows = [f"s{number:04},project,5,Seen." for number in range(3000)]
        (self.folder / "out/marks.csv").write_text(
            "\n".join(["student,item,points,comment", *rows])
        )
        again = ("pcakit", "grade", self.folder / "3000", "--out", self.folder / "out")
        report("… again with 3,000 marks by hand, in all", seconds(run, *again, cwd=self.root))

    def through_nbgrader(self) -> None:
        root = self.folder / "ours"
        run("pcakit", "nbgrader", root, cwd=self.root)
        run("nbgrader", "generate_assignment", "from_scratch", cwd=root)
        mistaken = classes.write_class(root / "submitted", self.template, 300)
        each = seconds(run, *AUTOGRADE, cwd=root) / 300
        assert peers.nbgrader_losers(root) == mistaken
        ratios = [
            f"{theirs / each:.0f} times {name}"
            for name, theirs in self.per_submission.items()
            if name.startswith("nbgrader") and "two" not in name
        ]
        report("`nbgrader autograde` with our config, per submission", each, "; ".join(ratios))

    def other_classes(self) -> None:
        for label, size, options in [
            ("Everybody wrong in one function", 300, {"wrong_every": 1}),
            ("Everybody wrong in all seven", 100, {"wrong_every": 1, "mistakes": 7}),
            ("No two results the same to the last bit", 300, {"jitter": True}),
            ("5 MB notebooks", 100, {"padding": 5_000_000}),
        ]:
            mistaken = classes.write_class(self.folder / "other", self.template, size, **options)
            report(f"{label}, per submission", self.grade(self.folder / "other", mistaken))
            shutil.rmtree(self.folder / "other")
        for assignment in list(self.course.config.assignments)[1:]:
            classes.write_right_class(self.folder / assignment, self.course, assignment, 100)
            report(
                f"`{assignment}`, 100 notebooks, per submission",
                self.grade(self.folder / assignment),
            )

    def learner(self) -> None:
        mine = self.root / "mine.py"
        shutil.copy(self.course.solution("from_scratch"), mine)
        wrong = self.root / "wrong.py"
        wrong.write_text(
            f"{mine.read_text()}\ndef project(Z, vectors, k):\n    return Z @ vectors[:k]\n"
        )

        commands = {
            "import": (sys.executable, "-c", "import numpy, pytest"),
            "`pcakit check`, from cold": ("pcakit", "check", mine),
            "… of an answer whose faulty line is searched for": ("pcakit", "check", wrong),
            "`pcakit --help`": ("pcakit", "--help"),
            "`pcakit hint`": ("pcakit", "hint", "project"),
        }
        # They take turns, so that a slow spell of the machine falls on all of them alike.
        rounds = [
            [seconds(run, *w, cwd=self.root, check=wrong not in w) for w in commands.values()]
            for _ in range(22)
        ]
        times = dict(
            zip(commands, map(statistics.median, zip(*rounds[1:], strict=True)), strict=True)
        )
        floor = times.pop("import")
        report('`python -c "import numpy, pytest"`', floor)
        book = nbformat.v4.new_notebook(
            cells=[c for c in self.solved.cells if c.id.startswith(("setup", "answer"))]
        )
        book.cells.append(nbformat.v4.new_code_cell(NOTEBOOK_TIMER))
        NotebookClient(book, resources={"metadata": {"path": self.root / "assignments"}}).execute()
        first, *later = map(
            float, "".join(out.get("text", "") for out in book.cells[-1].outputs).split()
        )
        times["`--watch`, after a save"] = self._watch(mine)
        times["A notebook's first check"] = first
        times["A notebook's later checks of one function"] = statistics.median(later)
        for what, duration in times.items():
            report(what, duration, f"{duration / floor:.2f} of that import")

    def _watch(self, mine: Path) -> float:
        with subprocess.Popen(
            ["pcakit", "check", "--watch", mine], cwd=self.root, stdout=subprocess.PIPE, text=True
        ) as watcher:

            def save():
                mine.write_text(mine.read_text() + "# saved\n")
                next(line for line in watcher.stdout if line.startswith("Save the file"))

            next(line for line in watcher.stdout if line.startswith("Save the file"))
            duration = seconds(save, repeat=21)
            watcher.terminate()
        return duration


def resident_bytes() -> int:
    """Summed over every process, so memory that they share counts more than once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        try:
            total += process.memory_info().rss
        except psutil.NoSuchProcess:
            continue
    return total


def main() -> None:
    parts = [
        "against_peers",
        "against_otter",
        "class_sizes",
        "large_class",
        "through_nbgrader",
        "other_classes",
        "learner",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sample", type=int, default=18, help="submissions that each peer grades")
    args = parser.parse_args()
    print("| Work | Time | Ratio |\n|---|--:|---|")
    with benchmark_folder() as folder:
        benchmark = Benchmark(folder, args.sample)
        for part in args.only:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
