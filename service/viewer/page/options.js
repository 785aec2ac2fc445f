// The query's controls, the floors and the legend.

import { COLOURS, css } from "./colours.js";
import { byId, field, fill, make, offer, update, write } from "./dom.js";
import { REACH_COLOURS } from "./drawing.js";
import { floorShown, legInFocus, waysHere } from "./focus.js";
import { QUERIES } from "./search.js";
import { homeOf } from "./state.js";
import { follow } from "./tools.js";
import { formatNumber } from "./words.js";

/** @import {Model} from "./model.js" */

const PLACES = /** @type {const} */ (["start", "goal", "from", "to"]);
const TEXTS = /** @type {const} */ (["others", "avoid", "within", "has"]);
const FLAGS = /** @type {const} */ (["partial", "accessible", "restricted", "nodes"]);
/** @type {Record<string, string[]>} */
const SHAPES = {
  grid: ["corners", "cells", "smooth", "cost-only"],
  navmesh: ["corners", "smooth", "cost-only"],
  graph: ["corners", "cost-only"],
};
/** What a query calls its start, goal, others and distance. @type {Record<string, string[]>} */
const LABELS = {
  reach: ["Start", "", "", "Cost"],
  flee: ["Start", "Threat", "Threats", "Distance"],
  surround: ["Mover", "Target", "Movers", "Range"],
};

/** @param {Model} model */
export function listenToOptions(model) {
  for (const id of ["profile", "shape", "overlay", ...TEXTS]) {
    field(id).onchange = () => model.choose({ [id]: field(id).value.trim() });
  }
  for (const id of FLAGS) field(id).onchange = () => model.choose({ [id]: field(id).checked });
  for (const id of PLACES) {
    field(id).onchange = () => {
      const turn =
        model.state.query === "route" || model.plan?.isVast
          ? { view: null, leg: "", at: "", floor: "" }
          : {};
      model.choose({ [id]: field(id).value.trim(), ...turn });
    };
  }
  field("query").onchange = () => {
    // Only a route has ends on other maps.
    const { from, to, home } = model.state;
    const ends = from || to || home ? { start: "", goal: "", from: "", to: "" } : {};
    model.alter({});
    model.choose({ query: field("query").value, ...ends });
  };
  field("compare").onchange = () => {
    const other = model.state.solver === "astar" ? "auto" : "astar";
    model.choose({ versus: field("compare").checked ? other : "" });
  };
  field("floor").onchange = () =>
    model.choose({
      floor: field("floor").value,
      leg: "all",
      at: "",
      ...viewOnChangeOfFloor(model),
    });
  byId("clear").onclick = () =>
    model.choose({ start: "", goal: "", from: "", to: "", others: "", avoid: "" });
  byId("swap").onclick = () => {
    const { start, goal, from, to } = model.state;
    model.choose({ start: goal, goal: start, from: to, to: from, leg: "" });
  };
  byId("fit").onclick = () =>
    model.choose({ view: null, leg: "all", at: "", floor: field("floor").value });
  byId("follow").onclick = () => {
    const warp = model.plan?.warps[Number(field("warp").value)];
    if (warp) follow(model, warp);
  };
}

/** The view stays, unless the new floor is in another building. @param {Model} model */
function viewOnChangeOfFloor({ plan, state: { view } }) {
  const bounds = plan?.boundsOf(field("floor").value);
  const stays =
    view &&
    bounds &&
    view[0] >= bounds.left &&
    view[0] <= bounds.right &&
    view[1] >= bounds.top &&
    view[1] <= bounds.bottom;
  return stays ? {} : { view: null };
}

