import pytest

from nbgrader_support import Classroom, write_small_course


@pytest.fixture(scope="session")
def opened_room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("opened")
    return Classroom(folder, write_small_course(folder / "course"), "small").with_gradebook().open()


@pytest.fixture
def room(opened_room, tmp_path):
    """An nbgrader root for the small course, with its assignment generated."""
    return opened_room.copy(tmp_path / "room")
