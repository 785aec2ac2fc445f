// The calls of service/viewer/scene.h.

import { homeOf } from "./state.js";

/** @import {Point, State} from "./state.js" */

/**
 * Messages of the API, as far as the page reads them.
 * @typedef {{x: number, y: number, z: number}} ApiPoint
 * @typedef {{min: ApiPoint, max: ApiPoint}} ApiBox
 * @typedef {{id: string, min?: ApiPoint, max?: ApiPoint, terrain?: string, rows?: string[],
 *   feature?: string, cost?: number}} Patch
 * @typedef {{name: string, map_version: string, bytes: string, indexed: boolean,
 *   index_note: string, last_error: string, kind: string, width: number, height: number,
 *   profiles: string[], warnings: string[]}} MapInfo
 * @typedef {{x: number[], y: number[], z: number[]}} Columns
 * @typedef {Columns & {outcome: string, cost: number, links: {segment: number, id: string}[]}} Walk
 * @typedef {Walk & {solver: string, expanded: number, note: string}} Path
 * @typedef {ApiPoint & {id: string, kind: string, name: string}} Passage
 * @typedef {Columns & {map: string, floor: string, floor_name: string, length: number,
 *   entry?: Passage, exit?: Passage}} Leg
 * @typedef {{outcome: string, cost: number, length: number, legs: Leg[], expanded: number}} Route
 * @typedef {{cell_size: number, origin: ApiPoint, world_units: boolean, extent: ApiBox,
 *   has_floors: boolean, lattice: string, shifts_columns: boolean, shifts_even: boolean}} Frame
 */

/**
 * A tile has runs: pairs of a value and how many samples in a row have it. Rings, and traces off
 * grids, are x, y and z of each point in turn. A grid's trace has a count after each.
 * @typedef {{kind: string, id: string, name: string, filled: boolean, shut: boolean,
 *   one_way: boolean, region: number, rings: number[][]}} Figure
 * @typedef {{id: string, name: string, building: string, ordinal: number, figures: Figure[]}} Floor
 * @typedef {{at: Point, floor: string, place: string}} WarpEnd
 * @typedef {{id: string, from: WarpEnd, last: Point, map: string, to: WarpEnd | null,
 *   needs: string[]}} Warp
 * @typedef {{y_up: boolean, geographic: boolean, floors: Floor[], warps: Warp[], grid?: Frame,
 *   main_floor?: number}} View
 * @typedef {{serial: number, revision: string, count: number, patches: Patch[]}} Instance
 * @typedef {{
 *   maps: {maps: MapInfo[]},
 *   view: View,
 *   tile: {costs: number[], regions: number[], walls: number[]},
 *   node: {at: Point},
 *   instances: {names: string[]},
 *   instance: Instance,
 *   path: {response: Path, seconds: number, trace: number[]},
 *   route: {response: Route, seconds: number, trace?: number[]},
 *   reach: {response: Columns & {outcome: string, costs: number[]}, seconds: number},
 *   flee: {response: Walk, seconds: number},
 *   surround: {response: {paths: Walk[]}, seconds: number},
 *   sight: {response: {clear: boolean, last: ApiPoint}, seconds: number},
 *   flow: {response: {outcome: string, directions: string}},
 * }} Replies
 */

/** The server could not be reached. */
export class LostConnection extends Error {}

/** The server gave a reason instead of an answer. */
export class Refusal extends Error {
  /** @param {number} status @param {string} reason */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

// Longer than the server's own deadline for a call.
const PATIENCE_MS = 25_000;

/** Kept for this tab, and never put in the address. @param {string} token */
export function setToken(token) {
  sessionStorage.setItem("token", token.trim());
}

export function hasToken() {
  return sessionStorage.getItem("token") !== null;
}

/**
 * @template {keyof Replies} Call
 * @param {Call} call
 * @param {object} request
 * @param {Patch[]} scratch
 * @returns {Promise<Replies[Call]>}
 */
export async function ask(call, request = {}, scratch = []) {
  let response;
  let text;
  try {
    response = await fetch(`viewer/${call}`, {
      method: "POST",
      headers: hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem("token")}` } : {},
      body: `${JSON.stringify(request)}\n${JSON.stringify(scratch)}`,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    text = await response.text();
  } catch {
    throw new LostConnection();
  }
  if (response.ok) return JSON.parse(text);
  // These come from a proxy whose server has gone.
  if (response.status === 502 || response.status === 503) throw new LostConnection();
  if (response.status === 413) text = "the request is too large (--max-request-bytes)";
  throw new Refusal(response.status, text.trim());
}

/**
 * Asks about the chosen map or instance, under the scratch doors.
 * @template {keyof Replies} Call
 * @param {Call} call
 * @param {State} state
 * @param {object} request
 */
export function askOf(call, state, request) {
  const scratch = state.doors.map((door, i) => {
    const id = `jerboa-viewer-scratch-${i}`;
    if ("feature" in door) return { id, feature: door.feature };
    return { id, min: apiPoint(door.min), max: apiPoint(door.max), terrain: door.open ? "." : "" };
  });
  return ask(call, { ...targetOf(state), ...request }, scratch);
}

/** @param {State} state */
export function targetOf(state) {
  const { instance, ignore } = state;
  return {
    map: homeOf(state),
    ...(instance && { instance }),
    ...(ignore.length > 0 && { ignore_patches: ignore }),
  };
}

/** @param {Point} point */
export function apiPoint([x, y, z]) {
  return { x, y, z };
}

/** @param {Columns} columns @returns {Point[]} */
export function pointsIn({ x, y, z }) {
  return x.map((_, i) => [x[i], y[i], z[i] ?? 0]);
}

/** "SOLVER_JPS_BIT" gives "jps-bit". @param {string} name @param {string} prefix */
export function fromEnum(name, prefix) {
  return name
    .slice(prefix.length + 1)
    .toLowerCase()
    .replaceAll("_", "-");
}

/** @param {string} name @param {string} prefix */
export function toEnum(name, prefix) {
  return `${prefix}_${name.toUpperCase().replaceAll("-", "_")}`;
}

/** "grid", "navmesh", "graph" or "venue". @param {MapInfo} map */
export function kindOf(map) {
  return fromEnum(map.kind, "MAP_KIND");
}
