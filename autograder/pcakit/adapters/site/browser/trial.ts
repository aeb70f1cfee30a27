// Runs in_browser/trial.py under Node.js. The arguments are Pyodide's folder and a scratch folder.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { boot } from "./boot.ts";

interface Trial {
  try_course(lessons: string, archive: string): string;
}

const [, , indexURL = "", scratch = ""] = process.argv;
try {
  const pyodide = await boot({ indexURL }, [readFile(join(scratch, "files.zip"))]);
  const trial = pyodide.pyimport("pcakit.adapters.site.in_browser.trial") as Trial;
  const lessons = await readFile(join(scratch, "lessons.json"), "utf8");
  await writeFile(join(scratch, "findings.json"), trial.try_course(lessons, "/bytecode.zip"));
  await writeFile(join(scratch, "bytecode.zip"), pyodide.FS.readFile("/bytecode.zip"));
} catch (error) {
  console.error(String(error)); // Node.js itself would quote a line of Pyodide, a megabyte long
  process.exitCode = 1;
}
