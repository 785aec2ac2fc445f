/** @typedef {[number, number, number]} Rgb */

export const COLOURS = {
  path: "#f2600c",
  start: "#13a05a",
  goal: "#d6246e",
  expanded: "#2f7de1",
  patch: "#a45cf0",
  scratch: "#f0b400",
  shut: "#e03131",
  door: "#0ca6a6",
  link: "#7a6ff0",
  warp: "#c026d3",
  ink: "#20252e",
};

/** @type {Rgb} */
export const GROUND = [236, 232, 222];
/** @type {Rgb} */
export const WALL = [58, 66, 82];

/** @param {Rgb} from @param {Rgb} to @param {number} share @returns {Rgb} */
export function mix(from, to, share) {
  const channel = (/** @type {number} */ i) => Math.round(from[i] + (to[i] - from[i]) * share);
  return [channel(0), channel(1), channel(2)];
}

/** A pale colour. @param {number} degrees @returns {Rgb} */
export function hue(degrees) {
  const channel = (/** @type {number} */ shift) =>
    Math.round(196 + 44 * Math.cos(((degrees - shift) * Math.PI) / 180));
  return [channel(0), channel(120), channel(240)];
}

/** The golden angle keeps near numbers far apart. @param {number} region */
export function regionColour(region) {
  return hue(region * 137.5);
}

/** A tile's cost for ground on which the mover does not fit. */
export const TOO_TIGHT = -1;

/** Cheap ground is blue, dear ground brown, and 0 is wall. @param {number} cost */
export function costColour(cost) {
  if (cost <= 0) return cost === TOO_TIGHT ? mix(GROUND, WALL, 0.45) : WALL;
  const doublings = Math.abs(Math.log2(cost));
  return mix(GROUND, cost < 1 ? [130, 200, 205] : [140, 100, 40], doublings / (doublings + 1.5));
}

/** @param {Rgb} rgb */
export function css(rgb) {
  return `rgb(${rgb.join()})`;
}

/** As ImageData holds it, read through a Uint32Array. @param {Rgb} rgb */
export function pixel(rgb, alpha = 255) {
  return new Uint32Array(Uint8Array.of(...rgb, alpha).buffer)[0];
}
