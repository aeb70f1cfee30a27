// Python lives here, off the page's thread, so that no answer can freeze the page.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { boot } from "./boot.ts";
import { fetchBytes } from "./fetching.ts";
import type { FromWorker, PythonFiles, ToWorker } from "./protocol.ts";

interface Session {
  answer(request: string, show: (text: string) => void): string;
}

let session: Session | undefined;

function send(message: FromWorker): void {
  postMessage(message);
}

function fail(error: unknown): void {
  send({ kind: "failed", reason: String(error).trim().split("\n").at(-1) ?? "" });
}

async function start(files: PythonFiles): Promise<Session> {
  // Pyodide would wait for ever if the download failed, or the host gave it another media type.
  WebAssembly.instantiateStreaming = async (response, imports) => {
    try {
      return await WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
    } catch (error) {
      fail(error);
      throw error;
    }
  };
  const options = { indexURL: files.pyodide, stdLibURL: files.stdlib, createPyodideModule };
  const pyodide = await boot(options, [files.packages, files.course].map(fetchBytes));
  const module: unknown = pyodide.pyimport("pcakit.adapters.site.in_browser.session");
  return (module as { Session(): Session }).Session();
}

async function answer(request: ToWorker): Promise<void> {
  if (request.kind === "prepare") session = await start(request.files);
  const reply = session?.answer(JSON.stringify(request), (text) => {
    send({ kind: "printed", text });
  });
  send({ kind: "reply", value: JSON.parse(reply ?? "null") });
}

onmessage = (event: MessageEvent<ToWorker>) => answer(event.data).catch(fail);
