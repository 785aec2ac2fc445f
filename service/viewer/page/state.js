// What the user has chosen, and its form in the page's address.

/**
 * A position in the map's own units. In a venue, the third number is the index of the floor.
 * @typedef {[number, number, number]} Point
 */

/**
 * A scratch door: a feature that is shut, or a box that is shut or, on a grid, opened.
 * @typedef {{feature: string} | {min: Point, max: Point, open: boolean}} Door
 */

/** @typedef {ReturnType<typeof parseState>} State */

const TEXTS = {
  map: "",
  solver: "auto",
  versus: "",
  profile: "",
  shape: "corners",
  overlay: "none",
  instance: "",
};
const FLAGS = { partial: false, accessible: false, restricted: false, nodes: true };

/**
 * Reads "x, y" or "x, y, z".
 * @param {string | null} text
 * @returns {Point | null}
 */
export function parsePoint(text) {
  const numbers = (text ?? "")
    .trim()
    .split(/\s*,\s*|\s+/)
    .map(Number);
  if (numbers.length < 2 || numbers.length > 3 || !numbers.every(Number.isFinite)) return null;
  return [numbers[0], numbers[1], numbers[2] ?? 0];
}

/**
 * What is missing from the address, or makes no sense, takes its default.
 * @param {string} hash
 */
export function parseState(hash) {
  const given = new URLSearchParams(hash.replace(/^#/, ""));
  /** @type {Door[]} */
  const doors = [];
  for (const [key, value] of given) {
    if (key === "shut") doors.push({ feature: value });
    if (key !== "wall" && key !== "open") continue;
    const [min, max] = value.split("~").map(parsePoint);
    if (min && max) doors.push({ min, max, open: key === "open" });
  }
  const state = {
    ...TEXTS,
    ...FLAGS,
    start: parsePoint(given.get("start")),
    goal: parsePoint(given.get("goal")),
    floor: Math.max(0, Number.parseInt(given.get("floor") ?? "", 10) || 0),
    doors,
    // Ids of the instance's patches to leave out.
    ignore: given.getAll("ignore"),
    // The centre of the view and its height, in the plan's units; null to fit the map.
    view: parsePoint(given.get("view")),
  };
  for (const key of keysOf(TEXTS)) state[key] = given.get(key) || TEXTS[key];
  for (const key of keysOf(FLAGS)) if (given.has(key)) state[key] = given.get(key) === "1";
  if (state.view && state.view[2] <= 0) state.view = null;
  return state;
}

/** @param {State} state */
export function formatState(state) {
  const hash = new URLSearchParams();
  const join = (/** @type {Point} */ point) => (point[2] ? point : point.slice(0, 2)).join();
  for (const key of keysOf(TEXTS)) if (state[key] !== TEXTS[key]) hash.set(key, state[key]);
  for (const key of keysOf(FLAGS)) {
    if (state[key] !== FLAGS[key]) hash.set(key, state[key] ? "1" : "0");
  }
  if (state.start) hash.set("start", join(state.start));
  if (state.goal) hash.set("goal", join(state.goal));
  if (state.floor) hash.set("floor", String(state.floor));
  for (const id of state.ignore) hash.append("ignore", id);
  for (const door of state.doors) {
    if ("feature" in door) hash.append("shut", door.feature);
    else hash.append(door.open ? "open" : "wall", `${join(door.min)}~${join(door.max)}`);
  }
  if (state.view) hash.set("view", state.view.map((value) => Number(value.toFixed(2))).join());
  return `#${String(hash).replace(/%2C|%2F|%7E/g, decodeURIComponent)}`;
}

/**
 * @template {object} T
 * @param {T} object
 */
function keysOf(object) {
  return /** @type {(keyof T & string)[]} */ (Object.keys(object));
}
