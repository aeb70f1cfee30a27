// Running lines and showing what they print: the learner's own, or one of the lesson's examples.
import { find, make, messageOf, onAction } from "./dom.ts";
import { Editor } from "./editor.ts";
import type { RunRequest } from "./protocol.ts";
import type { Python } from "./python.ts";
import type { Work } from "./work.ts";

export async function runInto(python: Python, request: RunRequest, place: HTMLElement) {
  if (place.ariaBusy === "true") return;
  const printed = make("pre", "printed");
  place.replaceChildren(printed);
  place.ariaBusy = "true";
  const problem = await python
    .run(request, (text) => {
      printed.append(text);
    })
    .catch(messageOf);
  place.ariaBusy = "false";
  if (problem) place.append(make("pre", "printed problem", problem));
  else if (!printed.textContent) place.append(make("p", "quiet", "It ran, and printed nothing."));
}

/** An example becomes an editor when it is first run. Edits to it are not kept. */
export function setUpExample(example: HTMLElement, work: Work, python: Python): void {
  const index = Number(example.dataset.cell);
  let editor: Editor | undefined;
  const run = () => {
    const text = work.source(index);
    editor ??= new Editor(find(example, ".editor"), { label: "Example", text, submit: run });
    editor.focus();
    find(example, "[data-action=run]").textContent = "Run";
    example.querySelector(".reveal")?.setAttribute("open", "");
    const request = { cells: work.cells(index - 1), lines: editor.text, exercise: "" };
    void runInto(python, { kind: "run", ...request }, find(example, ".outputs"));
  };
  onAction(example, "run", run);
}
