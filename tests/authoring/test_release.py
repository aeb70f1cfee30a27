"""What students receive works with its stated requirements alone."""

import ast
import json
import shutil
import subprocess
import tomllib

import nbformat
import pytest
from nbclient import NotebookClient

from environments import create_environment
from nbgrader_support import answered, isolated, save
from pcakit.authoring.copying import write_new
from pcakit.authoring.releasing import Release, requirements
from pcakit.authoring.shipping import STAFF_LAYERS
from pcakit.model.course import load_course
from support import ROOT, edit, losses, solution

NOTEBOOK = "from_scratch.ipynb"


@pytest.fixture(scope="module")
def whole(course):
    return Release(course)


@pytest.fixture(scope="module")
def release(whole, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release") / "my course"
    whole.write(folder)
    return folder


class Student:
    """Someone with a new virtual environment, which has never had the full package."""

    def __init__(self, folder, needs):
        create_environment(folder / "venv", needs)
        self.programs = folder / "venv/bin"
        self.env = isolated(folder / "home") | {"PATH": f"{self.programs}:/usr/bin:/bin"}
        self.env.pop("PYTHONPATH", None)

    def pip(self, *args, cwd):
        # With the real home, since that is where pip's settings are.
        command = [self.programs / "python", "-I", "-m", "pip", "--quiet", *args]
        subprocess.run(command, cwd=cwd, check=True)

    def start(self, command, cwd):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command.split(), cwd=cwd, env=self.env, **pipes)

    def run(self, command, cwd):
        with self.start(command, cwd) as process:
            output, _ = process.communicate(timeout=200)
        return process.returncode, output

    def outputs(self, notebook):
        """Runs it in the student's kernel. Starting their Jupyter too would take seconds more."""
        client = NotebookClient(nbformat.read(notebook, 4), timeout=200)
        client.km = client.create_kernel_manager()
        client.km.kernel_spec.argv[0] = str(self.programs / "python")
        ran = client.execute(cwd=str(notebook.parent), env=self.env)
        return json.dumps([cell.get("outputs") for cell in ran.cells])

    def works_in_a_terminal(self, program, folder, notebook):
        status, output = self.run(f"{program} check", folder)
        assert status == 1 and f"{program} hint standardize" in output, output
        for step in (1, 2):
            assert f"Hint {step} of 3" in self.run(f"{program} hint project", folder)[1]
        status, output = self.run("pytest", folder)
        assert status == 1 and "Not attempted yet" in output, output
        with self.start(f"{program} check --watch", folder) as watcher:
            try:
                assert any("0 of 8 passed" in line for line in watcher.stdout)
                save(notebook, answered(notebook, solution()))
                assert any("8 of 8 passed" in line for line in watcher.stdout)
            finally:
                watcher.terminate()
        for command in (f"{program} check", "pytest"):
            status, output = self.run(command, folder)
            assert status == 0 and " passed" in output, output


@pytest.fixture(scope="module")
def fetched(whole, release, tmp_path_factory):
    """The files that `pcakit nbgrader` and the site put beside a notebook, and the notebook."""
    folder = tmp_path_factory.mktemp("fetched") / "from_scratch"
    write_new(folder, whole.beside_notebook("from_scratch"))
    shutil.copy(release / "assignments" / NOTEBOOK, folder)
    return folder


@pytest.fixture(scope="module")
def student(tmp_path_factory, fetched):
    needs = (fetched / "requirements.txt").read_text().split()
    student = Student(tmp_path_factory.mktemp("student"), needs)
    student.pip("install", "--no-compile", "-r", "requirements.txt", cwd=fetched)
    assert student.run("python -m pcakit --help", fetched.parent)[0] != 0
    return student


@pytest.mark.installs
def test_a_fetched_assignment_stands_alone(student, fetched, tmp_path):
    folder = shutil.copytree(fetched, tmp_path / "from scratch")
    (tmp_path / "course_config.py").write_text("raise SystemExit('some other course')")
    student.works_in_a_terminal("python pcakit.pyz", folder, folder / NOTEBOOK)
    status, log = student.run(f"jupyter execute --inplace {NOTEBOOK}", folder)
    assert status == 0 and "✓ standardize" in (folder / NOTEBOOK).read_text(), log


@pytest.mark.installs
def test_a_hosted_notebook_needs_one_upload_which_may_come_late(student, release, tmp_path):
    notebook = answered(release / "assignments" / NOTEBOOK, solution())
    setup = next(c for c in notebook["cells"] if c["id"].startswith("setup"))
    too_early = (
        f"try:\n    exec({''.join(setup['source'])!r})\n"
        "except ImportError as error:\n    print(error)\n"
        f"import shutil\nshutil.copy({str(release / 'pcakit.pyz')!r}, '.')"
    )
    notebook["cells"].insert(0, setup | {"id": "upload", "source": too_early})
    save(tmp_path / NOTEBOOK, notebook)
    outputs = student.outputs(tmp_path / NOTEBOOK)
    assert "Put pcakit.pyz beside this notebook" in outputs
    assert "\\u2713 pca" in outputs and "is waiting for" not in outputs


