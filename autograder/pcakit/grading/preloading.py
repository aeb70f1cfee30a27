"""What a worker imports before any answer is loaded. This imports no NumPy, to be asked early."""

from pcakit.diagnosis import WORKER_MODULES
from pcakit.model.course import Course


def usual_modules(course: Course, assignment: str, *, confined: bool) -> list[str]:
    """A confined worker cannot read the engine or the drivers, so it must have them already."""
    libraries = list(course.assignment(assignment).preload)
    if not confined:
        return libraries
    packages = {module.partition(".")[0] for module in libraries}
    libraries += [
        m for each in course.config.libraries if each.name in packages for m in each.preload
    ]
    public = sorted(course.public(assignment).glob("*.py"))
    helpers = [path.stem for path in public if not path.stem.startswith(("test_", "conftest"))]
    return [*libraries, *WORKER_MODULES, *(f"public.{assignment}.{name}" for name in helpers)]
