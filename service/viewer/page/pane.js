// One solver's picture of the map, under its outcome and figures.

import { Camera } from "./camera.js";
import { fill, make, offer, write } from "./dom.js";
import { Drawing } from "./drawing.js";
import { boundsInFocus, floorShown } from "./focus.js";
import { isComplete } from "./search.js";

/** @import {Context} from "./marks.js" */
/** @import {Model, Plan} from "./model.js" */
/** @import {Door} from "./state.js" */

const JUMPS = ["jps", "jps-bit", "jps-bit-prune", "jps-bit-pre", "jps-bit-prune-pre"];
/** @type {Record<string, string[]>} */
const SOLVERS = {
  grid: ["auto", "dijkstra", "bfs", "greedy", "astar", ...JUMPS, "index", "hpa"],
  navmesh: ["auto", "any-angle", "astar", "index"],
  graph: ["auto", "dijkstra", "astar", "index"],
};

export class Pane {
  canvas = make("canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel: "The map. Arrow keys pan, plus and minus zoom, and Enter clicks at the centre.",
  });
  /** The door that is being dragged out. @type {Door | null} */
  draft = null;
  #solver = make("select");
  #outcome = make("span", { role: "status" });
  #figures = make("div", { className: "figures" });
  #note = make("p", { className: "note" });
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
    const stage = make("div", { className: "stage" }, this.canvas, this.#note);
    this.element = make("section", { className: "pane" }, header, stage);
    new ResizeObserver(model.onChange).observe(this.canvas);
  }

  /** @param {Plan} plan */
  camera(plan) {
    const { model, canvas } = this;
    const whole = plan.boundsOf(floorShown(model, plan));
    return new Camera(
      model.state.view,
      boundsInFocus(model, plan),
      whole,
      canvas.clientWidth,
      canvas.clientHeight,
    );
  }

  showHeader() {
    const { state, scene, kind, lost } = this.model;
    const isPath = state.query === "path";
    const isOld = this.model.isOld(this.index);
    this.element.hidden = this.index > 0 && !(state.versus && isPath);
    this.element.classList.toggle("lost", lost);
    this.element.classList.toggle("old", isOld);
    this.#solver.hidden = !SOLVERS[kind] || !isPath;
    offer(this.#solver, SOLVERS[kind] ?? [], state[this.key]);
    const [text, tone] = this.#verdict(isOld);
    write(this.#outcome, text);
    Object.assign(this.#outcome, { title: text, className: `outcome ${tone}` });
    const answer = scene.answers[this.index].value;
    fill(this.#figures, answer?.figures ?? [], ([name, value]) =>
      make("span", { className: name }, make("small", {}, name), make("b", {}, value)),
    );
    write(this.#note, (!isOld && answer?.note) || "");
  }

  /** Words and their tone. @param {boolean} isOld */
  #verdict(isOld) {
    const { state, scene, picture, map } = this.model;
    const { value: answer, error } = scene.answers[this.index];
    if (!picture.plan.value) return [map?.map_version && !picture.plan.error ? "Loading…" : "", ""];
    if (!state.start) return ["Click the map to place the start.", ""];
    if (!isComplete(state)) return ["Click again to place the goal.", ""];
    if (isOld) return [answer ? "Searching… What is shown is the last answer." : "Searching…", ""];
    if (error) return [`Refused: ${error}`, "bad"];
    return answer ? [answer.words, answer.found ? "good" : "warn"] : ["", ""];
  }

  draw() {
    const { model, canvas, draft } = this;
    const { plan, state, scene, picture } = model;
    const [answer, isOld] = [scene.answers[this.index].value, model.isOld(this.index)];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    const arrivals = plan && "tiles" in plan ? plan.tiles.arrivals : 0;
    const inputs = [
      JSON.stringify(state),
      plan,
      arrivals,
      answer,
      isOld,
      picture.flow.value,
      draft,
      width,
      height,
    ];
    if (inputs.every((input, i) => input === this.#drawn[i])) return;
    this.#drawn = inputs;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = /** @type {Context} */ (canvas.getContext("2d"));
    context.reset();
    if (!plan || width === 0 || height === 0) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {
      lineJoin: "round",
      lineCap: "round",
      textAlign: "center",
      textBaseline: "middle",
    });
    new Drawing(context, model, plan, this.camera(plan), floorShown(model, plan)).draw(
      answer,
      isOld,
      draft,
    );
  }
}
