// Figures and outcomes as the page words them.

/** @import {Patch, Path} from "./server.js" */
/** @import {Door} from "./state.js" */

/** @type {Record<string, string>} */
export const OUTCOMES = {
  found: "Found",
  partial: "Partial: the goal cannot be reached, so the path ends as near as it can.",
  unreachable: "Unreachable: no way leads from the start to the goal.",
  "limit-reached": "Limit reached: the search was stopped. There may be a way.",
  "start-blocked": "Start blocked: this mover cannot stand there.",
  "goal-blocked": "Goal blocked: this mover cannot stand there.",
  "out-of-bounds": "Out of bounds: the start or the goal is off the map.",
};

/** @param {string} solver @param {Path} path */
export function whyFewNodes(solver, { expanded, cost }) {
  if (solver === "index" || solver === "hpa") {
    return expanded
      ? "The index looks the way up, and searches only round patches."
      : "The index looks the way up, so it expands no nodes.";
  }
  return cost > 0 && expanded <= 1
    ? "The goal is in plain reach, so there was nothing to search."
    : "";
}

/** @param {number} value */
export function formatNumber(value, maximumFractionDigits = 3) {
  return value.toLocaleString("en", { maximumFractionDigits });
}

/** @param {number} value @param {string[]} units Each a thousand of the one before. */
function inUnits(value, units) {
  const step = Math.min(Math.max(Math.floor(Math.log10(value) / 3), 0), units.length - 1);
  return `${Number((value / 1000 ** step).toPrecision(3))} ${units[step]}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return inUnits(bytes, ["B", "kB", "MB", "GB"]);
}

/** @param {number} seconds */
export function formatTime(seconds) {
  return inUnits(seconds * 1e9, ["ns", "µs", "ms", "s"]);
}

/** @param {number[]} min @param {number[]} max */
function formatBox(min, max) {
  const size = min[2] || max[2] ? 3 : 2;
  const [from, to] = [min, max].map((point) =>
    point
      .slice(0, size)
      .map((n) => Number(n.toFixed(2)))
      .join(),
  );
  return from === to ? from : `${from} to ${to}`;
}

/** @param {Door} door @param {Map<string, string> | undefined} names Of the map's features. */
export function describeDoor(door, names) {
  if ("feature" in door) return `${names?.get(door.feature) ?? door.feature} shut`;
  return `${door.open ? "opening" : "wall"} ${formatBox(door.min, door.max)}`;
}

/** @param {Patch} patch */
export function describePatch(patch) {
  const box = boxOf(patch);
  if (!box) return `shuts ${patch.feature}`;
  const plain = patch.cost ? `cost ×${patch.cost}` : "wall";
  const content = patch.rows?.length ? "rows" : patch.terrain ? `“${patch.terrain}”` : plain;
  return `${content} ${formatBox(box.min, box.max)}`;
}

/** What a patch covers, unless it names a feature. @param {Patch} patch */
export function boxOf({ min, max = min, rows = [] }) {
  if (!min || !max) return null;
  /** @type {{min: import("./state.js").Point, max: import("./state.js").Point}} */
  const box = { min: [min.x, min.y, min.z], max: [max.x, max.y, max.z] };
  if (rows.length > 0) box.max = [min.x + rows[0].length - 1, min.y + rows.length - 1, min.z];
  return box;
}