/** @param {Model} model */
export function showOptions(model) {
  const { state, scene } = model;
  const [home, kind] = [model.maps?.get(homeOf(state)), model.kindOf(homeOf(state))];
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("[data-for], [data-in]")
  )) {
    const lacks = (/** @type {string | undefined} */ list, /** @type {string} */ word) =>
      list !== undefined && !list.split(" ").includes(word);
    element.hidden = lacks(element.dataset.for, kind) || lacks(element.dataset.in, state.query);
  }
  for (const id of /** @type {const} */ ([...PLACES, ...TEXTS, "instance"])) {
    update(field(id), state[id], () => Object.assign(field(id), { value: state[id] }));
  }
  for (const id of ["from", "to"]) field(id).placeholder = homeOf(state);
  const labels = LABELS[state.query] ?? ["Start", "Goal", "", ""];
  for (const [i, id] of ["start", "goal", "others", "within"].entries())
    write(byId(`${id}-label`), labels[i]);
  write(byId("others-tool"), labels[2]);
  for (const id of FLAGS) field(id).checked = state[id];
  field("compare").checked = state.versus !== "";
  offer(field("query"), QUERIES[model.kind] ?? [], state.query);
  offer(
    field("profile"),
    ["", ...(home?.profiles ?? [])],
    state.profile,
    new Map([["", "default"]]),
  );
  offer(field("shape"), SHAPES[kind] ?? [], state.shape);
  const overlays = ["none", "regions", ...(model.kind === "grid" ? ["flow"] : [])];
  offer(field("overlay"), overlays, state.overlay, new Map([["flow", "flow field"]]));
  fill(byId("map-names"), state.query === "route" ? [...(model.maps?.keys() ?? [])] : [], (value) =>
    make("option", { value }),
  );

  const request = scene.answers[0].value?.request;
  byId("request-box").hidden = !request;
  write(byId("request"), JSON.stringify(request) ?? "");
  showFloors(model);
  showLegs(model);
  showWarps(model);
  showLegend(model);
}

/** @param {Model} model */
function showFloors(model) {
  const { plan } = model;
  const floors = plan?.floors ?? [];
  const visited = new Set(
    waysHere(model).flatMap((way) => way.floor ?? way.points.map((point) => plan?.floorOf(point))),
  );
  const labels = new Map(
    floors.map(({ id, label }) => [id, visited.has(id) ? `${label} •` : label]),
  );
  field("floor").hidden = floors.length < 2;
  offer(field("floor"), [...labels.keys()], plan ? floorShown(model, plan) : "", labels);
}

/** @param {Model} model */
function showLegs(model) {
  const { plan, state } = model;
  const ways = model.scene.answers[0].value?.ways ?? [];
  const crosses = ways.some(({ map }) => map !== ways[0].map);
  const focus = plan && !state.view && legInFocus(model, plan);
  const rows = ways.flatMap((way) => {
    const { map, leg } = way;
    if (!leg) return [];
    const known = map === state.map && plan?.floors.find(({ id }) => id === leg.floor)?.label;
    const floor = known || leg.floor_name || (leg.floor && `Floor ${leg.floor}`);
    const end = leg.exit
      ? leg.exit.name || (model.kindOf(map) === "venue" ? leg.exit.kind : leg.exit.id)
      : "the goal";
    return {
      map,
      title: [crosses || !floor ? map : "", floor].filter(Boolean).join(", "),
      rest: `${formatNumber(leg.length, 1)}${model.kindOf(map) === "venue" ? " m" : ""} to ${end}`,
      ariaCurrent: String(way === focus),
    };
  });
  byId("legs").classList.toggle("old", model.isOld(0));
  fill(byId("legs"), rows, ({ map, title, rest, ariaCurrent }, i) => {
    const onclick = () => model.open(map, { leg: String(i) });
    return make("li", {}, make("button", { ariaCurrent, onclick }, title, make("small", {}, rest)));
  });
}

/** @param {Model} model */
function showWarps({ plan }) {
  // It stays while the next map loads, so that the keyboard keeps its place.
  if (!plan) return;
  byId("warp-box").hidden = plan.warps.length === 0;
  const labels = plan.warps.map(({ id, map, to }) => `${map}${to ? "" : " (not served)"}: ${id}`);
  fill(byId("warp"), labels, (label, i) => make("option", { value: String(i) }, label));
}

/** @param {Model} model */
function showLegend({ state, scene, picture, plan }) {
  const answer = scene.answers[0].value;
  const entries = [...(plan?.legend ?? [])];
  if (plan?.warps.length) entries.push(["warp", COLOURS.warp]);
  if (picture.flow.value) entries.push(["arrows lead to the goal", COLOURS.ink]);
  else if (state.nodes && scene.answers.some(({ value }) => value?.trace?.length))
    entries.push(["expanded", COLOURS.expanded]);
  if (answer?.reach) entries.push(["near", css(REACH_COLOURS[0])], ["far", css(REACH_COLOURS[1])]);
  fill(byId("legend"), entries, ([words, colour]) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("span", {}, swatch, words);
  });
}
