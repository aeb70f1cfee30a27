// Drag one point away from the cloud, and watch the first component follow it.

import { CLOUD } from "./cloud_data.js";
import { BLUE, ORANGE, addPanels, addReadout, addSlider } from "./page.js";
import { Plane } from "./plane.js";
import { meanOf, varianceAlong } from "./vectors.js";

/** @typedef {import("./vectors.js").Point} Point */

/**
 * The first component's angle, to the nearest degree.
 * @param {Point[]} points
 */
function bestAngle(points) {
  const variances = Array.from({ length: 180 }, (_, degrees) => varianceAlong(points, degrees));
  return variances.indexOf(Math.max(...variances));
}

/** @param {HTMLElement} container */
export default function wildPoint(container) {
  const { picture, controls } = addPanels(
    container,
    "Move one point",
    "Drag the orange point, or use the sliders. How far can it turn the first component?",
  );
  const label = "The cloud and one more point, with the first component with and without that point";
  const plane = new Plane(picture, label, 12, (place) => {
    [across.valueAsNumber, up.valueAsNumber] = place;
    draw();
  });
  const range = { min: -11, max: 11, step: 0.1 };
  const across = addSlider(controls, "The point, across", { ...range, value: -2 }, draw);
  const up = addSlider(controls, "The point, up", { ...range, value: 5 }, draw);
  const readout = addReadout(controls);
  const without = bestAngle(CLOUD);

  function draw() {
    /** @type {Point} */
    const wild = [across.valueAsNumber, up.valueAsNumber];
    const points = [...CLOUD, wild];
    const degrees = bestAngle(points);
    plane.clear();
    plane.line([0, 0], without, { "stroke-dasharray": "3 5" });
    plane.line(meanOf(points), degrees, { "stroke-width": 2 });
    for (const point of CLOUD) plane.point(point, { fill: BLUE, r: 3 });
    plane.handle(wild, ORANGE);
    plane.point(wild, { fill: ORANGE });

    const apart = Math.abs(degrees - without);
    const turn = Math.min(apart, 180 - apart);
    readout.value = `One point in ${points.length} turns the first component by ${turn}°.`;
  }
  draw();
}
