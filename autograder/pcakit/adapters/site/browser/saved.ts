// What the browser keeps. Each answer has a key of its own, named for its exercise and not for
// its place, so a new version of the site finds it, and tabs do not write over each other.

const FOLDER = new URL(".", location.href).pathname; // two courses may share a host
const MOST_VERSIONS = 10;

/** Fired on `window` when the browser refuses to keep something. */
export const NOT_SAVED = "pcakit-not-saved";

export class Saved {
  private readonly key: string;
  private unsaved: string | null | undefined; // what the browser refused, kept until the page closes

  constructor(...names: string[]) {
    this.key = ["pcakit", FOLDER, ...names].join(":");
  }

  read(): string | null {
    try {
      return this.unsaved === undefined ? localStorage.getItem(this.key) : this.unsaved;
    } catch {
      return null;
    }
  }

  write(value: string | null): void {
    try {
      if (value === null) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, value);
      this.unsaved = undefined;
    } catch {
      this.unsaved = value;
      dispatchEvent(new Event(NOT_SAVED));
    }
  }

  /** Calls back when another tab may have changed it. A page that was put away hears no events. */
  watch(changed: () => void): void {
    addEventListener("storage", ({ key }) => {
      if (key === this.key) changed();
    });
    addEventListener("pageshow", changed);
  }
}

export interface Version {
  time: number;
  text: string;
}

/** A text that the learner edits. Whatever else replaces it, it is kept as an earlier version. */
export class Draft {
  text: string;
  private readonly saved: Saved;
  private readonly versions: Saved;
  private typedHere = false;
  private readonly listeners: (() => void)[] = [];

  constructor(
    names: string[],
    readonly stub: string,
  ) {
    this.saved = new Saved(...names, "text");
    this.versions = new Saved(...names, "earlier");
    this.text = this.stored();
    this.saved.watch(() => {
      this.follow();
    });
  }

  /** Calls back now, and after every change. */
  listen(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  type(text: string): void {
    if (this.stored() !== this.text) this.keep(this.stored()); // another tab's, not yet heard of
    this.saved.write(text === this.stub ? null : text); // an untouched stub follows the site
    this.typedHere = true;
    this.show(text);
  }

  replace(text: string): void {
    if (text === this.text) return;
    this.keep(this.text);
    this.type(text);
  }

  /** Newest first. */
  earlier(): Version[] {
    return JSON.parse(this.versions.read() ?? "[]") as Version[];
  }

  private follow(): void {
    if (this.stored() === this.text) return;
    if (this.typedHere) this.keep(this.text);
    this.typedHere = false;
    this.show(this.stored());
  }

  private stored(): string {
    return this.saved.read() ?? this.stub;
  }

  private show(text: string): void {
    this.text = text;
    for (const listener of this.listeners) listener();
  }

  private keep(text: string): void {
    if (text === this.stub) return;
    const others = this.earlier().filter((version) => version.text !== text);
    const versions = [{ time: Date.now(), text }, ...others];
    this.versions.write(JSON.stringify(versions.slice(0, MOST_VERSIONS)));
  }
}
