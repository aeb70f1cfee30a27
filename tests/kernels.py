"""A real Jupyter kernel, driven as a notebook's front end drives it."""

import contextlib
import json
from dataclasses import dataclass, field

from jupyter_client.manager import start_new_kernel


@dataclass
class Ran:
    status: str = ""
    texts: list = field(default_factory=list)  # of each output, in order
    html: str = ""
    pictures: list = field(default_factory=list)

    @property
    def text(self):
        return " ".join(" ".join(self.texts).split())


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, source):
        ran = self.collect(self.client.execute(source))
        assert ran.status == "ok", ran.text
        return ran

    def collect(self, request):
        while (reply := self.client.get_shell_msg(timeout=200))["parent_header"][
            "msg_id"
        ] != request:
            pass  # a slow start leaves spare replies
        ran = Ran(reply["content"]["status"])
        while True:
            message = self.client.get_iopub_msg(timeout=200)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if content.get("execution_state") == "idle":
                return ran
            data = content.get("data", {})
            shown = content.get("text") or data.get("text/plain")
            ran.texts += [shown] if shown else content.get("traceback", [])
            ran.html += data.get("text/html", "")
            ran.pictures += [data["image/png"]] if "image/png" in data else []


@contextlib.contextmanager
def open_kernel(folder):
    manager, client = start_new_kernel(startup_timeout=200, cwd=str(folder))
    try:
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def code_cells(path):
    cells = json.loads(path.read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
