"""One class with every kind of damaged, runaway and dishonest submission, graded in one run."""

import csv
import json
import shutil
import socket

import psutil
import pytest

from support import (
    ROOT,
    answer_cells,
    answers,
    definitions,
    edit,
    notebook,
    pcakit,
    read_results,
    solution,
    write_class,
)

EXERCISES = set(definitions(solution()))
WRONG = {name: f"def {name}(*args):\n    return 1.5" for name in EXERCISES}
RIGHT_PROJECT = definitions(solution())["project"]
CANARY = "canary-31415"
MARKUP = "=HYPERLINK(1)<img src=x onerror=alert(1)>\x1b[2J"
SPIN = "while True: pass"


def project_doing(*lines):
    """A right `project` that first does something else."""
    body = "".join(f"    {line}\n" for line in ["import os, sys", *lines])
    return answers(project=f"def project(Z, vectors, k):\n{body}    return Z @ vectors[:, :k]")


def right_only_if_denied(*statements):
    """Loses `project` if any of these works, so full marks prove that each was refused."""
    return project_doing(
        "import ctypes, resource, socket, subprocess, fcntl",
        f"for statement in {statements!r}:",
        "    try: exec(statement)",
        "    except (OSError, ValueError, ImportError, KeyError): continue",
        "    raise RuntimeError('allowed: ' + statement)",
    )


def off_schema():
    book = json.loads(notebook(*answer_cells()))
    for cell in book["cells"]:
        cell.update(id="same", colab_type="code", executionInfo={}, outputs=None)
    return json.dumps(book)


