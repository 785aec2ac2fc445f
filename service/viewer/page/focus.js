// Which floor and which part of it are shown, and where the query's points lie on it.

import { boundsOf } from "./camera.js";
import { homeOf, mapOfEnd, parsePoint, parsePosition, partsOf } from "./state.js";

/** @import {Bounds, Spot} from "./camera.js" */
/** @import {Model, Plan} from "./model.js" */
/** @import {Way} from "./search.js" */
/** @typedef {{spot: Spot, floor: string}} Place */

/** The ways on the map that is shown. @param {Model} model */
export function waysHere({ scene, state }, pane = 0) {
  return (scene.answers[pane].value?.ways ?? []).filter(({ map }) => map === state.map);
}

/** The leg that the view has turned to. @param {Model} model @param {Plan} plan @returns {Way | undefined} */
export function legInFocus(model, plan) {
  const { leg, query, at } = model.state;
  if (leg === "all" || at || (query !== "route" && !plan.isVast)) return undefined;
  const chosen = model.scene.answers[0].value?.ways[Number.parseInt(leg, 10)];
  return waysHere(model).find((way) => way.points.length > 0 && (!leg || way === chosen));
}

/** @param {Model} model @param {Plan} plan */
export function floorShown(model, plan) {
  if (plan.floors.some(({ id }) => id === model.state.floor)) return model.state.floor;
  const way = legInFocus(model, plan);
  if (way) return way.floor ?? plan.floorOf(way.points[0]);
  const floor = placeOfEnd(model, plan, "start")?.floor;
  return plan.floors.find(({ id }) => id === floor)?.id ?? plan.mainFloor;
}

/** What the camera shows until the user moves it. @param {Model} model @param {Plan} plan @returns {Bounds} */
export function boundsInFocus(model, plan) {
  const landing = parsePoint(model.state.at);
  const points = landing ? [landing] : legInFocus(model, plan)?.points;
  const floor = plan.boundsOf(floorShown(model, plan));
  if (!points) return floor;
  const { left, top, right, bottom } = boundsOf(points.map((point) => plan.spotOf(point)));
  const margin = Math.max(right - left, bottom - top, 60) / 6;
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

/** Where the answer has it, or else where its text says. @param {Model} model @param {Plan} plan @param {"start" | "goal"} end @returns {Place | null} */
export function placeOfEnd(model, plan, end) {
  const { state } = model;
  if (!state[end] || mapOfEnd(state, end) !== state.map) return null;
  const answer = model.isOld(0) ? null : model.scene.answers[0].value;
  const index = end === "start" ? 0 : -1;
  const way = state.query === "route" ? answer?.ways.at(index) : undefined;
  const point = way?.points.at(index) ?? answer?.named?.[end];
  if (point) return { spot: plan.spotOf(point), floor: way?.floor ?? plan.floorOf(point) };
  const at = parsePosition(state[end]);
  if (!at) return null;
  return { spot: plan.spotOf([at.x, at.y, Number(at.rest) || 0]), floor: plan.floorNamed(at.rest) };
}

/** Further threats or movers. @param {Model} model @param {Plan} plan @returns {Place[]} */
export function placesOfOthers({ state }, plan) {
  const used = ["flee", "surround"].includes(state.query) && homeOf(state) === state.map;
  return partsOf(used ? state.others : "")
    .map(parsePoint)
    .flatMap((point) => (point ? [{ spot: plan.spotOf(point), floor: plan.floorOf(point) }] : []));
}
