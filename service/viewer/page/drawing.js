// One frame of a pane: the plan, and over it the query and its answer.

import { COLOURS, css, mix } from "./colours.js";
import { placeOfEnd, placesOfOthers } from "./focus.js";
import { drawArrow, drawBox, drawDisc, drawDot, drawPin, drawTag, drawWay } from "./marks.js";
import { parseDisc, parsePoint, partsOf } from "./state.js";
import { boxOf } from "./words.js";

/** @import {Camera, Spot} from "./camera.js" */
/** @import {Context} from "./marks.js" */
/** @import {Model, Plan} from "./model.js" */
/** @import {Answer, Way} from "./search.js" */
/** @import {Warp} from "./server.js" */
/** @import {Door, Point} from "./state.js" */

/** The pins' letters, for the start and the goal, where they are not S and G. @type {Record<string, string>} */
const LETTERS = { flee: "S!", surround: "MT" };
const MOST_TAGS = 20;
export const REACH_COLOURS =
  /** @type {[import("./colours.js").Rgb, import("./colours.js").Rgb]} */ ([
    [40, 190, 110],
    [250, 205, 70],
  ]);

/** The middle of a warp's entrances; null if it is elsewhere. @param {Warp} warp @param {Plan} plan @param {string} floor @returns {Spot | null} */
export function spotOfWarp({ from, last }, plan, floor) {
  if (from.place || (from.floor ? plan.floorNamed(from.floor) : plan.floorOf(from.at)) !== floor)
    return null;
  const [a, b] = [plan.spotOf(from.at), plan.spotOf(last)];
  return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
}

export class Drawing {
  /** @param {Context} context @param {Model} model @param {Plan} plan @param {Camera} camera @param {string} floor */
  constructor(context, model, plan, camera, floor) {
    this.context = context;
    this.model = model;
    this.plan = plan;
    this.camera = camera;
    this.floor = floor;
  }

  /** @param {Answer | null} answer @param {boolean} isOld @param {Door | null} draft */
  draw(answer, isOld, draft) {
    const { context, camera, floor, model, plan } = this;
    const flow = model.picture.flow.value;
    const ways = (answer?.ways ?? []).map((way) => this.#piecesOf(way));
    plan.drawGround(context, camera, floor);
    flow?.(context, camera, floor);
    if (!flow && !isOld && model.state.nodes && model.atHome && answer?.trace) {
      plan.traceLayer(answer.trace)(context, camera, floor);
    }
    if (answer?.reach && !isOld) this.#drawReach(answer.reach);
    plan.drawDetail(
      context,
      camera,
      floor,
      ways.flat().flatMap(({ spots }) => spots),
    );
    this.#drawWarps();
    if (model.atHome) this.#drawPatches(draft);
    this.#drawDiscs();

    context.globalAlpha = isOld ? 0.3 : 1;
    for (const { spots, links } of ways.flat()) drawWay(context, spots, links);
    const [seen, hidden] = (answer?.unseen ?? []).map((point) => this.#onScreen(point));
    if (hidden) drawArrow(context, seen, hidden, COLOURS.shut, false);
    answer?.ways.forEach((way, i, all) => {
      if (ways[i].length > 0) this.#drawPassages(way, all[i - 1], all[i + 1]);
    });
    context.globalAlpha = 1;
    this.#drawPins();
  }

  /** @param {Point} point */
  #onScreen(point) {
    return this.camera.toScreen(this.plan.spotOf(point));
  }

  /** The stretches of a way that are on this floor. @param {Way} way */
  #piecesOf({ map, floor, points, links }) {
    /** @type {{spots: Spot[], links: Map<number, string>}[]} */
    const pieces = [];
    const isHere = (/** @type {Point | undefined} */ point) =>
      point && map === this.model.state.map && (floor ?? this.plan.floorOf(point)) === this.floor;
    points.forEach((point, i) => {
      if (!isHere(point)) return;
      if (!isHere(points[i - 1])) pieces.push({ spots: [], links: new Map() });
      const [piece, link] = [pieces[pieces.length - 1], links.get(i)];
      if (link !== undefined && isHere(points[i + 1])) piece.links.set(piece.spots.length, link);
      piece.spots.push(this.#onScreen(point));
    });
    return pieces;
  }

  /** @param {{points: Point[], costs: number[]}} reach */
  #drawReach({ points, costs }) {
    const side = "lattice" in this.plan ? Math.max(2, this.camera.scale * 0.8) : 9;
    points.forEach((point, i) => {
      if (this.plan.floorOf(point) !== this.floor) return;
      const [x, y] = this.#onScreen(point);
      this.context.fillStyle = css(mix(...REACH_COLOURS, costs[i] / (costs.at(-1) || 1)));
      this.context.fillRect(x - side / 2, y - side / 2, side, side);
    });
  }

