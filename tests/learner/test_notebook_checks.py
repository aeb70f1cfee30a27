"""`check`, `hint` and `ready` in a real kernel, in a released copy of the course."""

import json

import psutil
import pytest

from kernels import code_cells, open_kernel
from pcakit.cli import main
from support import ROOT, definitions, solution, wait_for, write_class

RIGHT = definitions(solution())
SCORES = definitions(solution("interpretation"))["plot_scores"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    release = tmp_path_factory.mktemp("notebook") / "course"
    wanted = ["--assignment=from_scratch", "--assignment=interpretation"]
    assert main(["release", str(release), f"--course={ROOT}", *wanted]) == 0
    with (release / "course_config.py").open("a") as config:
        config.write("\nobject.__setattr__(config.limits, 'cpu_seconds', 0.6)\n")
    return release / "assignments"


@pytest.fixture(scope="module")
def shared(folder):
    with open_kernel(folder) as kernel:
        yield kernel


@pytest.fixture
def kernel(shared, folder):
    """Only the lesson's first cell has been run."""
    shared.run("%reset -f")
    shared.run(code_cells(folder / "from_scratch.ipynb")[0])
    return shared


@pytest.mark.parametrize(
    "cell",
    [
        'check("project")',
        'check("project");',
        'check(project)\nhint("project")',
        'check("project")\ncheck("standardize")',
        'check("project"), check("standardize")',
        'report = check("project")\nreport',
        'assert check("project").passed',
        'if not check("project"):\n    1 / 0',
    ],
)
def test_a_verdict_shows_once_and_first(kernel, cell):
    ran = kernel.run(RIGHT["project"] + "\n" + cell)
    assert ran.text.count("✓ project") == 1 and ran.text.startswith("✓ project")
    assert ran.html.count("<code>project</code>") == 1


def test_a_kept_report_shows_again_in_a_later_cell(kernel):
    kernel.run('report = check("project")')
    assert "not attempted" in kernel.run("report").text


def test_an_untouched_stub_gets_one_line_and_a_begun_one_its_place(kernel):
    kernel.run((ROOT / "assignments/from_scratch.py").read_text())
    assert len(kernel.run("check()").texts[0].splitlines()) == 8
    kernel.run("def project(Z, vectors, k):\n    n = len(Z)\n    raise NotImplementedError")
    assert "line 3 of its cell" in kernel.run("check(project)").text


def test_under_nbgrader_only_a_failure_raises(kernel):
    kernel.run("import os; os.environ['NBGRADER_EXECUTION'] = 'validate'\n" + RIGHT["project"])
    failed = kernel.collect(kernel.client.execute('check("pca")'))
    passed = kernel.collect(kernel.client.execute('check("gone")\nassert check("project").passed'))
    kernel.run("del os.environ['NBGRADER_EXECUTION']")
    assert (failed.status, passed.status) == ("error", "ok")


@pytest.mark.parametrize("step", ["def standardize(X):\n    raise NotImplementedError", ""])
def test_a_finished_chain_waits_for_its_step(kernel, step):
    kernel.run("\n".join((RIGHT | {"standardize": step}).values()))
    assert "pca waiting It depends on `standardize`" in kernel.run('check("pca")').text
    assert "for standardize" in kernel.run("hint()").text


def test_a_step_called_inside_a_lambda_is_waited_for_too(kernel):
    chain = "def pca(X, threshold=0.95):\n    return (lambda: standardize(X))()"
    kernel.run(f"def standardize(X):\n    raise NotImplementedError\n{chain}")
    assert "pca waiting It depends on `standardize`" in kernel.run('check("pca")').text


@pytest.mark.parametrize("call", ["check", "hint"])
def test_a_misspelt_name_gets_one_line(kernel, call):
    [line] = kernel.run(f'{call}("standardise")').texts
    assert line == '"standardise" is not an exercise of this course. Did you mean "standardize"?\n'


def test_a_dropped_exercise_is_not_waited_for_and_never_passes(kernel):
    kernel.run(RIGHT["project"])
    kernel.run('assert ready("gone") and ready("gone", "project") and not ready("gone", "pca")')
    kernel.run('assert not check("gone")')


def test_stop_ends_run_all_and_the_loop_is_not_run_again(kernel, folder):
    kernel.run("def standardize(X):\n    open('begun', 'a').write('.')\n    while True: pass")
    process = psutil.Process(kernel.manager.provisioner.pid)
    requests = [kernel.client.execute(cell) for cell in ('check("standardize")', "print('next')")]
    wait_for((folder / "begun").exists)
    begun = process.cpu_times().user
    wait_for(lambda: process.cpu_times().user > begun + 0.45)
    kernel.manager.interrupt_kernel()
    stopped, following = map(kernel.collect, requests)
    assert (stopped.status, following.status) == ("error", "aborted")
    assert "You interrupted it." in stopped.text and "while True" in stopped.text
    assert "Traceback" not in stopped.text and "pcakit" not in stopped.text

    assert "not run again" in kernel.run('ready("standardize")\ncheck()').text
    assert (folder / "begun").read_text() == "."
    assert kernel.run(RIGHT["standardize"] + '\ncheck("standardize")').text.startswith("✓")


def test_a_loop_that_swallows_errors_is_stopped_and_remembered(kernel):
    loop = "    while True:\n        try:\n            sum(range(10**5))\n        except:\n            pass"
    assert "timed out" in kernel.run(f"def project(*args):\n{loop}\ncheck(project)").text
    assert "not run again" in kernel.run("check(project)").text


def test_a_loop_that_appends_is_stopped_at_the_memory_limit(kernel):
    kernel.run("def pca(*args):\n    kept = []\n    while True: kept.append(np.ones(10**6))")
    text = kernel.run("check(pca)").text
    assert "more than 512 MB" in text and "kept.append" in text
    peak = kernel.run("import resource; resource.getrusage(resource.RUSAGE_SELF).ru_maxrss").text
    assert int(peak) < 1.2 * 2**20


@pytest.mark.parametrize(
    "pause",
    [
        "breakpoint()",
        "import pdb; pdb.set_trace()",
        "from IPython.core.debugger import set_trace; set_trace()",
    ],
)
def test_a_breakpoint_left_in_costs_nothing(kernel, pause):
    kernel.run(f"def project(Z, vectors, k):\n    {pause}\n    return Z @ vectors[:, :k]")
    assert kernel.run("check(project)").text.startswith("✓ project passed")


def test_time_spent_in_a_debugger_costs_nothing(kernel):
    kernel.run(RIGHT["project"])
    ran = kernel.run(
        """
import bdb, time
class Lingering(bdb.Bdb):
    stops = 0
    def user_line(self, frame):
        if frame.f_code.co_name == "project" and not self.stops:
            self.stops, until = 1, time.thread_time() + 1.4
            while time.thread_time() < until: pass
    def stop_here(self, frame):
        return frame.f_code.co_name == "project"
debugger = Lingering()
debugger.runcall(lambda: check("project"))
assert debugger.stops
"""
    )
    assert ran.text == "✓ project passed"


def test_a_check_leaves_the_learners_state_alone_and_repeats_itself(kernel):
    kernel.run(
        """
import random, matplotlib.pyplot as plt
calls, seen, table, rng = 0, [], np.zeros(2), np.random.default_rng(1)
def project(Z, vectors, k):
    global calls, made
    calls, made = calls + 1, True
    seen.append(k); table[0] += 1
    plt.close("all"); plt.figure(); plt.rcParams["font.size"] = 30; np.set_printoptions(precision=1)
    noise = rng.random() + random.random() + np.random.rand() + np.random.default_rng().random()
    return Z @ vectors[:, :k] + noise
def state():
    return repr([calls, seen, table, "made" in globals(), rng.bit_generator.state, random.getstate(),
        np.random.get_state()[1].tolist(), np.random.get_state()[2], plt.get_fignums(), id(plt.gcf()),
        plt.rcParams["font.size"], np.get_printoptions()])
"""
    )
    ran = kernel.run(
        """
plt.figure(1); plt.figure(2); plt.figure(1).gca().plot([1, 2])
before = state()
first = check("project")
assert state() == before
np.random.rand(), random.random()
assert repr(check("project")) == repr(first) and not first
assert np.random.default_rng().random() != np.random.default_rng().random()
"""
    )
    assert len(ran.pictures) == 1  # the learner's own


def test_a_library_that_the_course_does_not_list_is_named(kernel):
    kernel.run("def project(Z, vectors, k):\n    import psutil\n    return Z @ vectors[:, :k]")
    assert "`psutil`, which is not one of the course's" in kernel.run("check(project)").text


@pytest.mark.parametrize(
    "cell",
    [
        "import kit.tools\ndef variance_explained(values):\n    return values / kit.tools.total(values)",
        "from kit.tools import total\ndef variance_explained(values):\n    return values / total(values)",
        "from kit.tools import variance_explained",
    ],
)
def test_a_fault_in_an_imported_script_is_shown_there(kernel, folder, cell):
    script = "def total(xs):\n    t = 1\n    for x in xs:\n        t += x\n    return t\n"
    script += "def variance_explained(values):\n    return values / total(values)\n"
    write_class(folder, {"kit/tools.py": script})
    kernel.run("import importlib; importlib.invalidate_caches()\n" + cell)
    assert "--> kit/tools.py, line 2" in kernel.run('check("variance_explained")').text


def test_a_failing_plot_shows_its_picture(kernel):
    kernel.run("def plot_scores(scores, labels, ratios, ax):\n    ax.plot(scores[:, 0])")
    ran = kernel.run("check(plot_scores)")
    assert "data:image/png" in ran.html and not ran.pictures


def test_an_answer_that_shows_its_plot_does_not_spoil_the_wine_figure(kernel, folder):
    cells = code_cells(folder / "interpretation.ipynb")
    drawing = next(cell for cell in cells if "one_figure" in cell)
    kernel.run("\n".join(cells[: cells.index(drawing)]))
    plain, showing = (kernel.run(f"{SCORES}\n{end}\n{drawing}") for end in ("", "    plt.show()"))
    assert len(plain.pictures) == 1 and showing.pictures == plain.pictures


def test_the_last_check_asks_for_the_written_answer(kernel, folder):
    kernel.run(solution("interpretation"))
    path = folder / "interpretation.ipynb"
    ran = kernel.run("check()")
    assert ran.text.count("✓") == 7 and "written answer is blank" in ran.html
    assert "written" not in kernel.run("check(kaiser_rule)").text

    lesson = json.loads(path.read_bytes())
    next(c for c in lesson["cells"] if c["id"].startswith("written"))["source"] = "PC1 is phenols."
    path.write_text(json.dumps(lesson))
    assert "written" not in kernel.run('check("interpretation")').text

    path.rename(folder / "elsewhere")  # as on Colab, where the notebook is no file
    assert "Not checked: the written answer" in kernel.run("check()").text
    (folder / "elsewhere").rename(path)
