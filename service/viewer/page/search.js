// Each query, asked for and put into one form.

import { apiPoint, askOf, fromEnum, pointsIn, Refusal, targetOf, toEnum } from "./server.js";
import { homeOf, mapOfEnd, parseDisc, parsePoint, parsePosition, partsOf } from "./state.js";
import { formatNumber, formatTime, OUTCOMES, whyFewNodes } from "./words.js";

/** @import {Leg, Walk} from "./server.js" */
/** @import {Point, State} from "./state.js" */

/**
 * A way is a path or a leg. One with no `floor` is on the floors of its points.
 * @typedef {{map: string, floor?: string, points: Point[], links: Map<number, string>, leg?: Leg}} Way
 * @typedef {{found: boolean, words: string, figures: string[][], ways: Way[], note?: string,
 *   trace?: number[], reach?: {points: Point[], costs: number[]}, unseen?: Point[],
 *   named?: {start: Point, goal: Point}}} Finding
 * @typedef {Finding & {request: object}} Answer
 */

/** The queries that each kind of map takes. @type {Record<string, string[]>} */
export const QUERIES = {
  grid: ["path", "route", "reach", "flee", "surround", "sight"],
  navmesh: ["path", "route", "reach", "flee", "surround", "sight"],
  graph: ["path", "route", "reach", "flee", "surround"],
  venue: ["route"],
};

/** Whether it has all the points that it needs. @param {State} state */
export function isComplete({ query, start, goal }) {
  return Boolean(start && (goal || query === "reach"));
}

/**
 * @param {State} state
 * @param {string} solver
 * @param {(map: string) => string} kindOfMap
 * @returns {Promise<Answer>}
 */
export async function search(state, solver, kindOfMap) {
  const { query } = state;
  const common = { ...targetOf(state), ...(state.profile && { profile: state.profile }) };
  const has = state.has ? { has: partsOf(state.has, ",") } : {};
  if (query === "route") {
    const request = {
      ...common,
      ...has,
      start: await routeEndOf(state, "start", kindOfMap),
      goal: await routeEndOf(state, "goal", kindOfMap),
      ...(state.accessible && { accessible: true }),
      ...(state.restricted && { allow_restricted: true }),
    };
    return { request, ...(await findRoute(state, request)) };
  }
  const named = {
    start: await locate(state, state.start),
    goal: await locate(state, state.goal || state.start),
  };
  const [start, goal] = [apiPoint(named.start), apiPoint(named.goal)];
  const others = [];
  for (const text of partsOf(state.others)) others.push(apiPoint(await locate(state, text)));
  const avoid = state.avoid ? { avoid: partsOf(state.avoid).map(areaOf) } : {};
  const shape = state.shape === "corners" ? {} : { shape: toEnum(state.shape, "SHAPE") };
  const within = Number(state.within);
  const options = {
    ...(state.partial && { allow_partial: true }),
    ...(solver !== "auto" && { solver: toEnum(solver, "SOLVER") }),
  };
  /** @type {Record<string, [(state: State, request: object) => Promise<Finding>, object]>} */
  const calls = {
    path: [findPath, { start, goal, ...options, ...shape, ...avoid, ...has }],
    reach: [reach, { start, max_cost: within, ...avoid }],
    flee: [flee, { start, threats: [goal, ...others], distance: within, ...shape, ...avoid }],
    surround: [
      surround,
      {
        target: goal,
        movers: [start, ...others],
        range: { min: Math.min(1, within), max: within },
        ...shape,
        ...avoid,
      },
    ],
    sight: [(_, request) => look(state, request, named), { start, goal, mode: "RAY_MODE_SIGHT" }],
  };
  const [call, fields] = calls[query];
  const request = { ...common, ...fields };
  return { request, named, ...(await call(state, request)) };
}

/** A point, or the name of a graph's node. @param {State} state @param {string} text */
export async function locate(state, text, map = homeOf(state)) {
  const bare = { ...state, home: map, instance: "", ignore: [], doors: [] };
  return parsePoint(text) ?? (await askOf("node", bare, { start: { place: text } })).at;
}

/** @param {State} state @param {"start" | "goal"} end @param {(map: string) => string} kindOfMap */
async function routeEndOf(state, end, kindOfMap) {
  const [text, map] = [state[end], mapOfEnd(state, end)];
  const abroad = map === homeOf(state) ? {} : { map };
  if (kindOfMap(map) !== "venue") return { ...abroad, ...apiPoint(await locate(state, text, map)) };
  const at = parsePosition(text);
  return at ? { ...abroad, x: at.x, y: at.y, floor: at.rest } : { ...abroad, place: text };
}