  #drawWarps() {
    const { context, camera, plan } = this;
    const seen = plan.warps.flatMap((warp) => {
      const spot = spotOfWarp(warp, plan, this.floor);
      return spot && camera.sees(spot) ? [{ warp, at: camera.toScreen(spot) }] : [];
    });
    /** @type {Spot[]} */
    const tagged = [];
    for (const { warp, at } of seen) {
      const colour = warp.to ? COLOURS.warp : COLOURS.shut;
      drawDot(context, at, 7, colour);
      const clashes = tagged.some(
        ([x, y]) => Math.abs(x - at[0]) < 110 && Math.abs(y - at[1]) < 22,
      );
      if (clashes || seen.length > 2 * MOST_TAGS || this.model.scene.answers[0].value?.ways[0]?.leg)
        continue;
      drawTag(context, at, `→ ${warp.map}`, colour);
      tagged.push(at);
    }
    const landing = parsePoint(this.model.state.at);
    if (landing && plan.floorOf(landing) === this.floor)
      drawDisc(context, this.#onScreen(landing), 14, COLOURS.warp);
  }

  /** @param {Door | null} draft */
  #drawPatches(draft) {
    const { state, scene } = this.model;
    const outline = (
      /** @type {{min: Point, max: Point}} */ { min, max },
      /** @type {string} */ colour,
      tag = "",
    ) => {
      const [from, to] = this.plan
        .cornersOf(min, max, this.floor)
        .map((spot) => this.camera.toScreen(spot));
      if (!from) return;
      drawBox(this.context, from, to, colour);
      if (tag)
        drawTag(this.context, [(from[0] + to[0]) / 2, Math.min(from[1], to[1]) + 10], tag, colour);
    };
    const patches = scene.instance.value?.patches ?? [];
    for (const patch of patches) {
      const box = boxOf(patch);
      if (box && !state.ignore.includes(patch.id))
        outline(box, COLOURS.patch, patches.length <= MOST_TAGS ? patch.id : "");
    }
    for (const door of [...state.doors, draft])
      if (door && "min" in door) outline(door, COLOURS.scratch);
  }

  /** Avoided areas, and how far to keep from threats or how near to a target. */
  #drawDiscs() {
    const { context, camera, model, plan } = this;
    const { query, avoid, within } = model.state;
    const pixels = camera.scale * plan.scale;
    for (const disc of partsOf(query === "route" || query === "sight" ? "" : avoid).map(
      parseDisc,
    )) {
      if (disc && plan.floorOf(disc.centre) === this.floor)
        drawDisc(context, this.#onScreen(disc.centre), disc.radius * pixels, COLOURS.shut);
    }
    const centres = [
      placeOfEnd(model, plan, "goal"),
      ...(query === "flee" ? placesOfOthers(model, plan) : []),
    ];
    for (const place of LETTERS[query] && Number(within) > 0 ? centres : []) {
      if (place?.floor === this.floor)
        drawDisc(context, camera.toScreen(place.spot), Number(within) * pixels, COLOURS.goal);
    }
  }

  /** @param {Way} way @param {Way | undefined} before @param {Way | undefined} after */
  #drawPassages(way, before, after) {
    const passages = [
      { passage: way.leg?.entry, joint: "from", other: before, colour: COLOURS.start },
      { passage: way.leg?.exit, joint: "to", other: after, colour: COLOURS.goal },
    ];
    for (const { passage, joint, other, colour } of passages) {
      if (!passage || !other) continue;
      const at = this.#onScreen([passage.x, passage.y, passage.z]);
      const floor = this.plan.floors.find(({ id }) => id === other.floor)?.label;
      drawDot(this.context, at, 8, colour);
      const beyond = other.map === way.map ? floor : other.map;
      drawTag(
        this.context,
        at,
        other.floor === way.floor && other.map === way.map
          ? passage.name || passage.id
          : `${joint} ${beyond}`,
        colour,
      );
    }
  }

  #drawPins() {
    const { model, plan } = this;
    const [first, second] = LETTERS[model.state.query] ?? "SG";
    const pin = (
      /** @type {import("./focus.js").Place | null} */ place,
      /** @type {boolean} */ isStart,
    ) => {
      if (place?.floor !== this.floor) return;
      drawPin(
        this.context,
        this.camera.toScreen(place.spot),
        isStart ? first : second,
        isStart ? COLOURS.start : COLOURS.goal,
      );
    };
    for (const place of placesOfOthers(model, plan)) pin(place, model.state.query === "surround");
    pin(placeOfEnd(model, plan, "start"), true);
    if (model.state.query !== "reach") pin(placeOfEnd(model, plan, "goal"), false);
  }
}
