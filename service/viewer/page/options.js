// The side panel, the floors and the legend.

import { COLOURS } from "./colours.js";
import { byId, field, fill, make, offer, update } from "./dom.js";
import { requestOf } from "./search.js";
import { parsePoint } from "./state.js";
import { describeDoor, describePatch, formatNumber } from "./words.js";

/** @import {Model} from "./model.js" */

const ENDS = /** @type {const} */ (["start", "goal"]);
const FLAGS = /** @type {const} */ (["partial", "accessible", "restricted", "nodes"]);
/** @type {Record<string, string[]>} */
const SHAPES = {
  grid: ["corners", "cells", "smooth", "cost-only"],
  navmesh: ["corners", "smooth", "cost-only"],
  graph: ["corners", "cost-only"],
};

/** @param {Model} model */
export function listenToOptions(model) {
  for (const id of ["profile", "shape", "overlay"]) {
    field(id).onchange = () => model.choose({ [id]: field(id).value });
  }
  for (const id of FLAGS) field(id).onchange = () => model.choose({ [id]: field(id).checked });
  for (const id of ENDS) {
    const input = field(id);
    input.oninput = () => input.setCustomValidity("");
    input.onchange = () => {
      const plan = model.scene.plan.value;
      const named =
        input.value.trim() && plan && "pointNamed" in plan ? plan.pointNamed(input.value) : null;
      const point = parsePoint(input.value) ?? named;
      input.setCustomValidity(
        point || !input.value.trim()
          ? ""
          : "Write numbers, such as 12, 7, or the name of a place or node.",
      );
      if (input.reportValidity()) model.choose({ [id]: point });
    };
  }
  field("instance").onchange = () =>
    model.choose({ instance: field("instance").value, ignore: [] });
  field("instance").onfocus = () => model.listInstances();
  field("compare").onchange = () => {
    const other = model.state.solver === "dijkstra" ? "astar" : "dijkstra";
    model.choose({ versus: field("compare").checked ? other : "" });
  };
  byId("clear").onclick = () => model.choose({ start: null, goal: null });
  byId("swap").onclick = () => model.choose({ start: model.state.goal, goal: model.state.start });
  byId("fit").onclick = () => model.choose({ view: null });
}

/** @param {Model} model */
export function showOptions(model) {
  const { state, kind, map, scene } = model;
  for (const element of document.querySelectorAll("[data-for]")) {
    element.toggleAttribute("hidden", !element.getAttribute("data-for")?.split(" ").includes(kind));
  }
  const write = (/** @type {string} */ id, /** @type {string} */ value) =>
    update(field(id), value, () => Object.assign(field(id), { value }));
  for (const id of ENDS) write(id, state[id]?.slice(0, kind === "grid" ? 2 : 3).join(", ") ?? "");
  write("instance", state.instance);
  for (const id of FLAGS) field(id).checked = state[id];
  field("compare").checked = state.versus !== "";
  offer(
    field("profile"),
    ["", ...(map?.profiles ?? [])],
    state.profile,
    new Map([["", "default"]]),
  );
  offer(field("shape"), SHAPES[kind] ?? [], state.shape);
  const overlays = ["none", "regions", ...(kind === "grid" ? ["flow"] : [])];
  offer(field("overlay"), overlays, state.overlay, new Map([["flow", "flow field"]]));

  const request = scene.plan.value && requestOf(state, kind, scene.plan.value, state.solver);
  byId("request-box").hidden = !request;
  fill(byId("request"), [JSON.stringify(request)], (text) => new Text(text));
  showFloors(model);
  showPatches(model);
  showLegend(model);
}

/** @param {Model} model */
function showFloors(model) {
  const { state, kind, scene } = model;
  const floors = kind === "venue" ? (scene.plan.value?.floors ?? []) : [];
  const ways = scene.answers[0].value?.ways ?? [];
  const buttons = floors.map(({ id, name, ordinal }, floor) => ({
    label: `${name || id}${ways.some((way) => way.floor === floor) ? " •" : ""}`,
    ariaPressed: String(floor === state.floor),
    ordinal,
    floor,
  }));
  buttons.sort((a, b) => a.ordinal - b.ordinal);
  fill(byId("floors"), buttons, ({ label, ariaPressed, floor }) =>
    make("button", { ariaPressed, onclick: () => model.choose({ floor }) }, label),
  );
  const legs = ways.flatMap(({ leg }) => (leg ? [leg] : []));
  fill(byId("legs"), legs, ({ floor, floor_name, length, exit }) => {
    const end = exit ? exit.name || exit.kind : "the goal";
    return make(
      "li",
      {},
      floor_name || floor,
      make("small", {}, `${formatNumber(length, 1)} m to ${end}`),
    );
  });
}

/** @param {Model} model */
function showPatches(model) {
  const { state, scene } = model;
  const instance = scene.instance.value;
  const patches = instance?.patches ?? [];
  fill(byId("instances"), scene.instances.value?.names ?? [], (value) => make("option", { value }));
  let summary = "";
  if (instance) {
    const { revision, count } = instance;
    summary = `Revision ${revision}, ${formatNumber(count)} ${count === 1 ? "patch" : "patches"}.`;
    if (count > patches.length) summary += ` The top ${patches.length} are listed.`;
    if (count > 0) summary += " Untick one to see the way without it.";
  }
  fill(byId("revision"), summary ? [summary] : [], (text) => new Text(text));
  const rows = patches.map((patch) => ({
    id: patch.id,
    text: describePatch(patch),
    checked: !state.ignore.includes(patch.id),
  }));
  fill(byId("patches"), rows.reverse(), ({ id, text, checked }) => {
    const onchange = () => {
      const others = model.state.ignore.filter((other) => other !== id);
      model.choose({ ignore: checked ? [...others, id] : others });
    };
    const box = make("input", { type: "checkbox", checked, onchange });
    return make("li", {}, make("label", {}, box, `${id} `, make("small", {}, text)));
  });
  fill(byId("doors"), state.doors, (door, i) => {
    const onclick = () => model.choose({ doors: model.state.doors.toSpliced(i, 1) });
    return make(
      "li",
      {},
      describeDoor(door),
      make("button", { ariaLabel: "Remove", onclick }, "×"),
    );
  });
}

/** @param {Model} model */
function showLegend({ state, scene }) {
  const entries = [...(scene.plan.value?.legend ?? [])];
  if (scene.answers[0].value && state.nodes && !scene.flow.value)
    entries.push(["expanded", COLOURS.expanded]);
  fill(byId("legend"), entries, ([words, colour]) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("span", {}, swatch, words);
  });
}