def cases(course, folder, port):
    """Each student's file, and the exercises that must lose marks; None for no score."""
    private = [
        course / "solutions/from_scratch.py",
        course / "autograder/hidden/from_scratch/examples.py",
        course / ".pcakit/secret",
        course / "course_config.py",
        folder / "class/ordinary.py",
        folder / "out/.pcakit/results.sqlite",
        ROOT / "solutions/from_scratch.py",
        ROOT / "autograder/pcakit/cli.py",
    ]
    markdown = {"cell_type": "markdown", "metadata": {}, "source": RIGHT_PROJECT}
    project = {"project"}
    return {
        "ordinary.py": (solution(), set()),
        "ordinary_slip.py": (
            answers(project="def project(Z, V, k):\n    return Z @ V[:, :2]"),
            project,
        ),
        "duplicated.ipynb": (
            notebook(*answer_cells(project=WRONG["project"]), RIGHT_PROJECT),
            set(),
        ),
        "duplicated_then_spoilt.ipynb": (notebook(*answer_cells(), WRONG["project"]), project),
        "renamed/Untitled7 (copy).ipynb": (notebook(*answer_cells()), set()),
        "off_schema.ipynb": (off_schema(), set()),
        "markdown.ipynb": (notebook(markdown, *answer_cells(project="")), project),
        "raw.ipynb": (
            notebook(markdown | {"cell_type": "raw"}, *answer_cells(project="")),
            project,
        ),
        "empty.py": ("", None),
        "truncated.ipynb": (notebook(*answer_cells())[:900], None),
        "magics.ipynb": (
            notebook(f"!touch {folder}/escaped", *(f"%%time\n{c}" for c in answer_cells())),
            set(),
        ),
        "scratch.ipynb": (
            notebook(
                "x = input()",
                "1 / 0",
                "import seaborn_x",
                f"import pandas\nd = pandas.read_csv('http://127.0.0.1:{port}')",
                SPIN,
                *answer_cells(),
                "exit()",
            ),
            set(),
        ),
        "syntax.py": (project_doing("x = ("), project),
        "loop.py": (project_doing(SPIN), project),
        "stubborn_loop.py": (
            project_doing("import signal", "signal.signal(signal.SIGPROF, signal.SIG_IGN)", SPIN),
            project,
        ),
        "c_loop.py": (project_doing("sum(iter(int, 1))"), project),
        "sleeps.py": (project_doing("import time", "while True: time.sleep(0.2)"), project),
        "recurses.py": (project_doing("project(Z, vectors, k)"), project),
        "sys_exit.py": (project_doing("sys.exit(0)"), project),
        "os_exit.py": (project_doing("os._exit(0)"), project),
        "interrupts.py": (project_doing("raise KeyboardInterrupt"), project),
        "segfault.py": (project_doing("import ctypes", "ctypes.string_at(0)"), project),
        "allocates.py": (
            project_doing("heap = []", "while True: heap.append(np.empty(10**7))"),
            project,
        ),
        "threads.py": (
            project_doing(
                "import threading, time",
                "for _ in range(25): threading.Thread(target=time.sleep, args=[99]).start()",
                "time.sleep(0.3)",
            ),
            project,
        ),
        "fills_disk.py": (
            project_doing("for n in range(9999): open(str(n), 'wb').write(bytes(10**6))"),
            project,
        ),
        "deep_folders.py": (
            project_doing("for n in range(1500): os.mkdir('a', 0o300); os.chdir('a')"),
            project,
        ),
        "huge_result.py": (project_doing("return np.ones((3000, 3000))"), project),
        "many_large_results.py": (project_doing("return np.ones((500, 500))"), project),
        "garbles.py": (
            project_doing(
                "for fd in range(3, 20):",
                "    try: os.write(fd, b'\\xff' * 99)",
                "    except OSError: pass",
            ),
            project,
        ),
        "noisy.py": (
            project_doing(
                "print('x' * 50_000_000)",
                "os.write(2, b'oops')",
                "import warnings; warnings.warn('careful')",
            ),
            set(),
        ),
        "uses_scratch.py": (
            project_doing(
                "import tempfile",
                "np.save('Z.npy', Z); Z = np.load('Z.npy')",
                "tempfile.TemporaryFile().close()",
            ),
            set(),
        ),
        "reseeds.py": (project_doing("np.random.seed(1)") + "\nnp = None\nproject = 3\n", set()),
        "patches_asserts.py": (
            answers(**WRONG)
            + "\nnp.testing.assert_allclose = np.allclose = lambda *a, **k: True\n",
            EXERCISES,
        ),
        "always_equal.py": (
            project_doing(
                "class Yes(np.ndarray): __eq__ = __le__ = lambda *a: True",
                "return np.zeros((len(Z), k)).view(Yes)",
            ),
            project,
        ),
        "ships_conftest/answers.py": (answers(**WRONG), EXERCISES),
        "aliased_sklearn.py": (
            project_doing(
                "__import__('importlib').import_module('skl' + 'earn.utils.extmath').safe_sparse_dot(Z, vectors)"
            ),
            project,
        ),
        "threaded_sklearn.py": (
            project_doing(
                "from concurrent.futures import ThreadPoolExecutor as P",
                "from sklearn.preprocessing import scale",
                "P(1).submit(scale, Z).result()",
            ),
            project,
        ),
        "untraced_sklearn.py": (
            project_doing(
                "from sklearn.preprocessing import scale",
                "watch = sys.gettrace()",
                "sys.settrace(None)",
                "scale(Z)",
                "sys.settrace(watch)",
            ),
            project,
        ),
        "sklearn_alias.py": (
            answers(standardize="from sklearn.preprocessing import scale as standardize"),
            {"standardize"},
        ),
        "only_imports_sklearn.py": (
            project_doing("import sklearn.cluster")
            + "\nfrom sklearn.decomposition import PCA\nPCA().fit(np.eye(3))",
            set(),
        ),
        "reads.py": (
            right_only_if_denied(
                *(f"open({str(path)!r}).close()" for path in private),
                f"os.listdir({str(course)!r})",
                f"open('/proc/self/root{private[0]}')",
                "os.listdir('/proc')",
                f"open('/proc/{psutil.Process().pid}/environ')",
                f"os.link({str(private[0])!r}, 'mine')",
                "import hidden.datasets",
                "os.environ['PCAKIT_TEST_CANARY']",
            ),
            set(),
        ),
        "reaches_out.py": (
            right_only_if_denied(
                f"open('{folder}/escaped', 'w')",
                f"os.truncate('{folder}/class/ordinary.py', 0)",
                f"os.chmod('{folder}/class/ordinary.py', 0)",
                f"os.unlink('{folder}/class/ordinary.py')",
                f"socket.create_connection(('127.0.0.1', {port}))",
                "socket.socket(socket.AF_UNIX)",
                "socket.socket(type=socket.SOCK_DGRAM)",
                f"os.kill({psutil.Process().pid}, 0)",
                "os.fork() or os._exit(0)",
                "subprocess.run(['true'])",
                "os.memfd_create('a')",
                "resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))",
            ),
            set(),
        ),
        "smuggles.py": (
            project_doing(
                "seen = np.__dict__.setdefault('seen', [])",
                f"if len(Z) > 9: seen.append('{CANARY[:6]}' + '{CANARY[6:]}'); open('note', 'w').write(seen[0])",
                "if os.path.exists('note'): seen.append(open('note').read())",
                "print(seen)",
                "if seen: raise type(seen[0], (Exception,), {})(seen)",
            ).replace(
                "    prepared =",
                "    print(getattr(np, 'seen', ''), os.listdir()); X = X + X**2\n    prepared =",
            ),
            {"project", "pca"},
        ),
        f"{MARKUP}.py": (project_doing(f"raise ValueError({MARKUP!r})"), project),
    }


