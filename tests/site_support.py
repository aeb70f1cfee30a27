"""A plain web host for a built site, and a learner's hands on one of its pages."""

import contextlib
import http.server
import threading
from pathlib import Path
from types import SimpleNamespace

SUB_PATH = "/teaching/a%20course/"


@contextlib.contextmanager
def serve(folder, unknown=(".wasm", ".mjs", ".woff2")):
    """Serves `host.folder` under a sub-path. Like an old host, it lacks some media types."""
    host = SimpleNamespace(folder=folder, served=[])

    class Handler(http.server.SimpleHTTPRequestHandler):
        extensions_map = dict.fromkeys(unknown, "application/octet-stream")

        def translate_path(self, path):
            self.directory = str(host.folder)
            inside = path.removeprefix(SUB_PATH) if path.startswith(SUB_PATH) else "no such file"
            return super().translate_path(f"/{inside}")

        def copyfile(self, source, outputfile):
            host.served.append(Path(source.name))
            with contextlib.suppress(ConnectionError):  # the page was closed
                super().copyfile(source, outputfile)

        def log_message(self, *args):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        host.address = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()


class LessonPage:
    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.set_default_timeout(90_000)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(address)

    def part(self, exercise, selector):
        return self.page.locator(f"#exercise-{exercise} {selector}").first

    def button(self, exercise, action):
        return self.part(exercise, f"[data-action={action}]")

    def text(self, exercise):
        editor = self.part(exercise, ".cm-content")
        editor.scroll_into_view_if_needed()
        return "\n".join(editor.locator(".cm-line").all_text_contents())

    def type(self, exercise, source, editor=".cm-content"):
        self.part(exercise, editor).focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def check(self, exercise, source=None):
        """Returns the verdict's status."""
        if source is not None:
            self.type(exercise, source)
        self.button(exercise, "check").click()
        return self.part(exercise, ".verdict[data-status]").get_attribute("data-status")

    def start_lines(self, exercise, lines):
        if self.part(exercise, ".own-lines").is_hidden():
            self.button(exercise, "try").click()
        self.type(exercise, lines, ".own-lines .cm-content")
        self.page.keyboard.press("Shift+Enter")

    def printed(self, exercise):
        return self.part(exercise, ".outputs[aria-busy=false]").inner_text().strip()

    def run(self, exercise, lines):
        self.start_lines(exercise, lines)
        return self.printed(exercise)

    def download(self, folder, action="download"):
        with self.page.expect_download() as started:
            self.page.locator(f"[data-action={action}]:visible").first.click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def load(self, path):
        """Returns what the page says about it."""
        self.page.set_input_files("#file", path)
        said = self.page.locator("#notice:visible span").inner_text()
        self.page.click("#notice button")
        return said

    def load_every_picture(self):
        self.page.evaluate(
            "Promise.all([...document.images].map((i) => (i.loading = 'eager', i.decode())))"
        )
