// One exercise on the page: its editor, its verdict, its hints and the learner's own lines.
import { all, find, make, messageOf, offerEarlier, onAction } from "./dom.ts";
import { Editor } from "./editor.ts";
import type { Progress } from "./progress.ts";
import { type Python, Stopped } from "./python.ts";
import { runInto } from "./running.ts";
import { Draft, Saved } from "./saved.ts";
import type { Work } from "./work.ts";

export interface Page {
  assignment: string;
  work: Work;
  python: Python;
  progress: Progress;
}

export class Exercise {
  readonly name: string;
  readonly runsHere: boolean;
  private readonly index: number;
  private readonly draft: Draft;
  private readonly editor: Editor;
  private readonly verdict: HTMLElement;
  private checking: Promise<string> | undefined;

  constructor(
    private readonly section: HTMLElement,
    private readonly page: Page,
  ) {
    this.name = section.dataset.progress = section.dataset.exercise ?? "";
    this.runsHere = all(section, "[data-action=check]").length > 0;
    this.index = Number(section.dataset.cell);
    this.verdict = find(section, ".verdict");
    this.draft = page.work.addExercise(this.index, this.name);
    this.editor = this.edit(section, this.draft, `Your code for ${this.name}`, () => this.check());
    this.draft.listen(() => {
      this.verdict.classList.add("outdated");
      page.progress.show();
    });
    offerEarlier(section, this.draft);
    onAction(section, "check", () => this.check());
    onAction(section, "reset", () => {
      this.draft.replace(this.draft.stub);
    });
    this.setUpHints();
    if (this.runsHere) this.setUpOwnLines();
  }

  /** Shows the verdict, and returns its status. */
  check(): Promise<string> {
    if (!this.runsHere) return Promise.resolve("elsewhere");
    this.checking ??= this.showVerdict().then((status) => {
      this.checking = undefined;
      this.verdict.ariaBusy = "false";
      return (this.verdict.dataset.status = status);
    });
    return this.checking;
  }

  private async showVerdict(): Promise<string> {
    const { assignment, work, python, progress } = this.page;
    const [checked, exercise] = [this.draft.text, this.name];
    const handover = find(this.section, ".handover");
    delete this.verdict.dataset.status;
    this.verdict.ariaBusy = "true";
    this.verdict.classList.remove("outdated");
    this.verdict.replaceChildren();
    handover.hidden = true;
    try {
      const result = await python.check({ kind: "check", assignment, exercise, cells: work.cells() });
      this.verdict.innerHTML = result.html; // the engine's template has escaped every value
      this.verdict.dataset.mistakes = result.mistakes.join(" ");
      this.editor.mark(checked === this.draft.text ? result.lines : []);
      handover.hidden = result.needs.length === 0;
      find(handover, "[data-needs]").textContent = result.needs.join(" and ");
      progress.record(exercise, result.status === "passed" ? checked : null);
      return result.status;
    } catch (error) {
      this.verdict.replaceChildren(make("p", "problem", messageOf(error)));
      return error instanceof Stopped ? "timeout" : "grader_error";
    }
  }

  private edit(within: HTMLElement, draft: Draft, label: string, submit: () => unknown): Editor {
    const editor = new Editor(find(within, ".editor"), {
      label,
      submit,
      text: draft.text,
      prompt: draft.stub ? "" : `print(${this.name}(…))`,
      typed: (text) => {
        draft.type(text);
      },
    });
    draft.listen(() => (editor.text = draft.text));
    return editor;
  }

  private setUpHints(): void {
    const hints = all(this.section, ".hints li");
    const read = new Saved(this.page.assignment, this.name, "hints");
    const show = () => {
      const count = Number(read.read());
      hints.forEach((hint, index) => (hint.hidden = index >= count));
      for (const button of all(this.section, "[data-action=hint]")) {
        button.ariaDisabled = String(count >= hints.length);
        if (count) button.textContent = count < hints.length ? "Next hint" : "No more hints";
      }
    };
    onAction(this.section, "hint", () => {
      read.write(String(Math.min(Number(read.read()) + 1, hints.length)));
      show();
      // A long verdict lies between the button and the hints.
      hints[Number(read.read()) - 1]?.scrollIntoView({ block: "nearest" });
    });
    read.watch(show);
    show();
  }

  private setUpOwnLines(): void {
    const { assignment, work, python } = this.page;
    const place = find(this.section, ".own-lines");
    const lines = new Draft([assignment, this.name, "own-lines"], "");
    const run = () => {
      const request = { cells: work.cells(this.index), lines: lines.text, exercise: this.name };
      return runInto(python, { kind: "run", ...request }, find(place, ".outputs"));
    };
    let editor: Editor | undefined;
    onAction(place, "run", run);
    onAction(this.section, "try", () => {
      place.hidden = !place.hidden;
      find(this.section, "[data-action=try]").ariaExpanded = String(!place.hidden);
      editor ??= this.edit(place, lines, `Your own lines, which run after ${this.name}`, run);
      editor.focus();
    });
  }
}