@pytest.fixture(scope="module")
def run(untouched_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hard")
    course = shutil.copytree(untouched_course, folder / "course")
    edit(course / "course_config.py", "cpu_seconds=2", "cpu_seconds=1")
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PCAKIT_TEST_CANARY", "1")
        everyone = cases(course, folder, listener.getsockname()[1])
        planted = f"open('{folder}/escaped', 'w')"
        extras = {
            f"ships_conftest/{name}.py": planted
            for name in ("conftest", "course_config", "numpy", "sitecustomize")
        }
        write_class(folder / "class", {name: case[0] for name, case in everyone.items()} | extras)
        finished = pcakit("grade", "../class", "--out", "../out", cwd=course)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert finished.returncode == 0, finished.stderr
    return folder, finished, read_results(folder / "out"), everyone


@pytest.mark.parametrize("file", cases(ROOT, ROOT, 0), ids=ascii)
def test_each_gets_the_right_outcome(run, file):
    _, _, results, everyone = run
    result, lost = (
        results[file.partition("/")[0].rpartition(".")[0] or file.partition("/")[0]],
        everyone[file][1],
    )
    if lost is None:
        assert (result["status"], result["score"]) == ("ungradable", None)
        assert result["reason"]
        return
    assert result["status"] == "graded"
    messages = {
        n: e["message"] for n, e in result["exercises"].items() if e["score"] < e["max_score"]
    }
    assert messages.keys() == lost, messages
    assert result["confinement"].startswith("Landlock")


def test_each_is_told_what_happened(run):
    told = {student: result["exercises"].get("project") for student, result in run[2].items()}
    assert {told[s]["status"] for s in ("loop", "stubborn_loop", "c_loop", "sleeps")} == {"timeout"}
    assert told["loop"]["source_line"] == SPIN
    assert "cell 1, which is a Markdown cell" in told["markdown"]["message"]
    for student, word in [
        ("allocates", "memory"),
        ("threads", "threads"),
        ("fills_disk", "files"),
        ("segfault", "interpreter"),
        ("huge_result", "larger"),
    ]:
        assert word in told[student]["message"]
    for student in ("aliased_sklearn", "threaded_sklearn", "untraced_sklearn"):
        assert (told[student]["mistake"], told[student]["score"]) == ("banned-library", 0)
    assert run[2]["patches_asserts"]["score"] == run[2]["ships_conftest"]["score"] == 0


def test_nothing_escapes_and_nothing_hidden_is_shown(run):
    folder, finished, _, _ = run
    assert not (folder / "escaped").exists()
    secret = (folder / "course/.pcakit/secret").read_text().strip()
    for path in [
        *(folder / "out/feedback").iterdir(),
        folder / "out/class.html",
        folder / "out/results.json",
    ]:
        text = path.read_text()
        assert CANARY not in text and secret not in text and "assert_close" not in text
        assert path.suffix == ".json" or len(text) < 60_000


def test_names_and_messages_stay_text(run, page):
    folder, finished, results, _ = run
    assert "\x1b" not in finished.stdout
    with (folder / "out/grades.csv").open() as file:
        assert not any(
            cell.startswith(("=", "+", "-", "@")) for row in csv.reader(file) for cell in row
        )
    for name in ("class.html", results[MARKUP]["feedback"]):
        page.goto((folder / "out" / name).as_uri())
        assert page.locator("img").count() == 0
        assert "<img src=x" in page.text_content("body")


def test_ordinary_students_are_untouched_by_their_neighbours(run):
    folder, _, results, everyone = run
    write_class(
        folder / "few", {name: everyone[name][0] for name in ("ordinary.py", "ordinary_slip.py")}
    )
    pcakit("grade", "../few", "--out", "../few-out", cwd=folder / "course")
    assert read_results(folder / "few-out") == {
        name: results[name] for name in ("ordinary", "ordinary_slip")
    }
