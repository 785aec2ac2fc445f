// A path or a route, asked for and put into one form.

import { apiPoint, askOf, fromEnum, targetOf, toEnum } from "./server.js";
import { formatNumber, formatTime } from "./words.js";

/** @import {Layer} from "./marks.js" */
/** @import {Plan} from "./model.js" */
/** @import {Leg} from "./server.js" */
/** @import {Point, State} from "./state.js" */

/**
 * `figures` are pairs of a name and a value. A way is the part of a path that lies on one floor.
 * @typedef {{floor: number, points: Point[], links: Map<number, string>, leg?: Leg}} Way
 * @typedef {{outcome: string, figures: string[][], ways: Way[], trace: Layer}} Answer
 */

/**
 * The FindPath request, or FindRoute in a venue; null until both ends are chosen.
 * @param {State} state @param {string} kind @param {Plan} plan @param {string} solver
 */
export function requestOf(state, kind, plan, solver) {
  if (!state.start || !state.goal) return null;
  const end = (/** @type {Point} */ [x, y, z]) => {
    if (kind === "venue") return { floor: plan.floors[z]?.id ?? String(z), x, y };
    return kind === "grid" ? { x, y } : apiPoint([x, y, z]);
  };
  return {
    ...targetOf(state),
    start: end(state.start),
    goal: end(state.goal),
    ...(state.accessible && { accessible: true }),
    ...(state.restricted && { allow_restricted: true }),
    ...(state.partial && { allow_partial: true }),
    ...(state.profile && { profile: state.profile }),
    ...(solver !== "auto" && { solver: toEnum(solver, "SOLVER") }),
    ...(state.shape !== "corners" && { shape: toEnum(state.shape, "SHAPE") }),
  };
}

/** @param {State} state @param {Plan} plan @param {object} request @returns {Promise<Answer>} */
export async function findPath(state, plan, request) {
  const { path, trace, seconds } = await askOf("path", state, request);
  const points = path.x.map((x, i) => /** @type {Point} */ ([x, path.y[i], path.z[i] ?? 0]));
  const solver = fromEnum(path.solver, "SOLVER");
  return {
    outcome: fromEnum(path.outcome, "OUTCOME"),
    figures: [
      ["cost", path.cost || points.length ? formatNumber(path.cost) : "–"],
      ["expanded", formatNumber(path.expanded)],
      ["time", formatTime(seconds)],
      ["points", formatNumber(points.length)],
      ["solver", solver === "unspecified" ? "–" : solver],
    ],
    ways: [{ floor: 0, points, links: new Map(path.links.map((link) => [link.segment, link.id])) }],
    trace: plan.traceLayer(trace),
  };
}

/** @param {State} state @param {Plan} plan @param {object} request @returns {Promise<Answer>} */
export async function findRoute(state, plan, request) {
  const { route, trace, seconds } = await askOf("route", state, request);
  const found = route.legs.length > 0;
  return {
    outcome: fromEnum(route.outcome, "OUTCOME"),
    figures: [
      ["length", found ? `${formatNumber(route.length, 1)} m` : "–"],
      ["cost", found ? formatNumber(route.cost, 1) : "–"],
      ["expanded", formatNumber(route.expanded)],
      ["time", formatTime(seconds)],
    ],
    ways: route.legs.map((leg) => ({
      floor: plan.floors.findIndex(({ id }) => id === leg.floor),
      points: leg.x.map((x, i) => [x, leg.y[i], 0]),
      links: new Map(),
      leg,
    })),
    trace: plan.traceLayer(trace),
  };
}
