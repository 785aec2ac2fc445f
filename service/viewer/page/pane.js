// One solver's picture of the map, under its outcome and figures.

import { Camera } from "./camera.js";
import { COLOURS } from "./colours.js";
import { fill, make, offer } from "./dom.js";
import { drawBox, drawDot, drawPin, drawTag, drawWay } from "./marks.js";
import { boxOf, OUTCOMES } from "./words.js";

/** @import {Context} from "./marks.js" */
/** @import {Model, Plan} from "./model.js" */
/** @import {Way} from "./search.js" */
/** @import {Door, Point} from "./state.js" */

/** @type {Record<string, string[]>} */
const SOLVERS = {
  grid: [
    "auto",
    "dijkstra",
    "bfs",
    "greedy",
    "astar",
    "jps",
    "jps-bit",
    "jps-bit-prune",
    "jps-bit-pre",
    "jps-bit-prune-pre",
    "index",
    "hpa",
  ],
  graph: ["auto", "dijkstra", "astar"],
};

export class Pane {
  canvas = make("canvas", {
    tabIndex: 0,
    ariaLabel: "The map. Arrow keys pan, plus and minus zoom.",
  });
  /** The door that is being dragged out. @type {Door | null} */
  draft = null;
  #solver = make("select");
  #outcome = make("span", { role: "status" });
  #figures = make("div", { className: "figures" });
  /** What the canvas shows. @type {unknown[]} */
  #drawn = [];

  /** @param {Model} model @param {number} index 0, or 1 for the solver that is compared. */
  constructor(model, index) {
    this.model = model;
    this.index = index;
    this.key = /** @type {const} */ (["solver", "versus"])[index];
    this.#solver.ariaLabel = index === 0 ? "Solver" : "Other solver";
    this.#solver.onchange = () => model.choose({ [this.key]: this.#solver.value });
    const header = make("header", {}, make("div", {}, this.#solver, this.#outcome), this.#figures);
    this.element = make("section", { className: "pane" }, header, this.canvas);
    new ResizeObserver(model.onChange).observe(this.canvas);
  }

  /** @param {Plan} plan */
  camera(plan) {
    return new Camera(
      this.model.state.view,
      plan.bounds,
      this.canvas.clientWidth,
      this.canvas.clientHeight,
    );
  }

  /** Whether a start or goal is on the floor shown. @param {Point} end */
  shows(end) {
    return this.model.kind !== "venue" || end[2] === this.model.state.floor;
  }

  showHeader() {
    const { state, scene, kind, map, lost } = this.model;
    this.element.hidden = !state[this.key];
    this.element.classList.toggle("stale", lost);
    this.#solver.hidden = !SOLVERS[kind];
    offer(this.#solver, SOLVERS[kind] ?? [], state[this.key]);
    const { value: answer, error } = scene.answers[this.index];
    let [text, tone] = ["", ""];
    if (error) [text, tone] = [`Refused: ${error}`, "bad"];
    else if (answer)
      [text, tone] = [OUTCOMES[answer.outcome], answer.outcome === "found" ? "good" : "warn"];
    else if (!scene.plan.value) text = map?.map_version && !scene.plan.error ? "Loading…" : "";
    else if (!state.start) text = "Click the map to place the start.";
    else text = state.goal ? "Searching…" : "Click again to place the goal.";
    fill(this.#outcome, [text], (words) => new Text(words));
    Object.assign(this.#outcome, { title: text, className: `outcome ${tone}` });
    fill(this.#figures, answer?.figures ?? [], ([name, value]) =>
      make("span", { className: name }, make("small", {}, name), make("b", {}, value)),
    );
  }

  draw() {
    const { state, scene } = this.model;
    const [plan, answer] = [scene.plan.value, scene.answers[this.index].value];
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    const inputs = [
      JSON.stringify(state),
      plan,
      answer,
      scene.flow.value,
      this.draft,
      width,
      height,
    ];
    if (inputs.every((input, i) => input === this.#drawn[i])) return;
    this.#drawn = inputs;
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    const context = /** @type {Context} */ (this.canvas.getContext("2d"));
    context.reset();
    if (!plan || width === 0 || height === 0) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {
      lineJoin: "round",
      lineCap: "round",
      textAlign: "center",
      textBaseline: "middle",
    });

    const camera = this.camera(plan);
    plan.drawGround(context, camera, state.floor);
    if (scene.flow.value) scene.flow.value(context, camera, state.floor);
    else if (state.nodes) answer?.trace(context, camera, state.floor);
    plan.drawDetail(context, camera, state.floor);
    this.#drawPatches(context, camera, plan);
    this.#drawWays(context, camera, plan, answer?.ways ?? []);
    const pin = (
      /** @type {Point | null} */ end,
      /** @type {string} */ letter,
      /** @type {string} */ colour,
    ) => {
      if (end && this.shows(end))
        drawPin(context, camera.toScreen(plan.spotOf(end)), letter, colour);
    };
    pin(state.start, "S", COLOURS.start);
    pin(state.goal, "G", COLOURS.goal);
  }

  /** @param {Context} context @param {Camera} camera @param {Plan} plan */
  #drawPatches(context, camera, plan) {
    const { state, scene } = this.model;
    const outline = (
      /** @type {{min: Point, max: Point}} */ { min, max },
      /** @type {string} */ colour,
    ) => {
      const [from, to] = plan.cornersOf(min, max).map((spot) => camera.toScreen(spot));
      drawBox(context, from, to, colour);
      return /** @type {[number, number]} */ ([
        (from[0] + to[0]) / 2,
        Math.min(from[1], to[1]) + 10,
      ]);
    };
    const patches = scene.instance.value?.patches ?? [];
    for (const patch of patches) {
      const box = boxOf(patch);
      if (!box || state.ignore.includes(patch.id)) continue;
      const top = outline(box, COLOURS.patch);
      if (patches.length <= 20) drawTag(context, top, patch.id, COLOURS.patch);
    }
    for (const door of [...state.doors, this.draft])
      if (door && "min" in door) outline(door, COLOURS.scratch);
  }

  /** @param {Context} context @param {Camera} camera @param {Plan} plan @param {Way[]} ways */
  #drawWays(context, camera, plan, ways) {
    const onScreen = (/** @type {Point} */ point) => camera.toScreen(plan.spotOf(point));
    ways.forEach(({ floor, points, links, leg }, i) => {
      if (floor !== this.model.state.floor) return;
      drawWay(context, points.map(onScreen), links);
      const passages = [
        {
          passage: leg?.entry,
          words: "Entry",
          joint: "from",
          other: ways[i - 1],
          colour: COLOURS.start,
        },
        {
          passage: leg?.exit,
          words: "Exit",
          joint: "to",
          other: ways[i + 1],
          colour: COLOURS.goal,
        },
      ];
      for (const { passage, words, joint, other, colour } of passages) {
        if (!passage) continue;
        const at = onScreen([passage.x, passage.y, 0]);
        drawDot(context, at, 8, colour);
        const floorName = other?.leg?.floor_name || other?.leg?.floor;
        drawTag(
          context,
          at,
          `${words}: ${passage.name || passage.kind} ${joint} ${floorName}`,
          colour,
        );
      }
    });
  }
}
