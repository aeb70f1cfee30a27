"""Pictures of a student's plots. Each is drawn in a worker that has seen no hidden data."""

import base64

from pcakit.grading.loading import AnswerLoader, Setup

_PNG = b"\x89PNG\r\n\x1a\n"
_MAX_BYTES = 2**19
_PATIENCE_AHEAD = 0.25  # drawing ahead is only a short cut, so it gives up early


class Figures:
    def __init__(self, loader: AnswerLoader) -> None:
        self.loader = loader
        self.ahead: dict[str, tuple[Setup, str]] = {}

    def draw_ahead(self, name: str) -> None:
        """Before any test has run, which spares right work a second worker."""
        setup = Setup(self.loader.reading(name), {})
        self.ahead[name] = setup, self._draw(name, setup, _PATIENCE_AHEAD)

    def of(self, name: str) -> str:
        """A PNG in base64, or "" if the exercise draws none."""
        setup = self.loader.chosen[name]
        drawn_with, figure = self.ahead.get(name, (None, ""))
        return figure if figure and drawn_with == setup else self._draw(name, setup)

    def _draw(self, name: str, setup: Setup, patience: float | None = None) -> str:
        for example in self.loader.graders.recorded[name].with_role("figure")[:1]:
            trials = self.loader.trials(name, setup, patience=patience)
            png = trials.outcome(example).value
            self.loader.done_with(trials.answer)
            if isinstance(png, bytes) and png.startswith(_PNG) and len(png) < _MAX_BYTES:
                return base64.b64encode(png).decode()
        return ""
