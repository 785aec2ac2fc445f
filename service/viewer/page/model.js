// All that the page knows, kept in step with the user's choices and with the server.

import { FigurePlan } from "./figure_plan.js";
import { GridPlan } from "./grid_plan.js";
import { findPath, findRoute, requestOf } from "./search.js";
import { apiPoint, ask, askOf, kindOf, LostConnection, Refusal } from "./server.js";
import { parseState } from "./state.js";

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

/** What is shown of one map. */
class Scene {
  /** @type {Fetched<{names: string[]}>} */
  instances = new Fetched();
  /** @type {Fetched<Instance>} */
  instance = new Fetched();
  /** @type {Fetched<Plan>} */
  plan = new Fetched();
  /** @type {Fetched<Layer>} */
  flow = new Fetched();
  /** One for each pane. @type {Fetched<Answer>[]} */
  answers = [new Fetched(), new Fetched()];
}

export class Model {
  state = parseState("");
  /** Null until the server has answered. @type {MapInfo[] | null} */
  maps = null;
  scene = new Scene();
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
    return this.maps?.find(({ name }) => name === this.state.map);
  }

  get kind() {
    return this.map ? kindOf(this.map) : "";
  }

  /** @param {Partial<State>} change */
  choose(change) {
    if (change.map !== undefined && change.map !== this.state.map) {
      this.scene = new Scene();
      this.reloadedAt = Number.NEGATIVE_INFINITY;
    }
    this.state = { ...this.state, ...change };
    this.onChange();
    this.#catchUp();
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
      [this.maps, this.lost, this.refusal] = [maps, false, null];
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
        if (this.map?.map_version) await this.#fetch(this.map, this.state, this.scene);
        else this.scene = new Scene();
        this.onChange();
      }
    } catch (error) {
      this.#fail(error);
    } finally {
      this.#fetching = false;
    }
  }

  /** @param {MapInfo} map @param {State} state @param {Scene} scene */
  async #fetch(map, state, scene) {
    const kind = kindOf(map);
    const { instance, profile, goal } = state;
    // The server looks through all its instances for these, so they are not polled.
    await scene.instances.follow([this.#listings], () => ask("instances", { map: map.name }));
    await scene.instance.follow([instance, this.#polls], () =>
      instance ? ask("instance", { map: map.name, instance }) : null,
    );
    const world = [
      this.#outages,
      map.map_version,
      instance,
      scene.instance.value?.serial,
      state.ignore,
      state.doors,
      profile,
    ];
    await scene.plan.follow([world, state.overlay === "regions"], () =>
      kind === "grid" ? GridPlan.load(map, state) : FigurePlan.load(map, state),
    );
    this.onChange();
    const plan = scene.plan.value;
    for (const [i, solver] of [state.solver, state.versus].entries()) {
      const request = plan && solver ? requestOf(state, kind, plan, solver) : null;
      await scene.answers[i].follow(
        [world, map.indexed, request],
        () => plan && request && (kind === "venue" ? findRoute : findPath)(state, plan, request),
      );
    }
    const flows = state.overlay === "flow" && goal && plan instanceof GridPlan;
    await scene.flow.follow([world, flows && goal], () => {
      if (!flows) return null;
      this.onChange();
      return askOf("flow", state, { profile, goals: [apiPoint(goal)] }).then(({ directions }) => {
        const text = atob(directions);
        const bytes = new Uint8Array(plan.costs.length);
        for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
        return plan.flowLayer(bytes);
      });
    });
  }
}
