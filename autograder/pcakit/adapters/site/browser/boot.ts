// Starts Pyodide with our files in it: in the page's worker, and under Node.js for the trial.
import { unzipSync } from "fflate";
import { loadPyodide, type PyodideAPI } from "pyodide";
import lock from "pyodide/pyodide-lock.json" with { type: "json" };

export async function boot(
  options: Parameters<typeof loadPyodide>[0],
  archives: Promise<Uint8Array>[],
): Promise<PyodideAPI> {
  const [pyodide, ...unzipped] = await Promise.all([
    loadPyodide({
      ...options,
      lockFileContents: JSON.stringify({ info: lock.info, packages: {} }), // so it fetches none
      env: { PYTHONPATH: "/course/autograder:/packages" },
    }),
    ...archives.map(async (archive) => unzipSync(await archive)),
  ]);
  for (const [name, content] of unzipped.flatMap((files) => Object.entries(files))) {
    pyodide.FS.mkdirTree(`/${name.slice(0, name.lastIndexOf("/"))}`);
    pyodide.FS.writeFile(`/${name}`, content);
  }
  pyodide.setStdin({ stdin: () => null });
  // Starting makes many objects and little garbage. The folders did not exist when Python began.
  pyodide.runPython("import gc, sys; gc.set_threshold(50_000); sys.path_importer_cache.clear()");
  return pyodide;
}
