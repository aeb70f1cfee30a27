"""What an author writes examples and known mistakes in."""

from pcakit.model.mistakes import Example, mistake

__all__ = ["Example", "mistake"]
