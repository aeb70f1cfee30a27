import type { Draft } from "./saved.ts";

export function all(root: ParentNode, selector: string): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>(selector)];
}

export function find(root: ParentNode, selector: string): HTMLElement {
  const found = root.querySelector<HTMLElement>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function make(tag: string, className: string, text = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export function onAction(root: ParentNode, action: string, act: () => unknown): void {
  for (const button of all(root, `[data-action=${action}]`)) button.addEventListener("click", act);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Keeps a section's menu of earlier versions up to date. */
export function offerEarlier(section: HTMLElement, draft: Draft): void {
  const menu = find(section, ".earlier") as HTMLSelectElement;
  draft.listen(() => {
    const versions = draft.earlier().filter(({ text }) => text !== draft.text);
    const options = versions.map(({ time, text }) => {
      return new Option(new Date(time).toLocaleString(), text);
    });
    menu.replaceChildren(new Option("Earlier versions"), ...options);
    menu.hidden = options.length === 0;
  });
  menu.addEventListener("change", () => {
    draft.replace(menu.value);
  });
}
