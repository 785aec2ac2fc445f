// What a click or a drag on the plan does, be it by the pointer or by the keys.

import { boundsOf, contains } from "./camera.js";
import { formatPoint, homeOf, parseDisc, partsOf } from "./state.js";

/** @import {Spot} from "./camera.js" */
/** @import {Model, Plan} from "./model.js" */
/** @import {Warp} from "./server.js" */
/** @import {Door} from "./state.js" */

/**
 * `reach` is how far off a click may be. All is in the plan's units.
 * @typedef {{plan: Plan, floor: string, from: Spot, to: Spot, reach: number}} Stroke
 */

/** @param {Model} model @param {"start" | "goal"} end @param {Stroke} stroke */
export function placeEnd(model, end, { plan, floor, to }) {
  const { map } = model.state;
  model.choose({
    [end]: plan.textAt(to, floor),
    [end === "start" ? "from" : "to"]: map === homeOf(model.state) ? "" : map,
  });
}

/** @param {Model} model @param {Warp} warp */
export function follow(model, { map, to }) {
  const floor = to?.floor || (model.kindOf(map) === "grid" && to ? String(to.at[2]) : "");
  model.open(map, { floor, at: to && !to.place ? formatPoint(to.at) : "" });
}

/** Takes away the scratch door that was clicked, or else adds one. @param {Model} model @param {Stroke} stroke */
function toggleDoor(model, { plan, floor, from, to, reach }) {
  const door = plan.doorAt(from, to, floor, reach);
  const doors = model.atHome ? model.state.doors : [];
  const hit = doors.findLast((other) => {
    if ("feature" in other) return door && "feature" in door && door.feature === other.feature;
    const corners = plan.cornersOf(other.min, other.max, floor);
    return from === to && corners.length > 0 && contains(boundsOf(corners), to);
  });
  if (hit) model.alter({ doors: doors.filter((other) => other !== hit) });
  else if (door) addDoor(model, door);
}

/** @param {Model} model @param {Door} door */
export function addDoor(model, door) {
  model.alter({ doors: [...(model.atHome ? model.state.doors : []), door] });
}

/** @param {Model} model @param {Stroke} stroke */
function toggleOther(model, { plan, floor, to }) {
  const [all, text] = [partsOf(model.state.others), plan.textAt(to, floor)];
  model.choose({
    others: (all.includes(text) ? all.filter((each) => each !== text) : [...all, text]).join("; "),
  });
}

/** A drag goes from the centre to the rim. @param {Model} model @param {Stroke} stroke */
function toggleArea(model, { plan, floor, from, to }) {
  const gap = (/** @type {Spot} */ spot) =>
    Math.hypot(spot[0] - to[0], spot[1] - to[1]) / plan.scale;
  const all = partsOf(model.state.avoid);
  const kept = all.filter((text) => {
    const disc = parseDisc(text);
    return from !== to || !disc || gap(plan.spotOf(disc.centre)) > disc.radius;
  });
  const radius = Number((gap(from) || 2 / plan.scale).toPrecision(2));
  if (kept.length === all.length) kept.push(`${plan.textAt(from, floor)} ~ ${radius}`);
  model.choose({ avoid: kept.join("; ") });
}

/** All the tools but that for the ends. @type {Record<string, (model: Model, stroke: Stroke) => void>} */
export const TOOLS = { doors: toggleDoor, others: toggleOther, avoid: toggleArea };

/** The tools that a query has a use for. @param {string} query */
export function toolsFor(query) {
  const others = query === "flee" || query === "surround" ? ["others"] : [];
  return ["ends", ...others, "doors", ...(query === "route" || query === "sight" ? [] : ["avoid"])];
}

/** @param {Model} model */
export function toolOf({ state }) {
  return toolsFor(state.query).includes(state.tool) ? state.tool : "ends";
}
