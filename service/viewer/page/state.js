// What the user has chosen, and its form in the page's address.

/**
 * A position in the map's own units.
 * @typedef {[number, number, number]} Point
 */

/**
 * A scratch door: a feature that is shut, or a box that is shut or, on a grid, opened.
 * @typedef {{feature: string} | {min: Point, max: Point, open: boolean}} Door
 */

/** @typedef {ReturnType<typeof parseState>} State */

// Ends, points and areas stay as they were typed, so that names are the server's to read.
const TEXTS = {
  map: "", // The one that is shown.
  home: "", // The one that is asked, and has the instance and the doors, if a route has left it.
  query: "path",
  start: "",
  goal: "",
  from: "", // The maps of a route's ends, unless they are at home.
  to: "",
  others: "",
  avoid: "",
  within: "6",
  has: "",
  solver: "auto",
  versus: "",
  profile: "",
  shape: "corners",
  overlay: "none",
  instance: "",
  tool: "ends",
  // Without these three and `view`, the page turns to the first leg of a route.
  floor: "",
  leg: "", // A number, or "all" for the whole floor.
  at: "", // Where a warp came out.
};
const FLAGS = { partial: false, accessible: false, restricted: false, nodes: true };
const NUMBER = String.raw`([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)`;
const POSITION = new RegExp(String.raw`^\(?${NUMBER}[\s,]+${NUMBER}(?:[\s,]+(.+?))?\)?$`, "i");

/** Reads "x, y", and gives whatever follows as it is. @param {string} text */
export function parsePosition(text) {
  const [, x, y, rest = ""] = POSITION.exec(text.trim()) ?? [];
  return x ? { x: Number(x), y: Number(y), rest } : null;
}

/** Reads "x, y" or "x, y, z". @param {string} text @returns {Point | null} */
export function parsePoint(text) {
  const at = parsePosition(text);
  return at && Number.isFinite(Number(at.rest)) ? [at.x, at.y, Number(at.rest)] : null;
}

/** @param {Point} point */
export function formatPoint(point, joint = ", ") {
  return (point[2] ? point : point.slice(0, 2)).join(joint);
}

/** The parts of "a; b; c". @param {string} text */
export function partsOf(text, joint = ";") {
  return text
    .split(joint)
    .map((part) => part.trim())
    .filter(Boolean);
}

/** Reads "centre ~ radius". @param {string} text */
export function parseDisc(text) {
  const [centre, radius = ""] = partsOf(text, "~");
  const point = parsePoint(centre ?? "");
  return point && Number(radius) > 0 ? { centre: point, radius: Number(radius) } : null;
}

/** Reads a cell or "corner ~ corner". @param {string} text @param {boolean} open @returns {Door | null} */
export function parseBox(text, open) {
  const [min, max = min] = text.split("~").map(parsePoint);
  return min && max ? { min, max, open } : null;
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
    const box = (key === "wall" || key === "open") && parseBox(value, key === "open");
    if (box) doors.push(box);
  }
  const state = {
    ...TEXTS,
    ...FLAGS,
    doors,
    // Ids of the instance's patches to leave out.
    ignore: given.getAll("ignore"),
    // The centre of the view and its height, in the plan's units.
    view: parsePoint(given.get("view") ?? ""),
  };
  for (const key of keysOf(TEXTS)) state[key] = given.get(key) || TEXTS[key];
  for (const key of keysOf(FLAGS)) if (given.has(key)) state[key] = given.get(key) === "1";
  if (state.view && state.view[2] <= 0) state.view = null;
  return state;
}

/** @param {State} state */
export function formatState(state) {
  const hash = new URLSearchParams();
  for (const key of keysOf(TEXTS)) if (state[key] !== TEXTS[key]) hash.set(key, state[key]);
  for (const key of keysOf(FLAGS)) {
    if (state[key] !== FLAGS[key]) hash.set(key, state[key] ? "1" : "0");
  }
  for (const id of state.ignore) hash.append("ignore", id);
  for (const door of state.doors) {
    if ("feature" in door) hash.append("shut", door.feature);
    else
      hash.append(
        door.open ? "open" : "wall",
        [door.min, door.max].map((corner) => formatPoint(corner, ",")).join("~"),
      );
  }
  if (state.view) hash.set("view", state.view.map((value) => Number(value.toFixed(2))).join());
  return `#${String(hash).replace(/%2C|%2F|%7E|%3B/g, decodeURIComponent)}`;
}

/** The map that is asked. @param {State} state */
export function homeOf(state) {
  return state.home || state.map;
}

/** The map of one end. @param {State} state @param {"start" | "goal"} end */
export function mapOfEnd(state, end) {
  return (state.query === "route" && state[end === "start" ? "from" : "to"]) || homeOf(state);
}

/** Differs between two states that may have different answers. @param {State} state */
export function questionOf(state) {
  const looks = {
    map: "",
    tool: "",
    floor: "",
    leg: "",
    at: "",
    view: null,
    overlay: "",
    nodes: true,
  };
  return JSON.stringify({ ...state, ...looks, home: homeOf(state) });
}

/**
 * @template {object} T
 * @param {T} object
 */
function keysOf(object) {
  return /** @type {(keyof T & string)[]} */ (Object.keys(object));
}
