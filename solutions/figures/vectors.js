// The arithmetic of points in a plane.

/** @typedef {[number, number]} Point */

/** @type {(a: Point, b: Point) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

/** @type {(a: Point, factor: number) => Point} */
export const times = (a, factor) => [a[0] * factor, a[1] * factor];

/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];

/** @type {(degrees: number) => Point} */
export const unitVector = (degrees) => [
  Math.cos((degrees * Math.PI) / 180),
  Math.sin((degrees * Math.PI) / 180),
];

/**
 * A direction in degrees, from 0 up to 360.
 * @type {(a: Point) => number}
 */
export const angleOf = (a) => ((Math.atan2(a[1], a[0]) * 180) / Math.PI + 360) % 360;

/** @type {(points: Point[]) => Point} */
export const meanOf = (points) => times(points.reduce(plus), 1 / points.length);

/**
 * Cv, where C is the sample covariance of the points.
 * @type {(points: Point[], v: Point) => Point}
 */
export function covarianceTimes(points, v) {
  const shift = times(meanOf(points), -1);
  const terms = points.map((point) => plus(point, shift)).map((z) => times(z, dot(z, v)));
  return times(terms.reduce(plus), 1 / (points.length - 1));
}

/** @type {(points: Point[], degrees: number) => number} */
export function varianceAlong(points, degrees) {
  const v = unitVector(degrees);
  return dot(v, covarianceTimes(points, v));
}
