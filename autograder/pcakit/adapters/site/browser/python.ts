// The page's side of the worker: one request at a time, each with a time limit.
import { messageOf } from "./dom.ts";
import type { CheckRequest, FromWorker, LessonData, RunRequest } from "./protocol.ts";
import type { ToWorker, Verdict } from "./protocol.ts";

export type PythonState = "loading" | "ready" | "running" | "failed";

const RUN_SECONDS = 10;
const LOOP_ADVICE = "If it never finishes, look for a loop whose condition cannot become false.";

/** The run was cut short, by the learner or by the time limit. */
export class Stopped extends Error {}

export class Python {
  private worker: Promise<Worker> | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private abort: ((reason: Error) => void) | undefined;

  constructor(
    private readonly lesson: LessonData,
    private readonly report: (state: PythonState) => void,
  ) {
    this.restart();
  }

  /** Python's own clock stops a loop first, and names its line. Ours is the last resort. */
  check(request: CheckRequest): Promise<Verdict> {
    return this.enqueue(request, this.lesson.checkSeconds) as Promise<Verdict>;
  }

  run(request: RunRequest, show: (text: string) => void): Promise<string> {
    return this.enqueue(request, RUN_SECONDS, show) as Promise<string>;
  }

  stop(): void {
    this.abort?.(new Stopped(`You stopped it. ${LOOP_ADVICE}`));
  }

  private enqueue(request: ToWorker, seconds: number, show?: (text: string) => void) {
    const reply = this.queue.then(async () => {
      const worker = await (this.worker ??= this.start());
      const timer = setTimeout(() => {
        this.abort?.(new Stopped(`It was stopped after ${String(seconds)} seconds. ${LOOP_ADVICE}`));
      }, seconds * 1000);
      this.report("running");
      try {
        const value = await this.ask(worker, request, show);
        this.report("ready");
        return value;
      } catch (error) {
        worker.terminate(); // the only way to stop Python without special headers from the host
        this.restart();
        if (error instanceof Stopped) throw error;
        throw new Error(`Python had to be restarted. ${messageOf(error)}`, { cause: error });
      } finally {
        clearTimeout(timer);
      }
    });
    this.queue = reply.catch(() => undefined);
    return reply;
  }

  private restart(): void {
    this.worker = this.start();
    this.worker.catch(() => undefined); // it is reported to whoever next needs Python
  }

  private async start(): Promise<Worker> {
    this.report("loading");
    const { assignment, python } = this.lesson;
    const files = { ...python };
    for (const name of Object.keys(files) as (keyof typeof files)[]) {
      files[name] = new URL(files[name], location.href).href;
    }
    const worker = new Worker(this.lesson.worker, { type: "module" });
    try {
      await this.ask(worker, { kind: "prepare", assignment, files });
    } catch (cause) {
      worker.terminate();
      this.worker = undefined; // so the next request tries again
      this.report("failed");
      const advice = "Check your connection, and reload the page. Your work is kept.";
      throw new Error(`Python could not be loaded (${messageOf(cause)}). ${advice}`, { cause });
    }
    this.report("ready");
    return worker;
  }

  private ask(worker: Worker, request: ToWorker, show?: (text: string) => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.abort = reject;
      worker.onerror = () => {
        reject(new Error("its script did not run"));
      };
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.kind === "printed") show?.(data.text);
        else if (data.kind === "reply") resolve(data.value);
        else reject(new Error(data.reason));
      };
      worker.postMessage(request);
    });
  }
}
