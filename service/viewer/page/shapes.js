// Figures laid flat, and the geometry of pointing at them.

/** @import {Bounds, Spot} from "./camera.js" */
/** @import {Figure} from "./server.js" */
/** @import {Point} from "./state.js" */

/**
 * `heights` go with the first ring.
 * @typedef {{figure: Figure, rings: Spot[][], heights: number[], bounds: Bounds}} Shape
 */

/** @param {number[]} numbers x, y and z of each point in turn. @returns {Point[]} */
export function pointsOf(numbers) {
  return Array.from({ length: numbers.length / 3 }, (_, i) => [
    numbers[3 * i],
    numbers[3 * i + 1],
    numbers[3 * i + 2],
  ]);
}

/** @param {Shape} shape @param {Spot} spot */
export function covers({ rings }, [x, y]) {
  let inside = false;
  for (const ring of rings) {
    ring.forEach(([ax, ay], i) => {
      const [bx, by] = ring[(i + 1) % ring.length];
      if (ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)) inside = !inside;
    });
  }
  return inside;
}

/** To the shape's outline, or 0 inside it. @param {Shape} shape @param {Spot} spot */
export function distanceTo(shape, spot) {
  if (shape.figure.filled && covers(shape, spot)) return 0;
  const ring = shape.rings[0];
  let least = Number.POSITIVE_INFINITY;
  ring.forEach(([ax, ay], i) => {
    const [bx, by] = ring[(i + 1) % ring.length];
    const [dx, dy, px, py] = [bx - ax, by - ay, spot[0] - ax, spot[1] - ay];
    const share = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0), 1);
    least = Math.min(least, Math.hypot(px - share * dx, py - share * dy));
  });
  return least;
}

/** The height of a convex polygon at a spot within it. @param {Shape} shape @param {Spot} spot */
export function heightAt({ rings: [ring], heights }, spot) {
  const area = (/** @type {Spot} */ a, /** @type {Spot} */ b) =>
    (a[0] - ring[0][0]) * (b[1] - ring[0][1]) - (a[1] - ring[0][1]) * (b[0] - ring[0][0]);
  for (let i = 2; i < ring.length; i++) {
    const whole = area(ring[i - 1], ring[i]);
    const [u, v] = [area(spot, ring[i]) / whole, area(ring[i - 1], spot) / whole];
    if (u >= 0 && v >= 0 && u + v <= 1) {
      return heights[0] + u * (heights[i - 1] - heights[0]) + v * (heights[i] - heights[0]);
    }
  }
  return heights[0];
}

/** Within `reach`, a marker wins over any line. @param {Shape[]} shapes @param {Spot} spot @param {number} reach */
export function nearest(shapes, spot, reach) {
  let found = null;
  let least = Number.POSITIVE_INFINITY;
  for (const shape of shapes) {
    const distance = distanceTo(shape, spot);
    const rank = shape.rings[0].length === 1 ? distance : distance + reach;
    if (distance <= reach && rank < least) [found, least] = [shape, rank];
  }
  return found;
}
