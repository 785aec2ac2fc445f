// All that the page knows, kept in step with the user's choices and with the server.

import { FigurePlan } from "./figure_plan.js";
import { GridPlan } from "./grid_plan.js";
import { isComplete, QUERIES, search } from "./search.js";
import { ask, askOf, kindOf, LostConnection, Refusal } from "./server.js";
import { homeOf, parsePoint, parseState, questionOf } from "./state.js";

/** @import {Layer} from "./marks.js" */
/** @import {Answer} from "./search.js" */
/** @import {Instance, MapInfo} from "./server.js" */
/** @import {State} from "./state.js" */
/** @typedef {GridPlan | FigurePlan} Plan */

const POLL_MS = 1000;

/**
 * Something from the server, asked for again only when what it depends on has changed.
 * @template T
 */
class Fetched {
  key = "";
  /** @type {T | null} */
  value = null;
  /** The server's reason, if it refused. */
  error = "";

  /** @param {unknown[]} inputs @param {() => Promise<T> | null} load */
  async follow(inputs, load) {
    const key = JSON.stringify(inputs);
    if (key === this.key) return;
    try {
      [this.value, this.error] = [await load(), ""];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [this.value, this.error] = [null, error.message];
    }
    this.key = key;
  }
}

/** What is known of the map that is asked. */
class Scene {
  /** @type {Fetched<{names: string[]}>} */
  instances = new Fetched();
  /** @type {Fetched<Instance>} */
  instance = new Fetched();
  /** For each scratch door, why it does not fit the map, or "". @type {Fetched<string[]>} */
  misfits = new Fetched();
  /** One for each pane. @type {Fetched<Answer>[]} */
  answers = [new Fetched(), new Fetched()];
  /** What each answers: a question, and the world as it then was. */
  asked = ["", ""];
  world = "";
}

/** What is known of the map that is shown. */
class Picture {
  /** @type {Fetched<Plan>} */
  plan = new Fetched();
  /** @type {Fetched<Layer>} */
  flow = new Fetched();
}