/** @param {string} text */
function areaOf(text) {
  const disc = parseDisc(text);
  if (!disc)
    throw new Refusal(400, `“${text}” is no area; write a centre and a radius, as 12, 7 ~ 3`);
  return { center: apiPoint(disc.centre), radius: disc.radius };
}

/** @param {string} name Of the API's outcome. */
function endingOf(name) {
  const outcome = fromEnum(name, "OUTCOME");
  return { found: outcome === "found", words: OUTCOMES[outcome] };
}

/** @param {State} state @param {Walk} walk @returns {Way} */
function wayOf(state, walk) {
  const links = new Map(walk.links.map((link) => [link.segment, link.id]));
  return { map: homeOf(state), points: pointsIn(walk), links };
}

/** @param {Walk} walk */
function costOf(walk) {
  return ["cost", walk.cost || walk.x.length ? formatNumber(walk.cost) : "–"];
}

/** @param {State} state @param {object} request @returns {Promise<Finding>} */
async function findPath(state, request) {
  const { response: path, trace, seconds } = await askOf("path", state, request);
  const solver = fromEnum(path.solver, "SOLVER");
  return {
    ...endingOf(path.outcome),
    figures: [
      costOf(path),
      ["expanded", formatNumber(path.expanded)],
      ["time", formatTime(seconds)],
      ["points", formatNumber(path.x.length)],
      ["solver", solver === "unspecified" ? "–" : solver],
    ],
    note: [path.note && `Note: ${path.note}.`, whyFewNodes(solver, path)].filter(Boolean).join(" "),
    ways: [wayOf(state, path)],
    trace,
  };
}

/** @param {State} state @param {object} request @returns {Promise<Finding>} */
async function findRoute(state, request) {
  const { response: route, trace, seconds } = await askOf("route", state, request);
  const found = route.legs.length > 0;
  return {
    ...endingOf(route.outcome),
    figures: [
      ["length", found ? formatNumber(route.length, 1) : "–"],
      ["cost", found ? formatNumber(route.cost, 1) : "–"],
      ...(trace ? [["expanded", formatNumber(route.expanded)]] : []),
      ["legs", formatNumber(route.legs.length)],
      ["time", formatTime(seconds)],
    ],
    note: found && trace?.length === 0 ? "No search was needed, so no nodes are drawn." : "",
    ways: route.legs.map((leg) => ({
      map: leg.map,
      floor: leg.floor,
      points: pointsIn(leg),
      links: new Map(),
      leg,
    })),
    trace,
  };
}

/** @param {State} state @param {object} request @returns {Promise<Finding>} */
async function reach(state, request) {
  const { response, seconds } = await askOf("reach", state, request);
  return {
    ...endingOf(response.outcome),
    figures: [
      ["places", formatNumber(response.costs.length)],
      ["time", formatTime(seconds)],
    ],
    ways: [],
    reach: { points: pointsIn(response), costs: response.costs },
  };
}

/** @param {State} state @param {object} request @returns {Promise<Finding>} */
async function flee(state, request) {
  const { response, seconds } = await askOf("flee", state, request);
  return {
    ...endingOf(response.outcome),
    ...(response.outcome === "OUTCOME_PARTIAL" && { words: "Cornered: no place is far enough." }),
    figures: [costOf(response), ["time", formatTime(seconds)]],
    ways: [wayOf(state, response)],
  };
}

/** @param {State} state @param {object} request @returns {Promise<Finding>} */
async function surround(state, request) {
  const {
    response: { paths },
    seconds,
  } = await askOf("surround", state, request);
  const placed = paths.filter(({ outcome }) => outcome === "OUTCOME_FOUND").length;
  return {
    found: placed === paths.length,
    words: `${placed} of ${paths.length} in range`,
    figures: [
      ["cost", formatNumber(paths.reduce((sum, { cost }) => sum + cost, 0))],
      ["time", formatTime(seconds)],
    ],
    ways: paths.map((path) => wayOf(state, path)),
  };
}

/** @param {State} state @param {object} request @param {{start: Point, goal: Point}} ends @returns {Promise<Finding>} */
async function look(state, request, { start, goal }) {
  const {
    response: { clear, last },
    seconds,
  } = await askOf("sight", state, request);
  /** @type {Point} */
  const end = [last.x, last.y, last.z];
  return {
    found: clear,
    words: clear ? "In sight" : "Hidden",
    figures: [["time", formatTime(seconds)]],
    ways: [{ map: homeOf(state), points: [start, end], links: new Map() }],
    unseen: clear ? [] : [end, goal],
  };
}
