"""Times each command on an input of the usual size, and on one ten times as large."""

import argparse
import csv
import json
import shutil
import zipfile
from pathlib import Path

import classes
from peers import run
from speed import benchmark_folder, seconds

from pcakit.model.course import load_course


def new_course(folder: Path):
    run("pcakit", "init", folder / "course", cwd=folder)
    return load_course(folder / "course")


def write_sheet(path: Path, rows: list[list]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def grade_download(course, files: dict[str, Path], rows: list[list]) -> float:
    """With its sheet filled, and feedback.zip written."""
    root = course.root
    with zipfile.ZipFile(root / "class.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for name, path in files.items():
            download.write(path, name)
    write_sheet(root / "sheet.csv", rows)
    command = ("pcakit", "grade", "class.zip", "--sheet", "sheet.csv", "--out", "out")
    taken = seconds(run, *command, cwd=root)
    results = json.loads((root / "out/results.json").read_text())["submissions"]
    assert [result["status"] for result in results] == ["graded"] * len(files)
    assert (root / "out/sheet-filled.csv").exists() and (root / "out/feedback.zip").exists()
    return taken


def canvas(folder: Path, scale: int):
    course = new_course(folder)
    classes.write_class(
        folder / "class", classes.stored_outputs(course, "from_scratch"), 100 * scale
    )
    books = dict(enumerate(sorted(folder.glob("class/*/*/*.ipynb")), 5000))
    rows = [["Student", "ID", "from_scratch (77)"], ["Points Possible", "", "100"]]
    rows += [[f"Name{id}, A", id, ""] for id in books]
    files = {f"namea_{id}_{id + 90000}_from_scratch.ipynb": book for id, book in books.items()}
    yield "`grade`, a Canvas zip of 100 and its sheet", grade_download(course, files, rows)


def moodle(folder: Path, scale: int):
    course = new_course(folder)
    classes.write_right_class(folder / "class", course, "interpretation", 100 * scale)
    books = dict(enumerate(sorted(folder.glob("class/*.ipynb")), 5000))
    rows = [["Identifier", "Full name", "Grade", "Maximum Grade", "Feedback comments"]]
    rows += [[f"Participant {id}", f"Name {id}", "", "110.00", ""] for id in books]
    files = {f"Name {id}_{id}_assignsubmission_file/a.ipynb": book for id, book in books.items()}
    yield "`grade`, a Moodle zip of 100, with plots", grade_download(course, files, rows)


def nbgrader(folder: Path, scale: int):
    course, root = new_course(folder), folder / "root"
    run("pcakit", "nbgrader", root, cwd=course.root)
    run("nbgrader", "generate_assignment", "from_scratch", cwd=root)
    template = classes.stored_outputs(course, "from_scratch")
    classes.write_class(root / "submitted", template, 100 * scale)
    for command in ("autograde from_scratch", "generate_feedback from_scratch", "export"):
        words = command.split()
        yield f"`nbgrader {words[0]}`, 100 students", seconds(run, "nbgrader", *words, cwd=root)


def learner(folder: Path, scale: int):
    course = new_course(folder)
    detours = "".join(f"    Z{n + 1} = Z{n} + 0\n" for n in range(10 * scale))
    wrong = f"def project(Z0, vectors, k):\n{detours}    return Z{10 * scale} @ vectors[:k]\n"
    (folder / "long.py").write_text(f"{course.solution('from_scratch').read_text()}\n{wrong}")
    book = classes.stored_outputs(course, "from_scratch")
    book["cells"] *= scale
    (folder / "long.ipynb").write_text(json.dumps(book))
    for what, name in [("a wrong function of 10 lines", "long.py"), ("a notebook", "long.ipynb")]:
        command = ("pcakit", "check", folder / name)
        yield f"`check`, {what}", seconds(run, *command, cwd=course.root, check=False, repeat=5)


def author(folder: Path, scale: int):
    root = new_course(folder).root
    for number in range(3, 3 * scale):
        run("pcakit", "new", f"extra_{number}", cwd=root)
    for command in ("build", "verify", "release ../release", "site ../site", "upgrade", "new last"):
        words = command.split()
        yield f"`{words[0]}`, 3 assignments", seconds(run, "pcakit", *words, cwd=root)
    mine = shutil.copytree(folder / "release", folder / "mine")
    yield "`update`, 3 assignments", seconds(run, "pcakit", "update", "../release", cwd=mine)


def main() -> None:
    parts = {part.__name__: part for part in (canvas, moodle, nbgrader, learner, author)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    names = parser.parse_args().only
    print("| Command and usual size | Usual | Ten times |\n|---|--:|--:|")
    for name in names:
        times = []
        for scale in (1, 10):
            with benchmark_folder() as folder:
                times.append(dict(parts[name](folder, scale)))
        for what, usual in times[0].items():
            print(f"| {what} | {usual:.1f} s | {times[1][what]:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
