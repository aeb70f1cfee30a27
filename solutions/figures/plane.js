// A square drawing with the origin at its centre, on which one can drag.

import { addDrawing, addSvg } from "./page.js";
import { angleOf, plus, times, unitVector } from "./vectors.js";

/** @typedef {import("./vectors.js").Point} Point */
/** @typedef {import("./page.js").Attributes} Attributes */

const SIZE = 320;

export class Plane {
  /**
   * @param {Element} parent
   * @param {string} label
   * @param {number} reach The distance from the origin to an edge, in the data's units.
   * @param {(place: Point) => void} onDrag Told where a mouse, finger or pen is pressing.
   */
  constructor(parent, label, reach, onDrag) {
    const drawing = addDrawing(parent, label, SIZE, SIZE);
    this.reach = reach;
    const frame = `M.5 .5H${SIZE - 0.5}V${SIZE - 0.5}H.5Z M${SIZE / 2} 0V${SIZE} M0 ${SIZE / 2}H${SIZE}`;
    addSvg(drawing, "path", { d: frame, fill: "none", stroke: "currentColor", opacity: 0.25 });
    this.marks = addSvg(drawing, "g");

    const follow = (/** @type {PointerEvent} */ event) => {
      if (!drawing.hasPointerCapture(event.pointerId)) return;
      const box = drawing.getBoundingClientRect();
      const across = (event.clientX - box.left) / box.width - 0.5;
      const up = 0.5 - (event.clientY - box.top) / box.height;
      onDrag(times([across, up], 2 * reach));
    };
    drawing.style.cursor = "grab";
    drawing.style.touchAction = "pinch-zoom"; // one finger drags, and does not scroll the page
    drawing.addEventListener("pointermove", follow);
    drawing.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      drawing.setPointerCapture(event.pointerId);
      follow(event);
    });
  }

  clear() {
    this.marks.replaceChildren();
  }

  /**
   * @param {Point} place
   * @returns {Point}
   */
  pixels([x, y]) {
    return [(SIZE / 2) * (1 + x / this.reach), (SIZE / 2) * (1 - y / this.reach)];
  }

  /**
   * @param {Point} place
   * @param {Attributes} look
   */
  point(place, look) {
    const [cx, cy] = this.pixels(place);
    addSvg(this.marks, "circle", { cx, cy, r: 4, ...look });
  }

  /**
   * A ring that shows what can be dragged.
   * @param {Point} place
   * @param {string} colour
   */
  handle(place, colour) {
    this.point(place, { r: 13, fill: colour, "fill-opacity": 0.2, stroke: colour, "stroke-width": 2 });
  }

  /**
   * @param {Point} start
   * @param {Point} end
   * @param {Attributes} look
   */
  segment(start, end, look) {
    const [[x1, y1], [x2, y2]] = [this.pixels(start), this.pixels(end)];
    addSvg(this.marks, "line", { x1, y1, x2, y2, stroke: "currentColor", ...look });
  }

  /**
   * A line right across the drawing.
   * @param {Point} through
   * @param {number} degrees
   * @param {Attributes} look
   */
  line(through, degrees, look) {
    const far = times(unitVector(degrees), 3 * this.reach);
    this.segment(plus(through, far), plus(through, times(far, -1)), look);
  }

  /**
   * @param {Point} tip
   * @param {string} colour
   * @param {number} width
   */
  arrow(tip, colour, width) {
    const look = { stroke: colour, "stroke-width": width, "stroke-linecap": "round" };
    this.segment([0, 0], tip, look);
    for (const turn of [-155, 155]) {
      this.segment(tip, plus(tip, times(unitVector(angleOf(tip) + turn), this.reach / 16)), look);
    }
  }

  /**
   * @param {Point} place
   * @param {string} words
   */
  text(place, words) {
    const [x, y] = this.pixels(place);
    const look = { "text-anchor": "middle", "font-size": 17, "font-weight": "bold" };
    addSvg(this.marks, "text", { x, y: y + 5, ...look }, words);
  }
}
