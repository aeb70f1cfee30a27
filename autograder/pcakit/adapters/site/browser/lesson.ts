// Brings a lesson's page to life. The page reads well without it.
import { all, find, make, messageOf, offerEarlier, onAction } from "./dom.ts";
import { Exercise } from "./exercise.ts";
import { Progress } from "./progress.ts";
import type { LessonData } from "./protocol.ts";
import { Python, type PythonState } from "./python.ts";
import { setUpExample } from "./running.ts";
import { type Draft, NOT_SAVED } from "./saved.ts";
import { Work } from "./work.ts";

const PYTHON_STATES: Record<PythonState, string> = {
  loading: "Python is loading",
  ready: "Python is ready",
  running: "Python is running",
  failed: "Python did not load",
};
const STATUSES: Record<string, string> = {
  passed: "passed",
  not_attempted: "not attempted",
  waiting: "waiting for an earlier exercise",
  elsewhere: "is checked in the notebook",
};

const lesson = JSON.parse(find(document, "#lesson-data").textContent) as LessonData;
const { assignment } = lesson;
const python = new Python(lesson, (state) => {
  document.body.dataset.python = state;
  find(document, "#python").textContent = PYTHON_STATES[state];
  find(document, "#stop").hidden = state !== "running";
});
const work = new Work(lesson);
const page = { assignment, work, python, progress: new Progress(assignment, document) };
const notice = find(document, "#notice");

function tell(text: string): void {
  find(notice, "span").textContent = text;
  notice.hidden = false;
}

function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

function setUpWritten(section: HTMLElement, position: number): Draft {
  const draft = work.addWritten(Number(section.dataset.cell), position);
  const box = find(section, "textarea") as HTMLTextAreaElement;
  draft.listen(() => (box.value = draft.text));
  box.addEventListener("input", () => {
    draft.type(box.value);
  });
  offerEarlier(section, draft);
  return draft;
}

async function checkAll(list: HTMLElement): Promise<void> {
  if (list.ariaBusy === "true") return;
  list.replaceChildren();
  list.ariaBusy = "true";
  for (const exercise of exercises) {
    const status = await exercise.check();
    const link = Object.assign(make("a", "", exercise.name), { href: `#exercise-${exercise.name}` });
    const item = list.appendChild(make("li", status));
    item.append(link, ` ${STATUSES[status] ?? "is not right yet"}`);
  }
  if (written.some((draft) => !draft.text.trim())) {
    list.append(make("li", "", "Your written answer is still blank"));
  }
  list.ariaBusy = "false";
}

/** The picture stays if its script cannot be loaded. */
async function setUpFigure(figure: HTMLElement): Promise<void> {
  const address = new URL(figure.dataset.script ?? "", location.href).href;
  const script = (await import(address)) as { default: (container: HTMLElement) => void };
  const picture = find(figure, "img");
  script.default(figure.appendChild(make("div", "interactive")));
  picture.remove();
}

addEventListener(NOT_SAVED, () => {
  tell("This browser will not save your work. Download it before you leave this page.");
});
const exercises = all(document, ".exercise").map((section) => new Exercise(section, page));
const written = all(document, ".written").map(setUpWritten);
for (const example of all(document, ".example")) setUpExample(example, work, python);
for (const figure of all(document, "figure[data-script]")) void setUpFigure(figure);
for (const panel of all(document, ".check-all")) {
  onAction(panel, "check-all", () => checkAll(find(panel, "ul")));
}

find(notice, "button").addEventListener("click", () => (notice.hidden = true));
find(document, "#stop").addEventListener("click", () => {
  python.stop();
});
onAction(document, "download", () => {
  download(`${assignment}.ipynb`, work.notebook());
});
onAction(document, "kit", async () => {
  try {
    download(`${assignment}.zip`, await work.kit());
  } catch (error) {
    tell(`The notebook's files could not be fetched (${messageOf(error)}). Reload, and try again.`);
  }
});
const chooser = find(document, "#file") as HTMLInputElement;
onAction(document, "load", () => {
  chooser.click();
});
chooser.addEventListener("change", () => {
  const loading = chooser.files?.[0]?.text().then((text) => work.load(text));
  void loading?.catch(messageOf).then(tell);
  chooser.value = ""; // so that the same file can be chosen again
});
