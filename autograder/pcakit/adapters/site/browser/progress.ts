// An exercise counts as passed for as long as its answer is the text that passed.
import { all, find } from "./dom.ts";
import { Saved } from "./saved.ts";

export class Progress {
  constructor(
    private readonly assignment: string,
    private readonly root: ParentNode,
  ) {
    for (const event of ["storage", "pageshow"]) {
      addEventListener(event, () => {
        this.show();
      });
    }
    this.show();
  }

  record(exercise: string, passing: string | null): void {
    new Saved(this.assignment, exercise, "passed").write(passing);
    this.show();
  }

  show(): void {
    for (const mark of all(this.root, "[data-progress]")) {
      const saved = (kind: string) =>
        new Saved(this.assignment, mark.dataset.progress ?? "", kind).read();
      const text = saved("text");
      mark.dataset.state = text === null ? "" : text === saved("passed") ? "passed" : "started";
    }
    const passed = all(this.root, ".dots [data-state=passed]").length;
    const total = all(this.root, ".dots [data-progress]").length;
    const words = `${String(passed)} of ${String(total)} passed`;
    find(this.root, "[data-count]").textContent = passed ? words : "";
  }
}
