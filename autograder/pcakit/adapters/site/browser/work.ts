// The learner's work on one lesson: as cells for Python, and as a notebook to keep.
import { strToU8, unzipSync, zipSync } from "fflate";
import { fetchBytes } from "./fetching.ts";
import type { Cell, LessonData, Notebook, NotebookCell } from "./protocol.ts";
import { Draft } from "./saved.ts";

const MOST_CHARACTERS = 200_000; // in one loaded answer; a browser keeps about five million in all

interface Answer {
  exercise: string; // "" for a written answer
  draft: Draft;
}

function textOf({ source }: NotebookCell): string {
  return [source].flat().join("").replaceAll("\r\n", "\n");
}

function cellsIn(file: string): NotebookCell[] {
  try {
    return (JSON.parse(file) as Notebook).cells.filter((cell) => cell.source);
  } catch {
    throw new Error("That file is not a notebook. Choose the .ipynb file that you downloaded.");
  }
}

export class Work {
  private readonly answers = new Map<number, Answer>(); // by the index of their cells

  constructor(private readonly lesson: LessonData) {}

  source(index: number): string {
    const cell = this.lesson.notebook.cells.at(index);
    return this.answers.get(index)?.draft.text ?? (cell ? textOf(cell) : "");
  }

  addExercise(index: number, exercise: string): Draft {
    const draft = new Draft([this.lesson.assignment, exercise], this.source(index));
    this.answers.set(index, { exercise, draft });
    return draft;
  }

  addWritten(index: number, position: number): Draft {
    const draft = new Draft([this.lesson.assignment, `written-${String(position)}`], "");
    this.answers.set(index, { exercise: "", draft });
    return draft;
  }

  /** The cells that run in the browser, as far as the one at `last`. */
  cells(last = Infinity): Cell[] {
    return Object.entries(this.lesson.working)
      .filter(([index]) => Number(index) <= last)
      .map(([index, instead]) => ({
        source: instead ?? this.source(Number(index)),
        exercise: this.answers.get(Number(index))?.exercise ?? "",
      }));
  }

  notebook(): string {
    const cells = this.lesson.notebook.cells.map((cell, index) => {
      const text = this.answers.get(index)?.draft.text;
      return text?.trim() ? { ...cell, source: text.split(/(?<=\n)/) } : cell;
    });
    return `${JSON.stringify({ ...this.lesson.notebook, cells }, null, 1)}\n`;
  }

  /** A zip of the notebook, and all that it needs beside it. */
  async kit(): Promise<Uint8Array<ArrayBuffer>> {
    const files = unzipSync(await fetchBytes(this.lesson.kit));
    files[`${this.lesson.assignment}.ipynb`] = strToU8(this.notebook());
    return new Uint8Array(zipSync(files));
  }

  /** Takes the answers from a notebook, and says what it did. An empty answer replaces nothing. */
  load(file: string): string {
    const cells = cellsIn(file);
    const code = cells.filter((cell) => cell.cell_type === "code");
    const found = new Map<Draft, NotebookCell | undefined>();
    for (const { exercise, draft } of this.answers.values()) {
      if (!exercise) continue;
      const defines = new RegExp(`^(def|class)\\s+${exercise}\\b`, "m");
      const own = code.filter((cell) => cell.id === `answer-${exercise}`);
      // The learner may have answered in a new cell, and some editors change the ids.
      const others = code.filter((cell) => !String(cell.id).startsWith("answer-"));
      const rivals = [...own, ...others.filter((cell) => defines.test(textOf(cell))).reverse()];
      found.set(draft, rivals.find((cell) => textOf(cell) !== draft.stub) ?? rivals.at(0));
    }
    if (![...found.values()].some(Boolean)) {
      throw new Error("That notebook has none of this lesson's exercises. Nothing was changed.");
    }
    const written = cells.filter((cell) => String(cell.id).startsWith("written-"));
    for (const { exercise, draft } of this.answers.values()) {
      if (!exercise) found.set(draft, written.shift());
    }
    const texts = [...found]
      .map(([draft, cell]) => ({ draft, text: cell ? textOf(cell) : "" }))
      .filter(({ draft, text }) => ![draft.stub, this.lesson.writtenStub, ""].includes(text));
    if (texts.some(({ text }) => text.length > MOST_CHARACTERS)) {
      const most = MOST_CHARACTERS.toLocaleString("en");
      throw new Error(`An answer there is longer than ${most} characters. Nothing was changed.`);
    }
    for (const { draft, text } of texts) draft.replace(text);

    const known = new Set([...this.lesson.notebook.cells.map(textOf), ...texts.map((t) => t.text)]);
    const left = code.filter((cell) => textOf(cell).trim() && !known.has(textOf(cell))).length;
    return [
      `Answers loaded: ${String(texts.length)}. Any that they replaced are under “Earlier versions”.`,
      left ? ` Other code cells that differ from this lesson's were not loaded: ${String(left)}.` : "",
    ].join("");
  }
}
