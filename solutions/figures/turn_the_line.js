// Turn a line through the cloud, and watch the variance of the scores.

import { CLOUD } from "./cloud_data.js";
import { BLUE, ORANGE, PINK, addChart, addPanels, addReadout, addSlider } from "./page.js";
import { Plane } from "./plane.js";
import { angleOf, dot, times, unitVector, varianceAlong } from "./vectors.js";

/** @param {HTMLElement} container */
export default function turnTheLine(container) {
  const { picture, controls } = addPanels(
    container,
    "Turn the line",
    "Drag it, or use the slider. Where do the orange dots spread the most?",
  );
  const label = "A tilted cloud of points, each joined at a right angle to a line through its centre";
  const plane = new Plane(picture, label, 5, (place) => {
    angle.valueAsNumber = angleOf(place) % 180;
    draw();
  });
  const angle = addSlider(controls, "Angle of the line", { min: 0, max: 180, value: 95 }, draw);
  const readout = addReadout(controls);
  const keptAt = (/** @type {number} */ degrees) => varianceAlong(CLOUD, degrees);
  const axes = { title: "Variance kept, at each angle", ticks: [0, 45, 90, 135, 180], unit: "°", top: 4 };
  const mark = addChart(controls, axes, keptAt);

  function draw() {
    const degrees = angle.valueAsNumber;
    const v = unitVector(degrees);
    plane.clear();
    plane.line([0, 0], degrees, { "stroke-width": 1.5 });
    for (const point of CLOUD) {
      const shadow = times(v, dot(point, v));
      plane.segment(point, shadow, { stroke: PINK });
      plane.point(point, { fill: BLUE });
      plane.point(shadow, { fill: ORANGE, r: 3 });
    }
    for (const end of [-4.4, 4.4]) plane.handle(times(v, end), ORANGE);
    mark(degrees);

    const [kept, lost] = [keptAt(degrees), keptAt(degrees + 90)];
    const neighbours = [keptAt(degrees - 1), keptAt(degrees + 1)];
    let verdict = "";
    if (kept > Math.max(...neighbours)) verdict = "No line keeps more: this is the first component.";
    if (kept < Math.min(...neighbours)) verdict = "No line keeps less: this is the second component.";
    readout.value =
      `At ${degrees}°, the line keeps ${Math.round((100 * kept) / (kept + lost))}%.\n` +
      `Kept ${kept.toFixed(2)} + lost ${lost.toFixed(2)} = ${(kept + lost).toFixed(2)}\n${verdict}`;
  }
  draw();
}
