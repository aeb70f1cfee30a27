// What passes between the build, the page and the worker. in_browser/session.py is the other end.

export interface NotebookCell {
  id?: string;
  cell_type: string;
  source: string | string[];
}

export interface Notebook {
  cells: NotebookCell[];
}

/** The addresses of Pyodide's folder, and of three zip files. */
export type PythonFiles = Record<"pyodide" | "stdlib" | "packages" | "course", string>;

export interface LessonData {
  assignment: string;
  notebook: Notebook; // with no answers in it
  working: Record<number, string | null>; // the cells to run, by index, with any code in their place
  writtenStub: string;
  checkSeconds: number;
  kit: string; // a zip of the files that go beside the notebook
  worker: string;
  python: PythonFiles;
}

export interface Cell {
  source: string;
  exercise: string; // the one that it answers, or ""
}

export interface Verdict {
  status: string;
  mistakes: string[];
  html: string;
  lines: number[]; // the faulty ones, in the exercise's own editor
  needs: string[]; // libraries that it used, and the browser lacks
}

export interface CheckRequest {
  kind: "check";
  assignment: string;
  cells: Cell[];
  exercise: string;
}

/** Its reply is a traceback, or "". */
export interface RunRequest {
  kind: "run";
  cells: Cell[];
  lines: string;
  exercise: string;
}

export type ToWorker =
  | { kind: "prepare"; assignment: string; files: PythonFiles }
  | CheckRequest
  | RunRequest;

export type FromWorker =
  | { kind: "printed"; text: string }
  | { kind: "reply"; value: unknown }
  | { kind: "failed"; reason: string };