@pytest.mark.installs
def test_the_release_stands_alone(student, release, tmp_path):
    folder = shutil.copytree(release, tmp_path / "my course")
    for name in load_course(folder).config.assignments:
        assert "not attempted" in student.outputs(folder / "assignments" / f"{name}.ipynb")
    student.pip("install", "-r", "requirements.txt", cwd=folder)
    try:
        student.works_in_a_terminal("pcakit", folder, folder / "assignments" / NOTEBOOK)
        assert student.run("pcakit release elsewhere", folder)[0] == 2
    finally:
        student.pip("uninstall", "--yes", "pcakit-student", cwd=folder)


def test_an_answer_may_use_what_the_setup_cell_imports(release, grade):
    shares = "def variance_explained(values):\n    return as_array(values) / sum(values)"
    work = answered(release / "assignments" / NOTEBOOK, solution(), variance_explained=shares)
    assert losses(grade(json.dumps(work), NOTEBOOK)) == set()


def test_the_students_engine_imports_nothing_that_it_lacks(release, tmp_path):
    shutil.unpack_archive(release / "pcakit.pyz", tmp_path, "zip")
    engine = tmp_path / "course/autograder"
    assert [path.name for path in release.glob("autograder/pcakit/**/*.py")] == ["__init__.py"]
    assert not {"authoring", "classroom", "adapters", "grade.py"} & {
        p.name for p in engine.rglob("*")
    }
    for path in engine.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            module = getattr(node, "module", None) or ""
            # The known mistakes are loaded only where the hidden graders are.
            if module.startswith("pcakit.") and module != "pcakit.authoring.mistakes":
                place = engine / module.replace(".", "/")
                assert place.is_dir() or place.with_suffix(".py").is_file(), (path, module)


def test_the_staffs_layers_are_those_above_the_notebook():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    layers = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    assert set(STAFF_LAYERS) == set(layers[layers.index("commands") + 1 : layers.index("notebook")])


def test_the_stated_requirements_are_the_packages_own(course):
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(requirements(course.config)) - set(ours) <= {"jupyterlab>=4", "scipy"}


def test_the_released_settings_are_the_courses(release, course):
    assert load_course(release).config == course.config


def test_releasing_again_updates_our_files_and_keeps_everyone_elses(small_course, run, tmp_path):
    course, folder = small_course, tmp_path / "release"
    old = course / "autograder/public/old.py"
    old.write_text("")
    run("release", folder, cwd=course)
    (folder / "assignments/week1.py").write_text("my answers")
    edit(course / "course_config.py", "points=5", "points=6")
    old.unlink()
    run("release", folder, cwd=course)
    assert load_course(folder).config == load_course(course).config
    assert not (folder / "autograder/public/old.py").exists()
    edit(course / "solutions/week1.py", "def count_words", "SCALE = 2\n\n\ndef count_words")
    assert "week1.py holds someone's own" in run("release", folder, cwd=course, status=2)
    assert (folder / "assignments/week1.py").read_text() == "my answers"


@pytest.mark.parametrize("target", [".", "..", "autograder/public/out", "course_config.py", "root"])
def test_a_folder_that_would_mix_with_the_course_is_refused(small_course, run, target):
    def files():
        return {p for p in small_course.parent.rglob("*") if "__pycache__" not in p.parts}

    save(small_course / "root/nbgrader_config.py", "")
    before = files()
    assert run("release", target, cwd=small_course, status=2).count("\n") == 1
    assert files() == before


@pytest.mark.parametrize(
    ("words", "released"),
    [
        ("out --assignment week2 week1", "week1, week2"),
        ("out --assignment week1 --assignment week2", "week1, week2"),
        ("--assignment week2 out", "week2"),
        ("--assignment week1 out --assignment week2 week2", "week1, week2"),
    ],
)
def test_assignments_may_be_listed_or_repeated(small_course, run, words, released):
    assert f"in out, with {released}." in run("release", *words.split(), cwd=small_course)


@pytest.mark.parametrize("command", ["release", "site"])
@pytest.mark.parametrize("words", ["", "--assignment week1 week2", "--assignment out"])
def test_an_assignment_is_never_taken_for_the_folder(small_course, run, command, words):
    assert "name the folder" in run(command, *words.split(), cwd=small_course, status=2)


def test_a_repeated_option_builds_each_assignment(small_course, run):
    shutil.rmtree(small_course / "assignments")
    printed = run("build", "--assignment", "week1", "--assignment", "week2", cwd=small_course)
    assert "week1.ipynb" in printed and "week2.ipynb" in printed