export class Model {
  state = parseState("");
  /** By name; null until the server has answered. @type {Map<string, MapInfo> | null} */
  maps = null;
  scene = new Scene();
  picture = new Picture();
  lost = false;
  /** Why the server will not list its maps. @type {Refusal | null} */
  refusal = null;
  /** When the version of the map shown last changed. */
  reloadedAt = Number.NEGATIVE_INFINITY;
  #polls = 0;
  #outages = 0;
  #listings = 0;
  #fetching = false;
  #outdated = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get map() {
    return this.maps?.get(this.state.map);
  }

  get kind() {
    return this.kindOf(this.state.map);
  }

  get plan() {
    return this.picture.plan.value;
  }

  /** Whether the map that is shown is the one that is asked. */
  get atHome() {
    return homeOf(this.state) === this.state.map;
  }

  /** @param {string} name */
  kindOf(name) {
    const map = this.maps?.get(name);
    return map ? kindOf(map) : "";
  }

  /** Whether a pane still has the answer to an earlier question. @param {number} pane */
  isOld(pane) {
    return this.scene.asked[pane] !== questionOf(this.state) + this.scene.world;
  }

  /** @param {Partial<State>} change */
  choose(change) {
    const before = this.state;
    const state = { ...before, ...change };
    if (state.home === state.map) state.home = "";
    const queries = QUERIES[this.kindOf(homeOf(state))];
    if (state.home) state.query = "route";
    else if (queries && !queries.includes(state.query)) state.query = queries[0];
    if (homeOf(state) !== homeOf(before)) this.scene = new Scene();
    if (state.map !== before.map)
      [this.picture, this.reloadedAt] = [new Picture(), Number.NEGATIVE_INFINITY];
    this.state = state;
    this.onChange();
    this.#catchUp();
  }

  /**
   * Shows a map. A route that has begun goes on there, and any other query is left behind. It is a
   * step in the browser's history.
   * @param {string} map @param {Partial<State>} where
   */
  open(map, where = {}) {
    const { state } = this;
    const goesOn = map === state.map || (state.query === "route" && state.start);
    const afresh = { view: null, floor: "", leg: "", at: "" };
    if (map !== state.map) history.pushState(null, "");
    this.choose({
      ...(goesOn ? { home: homeOf(state) } : parseState("")),
      map,
      ...afresh,
      ...where,
    });
  }

  /** Changes the instance or the doors. They are those of one map, which is from now on this one. @param {Partial<State>} change */
  alter(change) {
    const { state } = this;
    const left = { home: "", from: state.from || state.home, to: state.to || state.home };
    this.choose(this.atHome ? change : { ...left, instance: "", ignore: [], doors: [], ...change });
  }

  listInstances() {
    this.#listings++;
    this.#catchUp();
  }

  /** Polls for as long as the page is open and in sight. */
  async watch() {
    for (;;) {
      if (!document.hidden || !this.maps) await this.poll();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  async poll() {
    try {
      const { maps } = await ask("maps");
      const before = this.map?.map_version;
      [this.maps, this.lost, this.refusal] = [
        new Map(maps.map((map) => [map.name, map])),
        false,
        null,
      ];
      if (before && before !== this.map?.map_version) this.reloadedAt = performance.now();
      this.#polls++;
      const first = maps.find((map) => map.map_version) ?? maps[0];
      this.choose(this.state.map || !first ? {} : { map: first.name });
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    if (error instanceof Refusal) [this.lost, this.refusal] = [false, error];
    else if (error instanceof LostConnection) this.lost = true;
    else throw error;
    this.#outages++;
    this.onChange();
  }

  // One call is out at a time, so a dragged pin asks as often as the server answers and no more.
  async #catchUp() {
    this.#outdated = true;
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      while (this.#outdated && !this.refusal) {
        this.#outdated = false;
        if (this.map?.map_version)
          await this.#fetch(this.map, this.state, this.scene, this.picture);
        else [this.scene, this.picture] = [new Scene(), new Picture()];
        this.onChange();
      }
    } catch (error) {
      this.#fail(error);
    } finally {
      this.#fetching = false;
    }
  }

  /** @param {MapInfo} map @param {State} chosen @param {Scene} scene @param {Picture} picture */
  async #fetch(map, chosen, scene, picture) {
    const home = this.maps?.get(homeOf(chosen));
    const { instance, doors } = chosen;
    // The server looks through all its instances for these, so they are not polled.
    await scene.instances.follow([this.#listings], () => ask("instances", { map: homeOf(chosen) }));
    await scene.instance.follow([instance, this.#polls], () =>
      instance ? ask("instance", { map: homeOf(chosen), instance }) : null,
    );
    const world = [this.#outages, home?.map_version, instance, scene.instance.value?.serial];
    await scene.misfits.follow([world, doors], () => findMisfits(chosen));
    const state = { ...chosen, doors: doors.filter((_, i) => !scene.misfits.value?.[i]) };
    // A route may lead through any map.
    const others = state.query === "route" ? [...(this.maps?.values() ?? [])] : [];
    scene.world = JSON.stringify([world, home?.indexed, others.map((each) => each.map_version)]);

    const profile = map.profiles.includes(state.profile) ? state.profile : "";
    const shown =
      map === home ? state : { ...parseState(""), map: map.name, profile, overlay: state.overlay };
    const ground = [world, map.map_version, shown.ignore, shown.doors, shown.profile];
    await picture.plan.follow([ground, state.overlay === "regions"], () =>
      kindOf(map) === "grid"
        ? GridPlan.load(shown, picture.plan.value, this.onChange)
        : FigurePlan.load(shown, kindOf(map)),
    );
    this.onChange();

    const asked = questionOf(chosen) + scene.world;
    for (const [i, solver] of [
      state.solver,
      state.query === "path" ? state.versus : "",
    ].entries()) {
      await scene.answers[i].follow([asked], () =>
        solver && isComplete(state) ? search(state, solver, (name) => this.kindOf(name)) : null,
      );
      scene.asked[i] = asked;
      this.onChange();
    }
    const plan = picture.plan.value;
    const goal = state.overlay === "flow" && map === home && !state.to && parsePoint(state.goal);
    const floor = state.floor || (goal && plan?.floorOf(goal)) || "";
    await picture.flow.follow([ground, goal, floor], () =>
      goal && plan instanceof GridPlan ? plan.loadFlow(goal, floor) : null,
    );
  }
}

/** A reload can take away what a door stood on. @param {State} state */
async function findMisfits(state) {
  const reasonFor = (/** @type {State["doors"]} */ doors) =>
    askOf("instances", { ...state, instance: "", ignore: [], doors }, {}).then(
      () => "",
      (error) => (error instanceof Refusal ? error.message : Promise.reject(error)),
    );
  const reasons = [];
  if (state.doors.length > 0 && (await reasonFor(state.doors))) {
    for (const door of state.doors) reasons.push(await reasonFor([door]));
  }
  return reasons;
}
