// Slide k while a digit is rebuilt from its first k scores.

import { COMPONENTS, DIGITS, MEAN } from "./digits_data.js";
import {
  BLUE,
  PINK,
  addChart,
  addDrawing,
  addHtml,
  addPanels,
  addReadout,
  addSlider,
  addSvg,
  set,
} from "./page.js";

/** @type {(a: number[], b: number[], factor: number) => number[]} */
const addMultiple = (a, b, factor) => a.map((entry, i) => entry + factor * (b[i] ?? 0));

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a.reduce((sum, entry, i) => sum + entry * (b[i] ?? 0), 0);

/**
 * The image as its first k components rebuild it, and the mean squared error of that.
 * @param {number[]} image
 * @param {number} k
 */
function rebuild(image, k) {
  const centred = addMultiple(image, MEAN, -1);
  let rebuilt = MEAN;
  for (const component of COMPONENTS.slice(0, k)) {
    rebuilt = addMultiple(rebuilt, component, dot(centred, component));
  }
  const missing = addMultiple(image, rebuilt, -1);
  return { rebuilt, error: dot(missing, missing) / image.length };
}

/**
 * An 8 by 8 picture above its caption. Returns a function that paints it.
 * @param {Element} parent
 * @param {string} caption
 * @param {number} fullInk The value that is drawn solid.
 * @param {[string, string]} colours For values above and below 0.
 */
function addImage(parent, caption, fullInk, [above, below]) {
  const holder = addHtml(parent, "div", "text-align: center; font-size: 0.9em");
  const drawing = addDrawing(holder, caption, 8, 8);
  drawing.style.outline = "1px solid #8888";
  set(drawing, { "shape-rendering": "crispEdges" });
  addHtml(holder, "span", "", caption).ariaHidden = "true";
  return (/** @type {number[]} */ pixels) => {
    drawing.replaceChildren();
    pixels.forEach((value, i) => {
      const ink = { fill: value > 0 ? above : below, opacity: Math.abs(value) / fullInk };
      addSvg(drawing, "rect", { x: i % 8, y: Math.floor(i / 8), width: 1, height: 1, ...ink });
    });
  };
}

/** @param {HTMLElement} container */
export default function rebuildDigit(container) {
  const { picture, controls } = addPanels(
    container,
    "Rebuild a digit",
    "Slide k. How many components does it take to read it?",
  );
  const grid = addHtml(picture, "div", "display: grid; grid-template-columns: 1fr 1fr; gap: 0.6em");
  const paintOriginal = addImage(grid, "Original", 16, ["currentColor", "none"]);
  const paintRebuilt = addImage(grid, "Rebuilt", 16, ["currentColor", "none"]);
  const paintMissing = addImage(grid, "Still missing", 12, [PINK, BLUE]);
  const paintStep = addImage(grid, "Added by component k", 12, [PINK, BLUE]);
  addHtml(picture, "div", "text-align: center; font-size: 0.9em", "Pink is more ink, and blue is less.");

  const count = addSlider(controls, "Components kept, k", { min: 0, max: 64, value: 1 }, draw);
  const digit = addSlider(controls, "Digit", { min: 0, max: 9, value: 4 }, draw);
  const readout = addReadout(controls);
  const chart = addHtml(controls, "div");

  function draw() {
    const k = count.valueAsNumber;
    const image = DIGITS[digit.valueAsNumber] ?? MEAN;
    const { rebuilt, error } = rebuild(image, k);
    paintOriginal(image);
    paintRebuilt(rebuilt);
    paintMissing(addMultiple(image, rebuilt, -1));
    paintStep(addMultiple(rebuilt, rebuild(image, Math.max(k - 1, 0)).rebuilt, -1));

    const top = 10 * Math.ceil(rebuild(image, 0).error / 10);
    const axes = { title: "Error, for each k", ticks: [0, 16, 32, 48, 64], unit: "", top };
    chart.replaceChildren();
    addChart(chart, axes, (kept) => rebuild(image, kept).error)(k);
    readout.value =
      `The digit ${digit.value}, from ${k} of its 64 scores.\n` +
      `Mean squared error: ${error.toFixed(2)}` +
      (k === 0 ? "\nWith no scores, all that we have is the mean image." : "");
  }
  draw();
}
