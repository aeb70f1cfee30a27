// Drag v until Cv lines up with it.

import { CLOUD } from "./cloud_data.js";
import { BLUE, ORANGE, addChart, addPanels, addReadout, addSlider } from "./page.js";
import { Plane } from "./plane.js";
import { angleOf, covarianceTimes, plus, times, unitVector, varianceAlong } from "./vectors.js";

/**
 * The degrees by which C turns the vector at this angle; anticlockwise is positive.
 * @param {number} degrees
 */
function turnAt(degrees) {
  return ((angleOf(covarianceTimes(CLOUD, unitVector(degrees))) - degrees + 540) % 360) - 180;
}

/** @param {number} degrees */
const linedUp = (degrees) => Math.abs(turnAt(degrees)) < 0.1;

/** @param {HTMLElement} container */
export default function lineUp(container) {
  const { picture, controls } = addPanels(
    container,
    "Line them up",
    "Drag v, or use the slider, until Cv points the same way. There are four such places.",
  );
  const label = "Two arrows from the centre of the cloud: the unit vector v, and Cv";
  const plane = new Plane(picture, label, 3.6, (place) => {
    // A finger cannot hit one degree in 360, so an eigenvector that is close draws it in.
    const degrees = Math.round(angleOf(place));
    const close = [-3, -2, -1, 0, 1, 2, 3].map((step) => degrees + step);
    angle.valueAsNumber = close.find(linedUp) ?? degrees;
    draw();
  });
  const angle = addSlider(controls, "Direction of v", { min: 0, max: 360, value: 80 }, draw);
  const readout = addReadout(controls);
  const axes = { title: "Variance along v", ticks: [0, 90, 180, 270, 360], unit: "°", top: 4 };
  const mark = addChart(controls, axes, (degrees) => varianceAlong(CLOUD, degrees));

  function draw() {
    const degrees = angle.valueAsNumber;
    const v = unitVector(degrees);
    const product = covarianceTimes(CLOUD, v);
    const turn = turnAt(degrees);
    const aside = unitVector(degrees + (turn > 0 ? 90 : -90)); // from v towards Cv
    plane.clear();
    for (const point of CLOUD) plane.point(point, { opacity: 0.2 });
    plane.line([0, 0], degrees, linedUp(degrees) ? {} : { "stroke-dasharray": "3 5" });
    plane.handle(v, BLUE);
    plane.arrow(product, ORANGE, 6);
    plane.arrow(v, BLUE, 2.5);
    plane.text(plus(v, times(aside, -0.6)), "v");
    plane.text(plus(product, times(aside, 0.6)), "Cv");
    mark(degrees);

    const stretch = Math.hypot(...product).toFixed(2);
    readout.value = linedUp(degrees)
      ? `At ${degrees}°, they line up: Cv = ${stretch} v.\n` +
        `This v is an eigenvector. Its eigenvalue, ${stretch}, is the variance along it.`
      : `At ${degrees}°, C turns v by ${Math.abs(turn).toFixed(1)}°, and makes its length ${stretch}.`;
  }
  draw();
}
