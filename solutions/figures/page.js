// What every figure is built from: elements, sliders and a layout that wraps on a phone.

// Each colour stands out on both a light and a dark page. Text always takes the page's colour.
export const BLUE = "#2f81f7";
export const ORANGE = "#d9730d";
export const PINK = "#e0447c";

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {string} style
 */
export function addHtml(parent, tag, style = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Attributes} attributes
 */
export function addSvg(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  set(element, attributes);
  element.textContent = text;
  return element;
}

/**
 * A drawing that shrinks with its parent.
 * @param {Element} parent
 * @param {string} label What a screen reader says in its place.
 * @param {number} width
 * @param {number} height
 */
export function addDrawing(parent, label, width, height) {
  const drawing = addSvg(parent, "svg", {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": label,
    fill: "currentColor",
    "font-size": 14,
  });
  drawing.style.cssText = "display: block; width: 100%; user-select: none";
  return drawing;
}

/**
 * Says what to try, above two panels that stand side by side where there is room.
 * @param {HTMLElement} container
 * @param {string} name
 * @param {string} task
 */
export function addPanels(container, name, task) {
  const group = addHtml(container, "div", "text-align: left");
  set(group, { role: "group", "aria-label": name });
  const instruction = addHtml(group, "p", "margin: 0 0 0.75em");
  addHtml(instruction, "strong", "", `${name}. `);
  instruction.append(task);
  const row = addHtml(
    group,
    "div",
    "display: flex; flex-wrap: wrap; gap: 0.75em 1.5em; justify-content: center",
  );
  const panel = "flex: 1 1 260px; max-width: 380px; min-width: 0";
  return { picture: addHtml(row, "div", panel), controls: addHtml(row, "div", panel) };
}

/**
 * The browser's own slider, so that keys, touch and screen readers work as people expect.
 * @param {Element} parent
 * @param {string} name
 * @param {{min: number, max: number, value: number, step?: number}} range
 * @param {() => void} onChange
 */
export function addSlider(parent, name, range, onChange) {
  const label = addHtml(parent, "label", "display: block", name);
  const input = addHtml(label, "input", "display: block; width: 100%; height: 2.5em; margin: 0");
  input.style.accentColor = ORANGE;
  set(input, { type: "range", step: 1, ...range });
  input.addEventListener("input", onChange);
  return input;
}

/**
 * The figure's state in words, which a screen reader announces as it changes.
 * @param {Element} parent
 */
export function addReadout(parent) {
  // The fixed height keeps the page from jumping under a finger as the words change.
  const style = "display: block; min-height: 4lh; margin: 0.3em 0; white-space: pre-line";
  return addHtml(parent, "output", `${style}; font-variant-numeric: tabular-nums`);
}

/**
 * A small chart of `curve` from 0 to the last tick. Returns a function that moves its marker.
 * @param {Element} parent
 * @param {{title: string, ticks: number[], unit: string, top: number}} axes
 * @param {(x: number) => number} curve Defined at whole numbers.
 */
export function addChart(parent, { title, ticks, unit, top }, curve) {
  const end = Math.max(...ticks);
  const drawing = addDrawing(parent, title, 320, 160);
  const across = (/** @type {number} */ x) => 30 + (270 * x) / end;
  const up = (/** @type {number} */ y) => 136 - (104 * y) / top;
  addSvg(drawing, "text", { x: 0, y: 16 }, title);
  for (const y of [0, top / 2, top]) {
    addSvg(drawing, "path", { d: `M30 ${up(y)}H300`, stroke: "currentColor", opacity: 0.25 });
    addSvg(drawing, "text", { x: 24, y: up(y) + 4, "text-anchor": "end" }, String(y));
  }
  for (const x of ticks) {
    addSvg(drawing, "text", { x: across(x), y: 156, "text-anchor": "middle" }, `${x}${unit}`);
  }
  const points = Array.from({ length: end + 1 }, (_, x) => `${across(x)},${up(curve(x))}`).join(" ");
  addSvg(drawing, "polyline", { points, fill: "none", stroke: "currentColor", "stroke-width": 1.5 });
  const marker = addSvg(drawing, "circle", { r: 6, fill: ORANGE });
  return (/** @type {number} */ x) => set(marker, { cx: across(x), cy: up(curve(x)) });
}
