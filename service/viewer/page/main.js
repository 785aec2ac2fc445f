// Joins the model to the page and to its address.

import { byId, field, write } from "./dom.js";
import { listen } from "./gestures.js";
import { listenToMaps, showMaps, showNotices } from "./map_list.js";
import { Model } from "./model.js";
import { listenToOptions, showOptions } from "./options.js";
import { Pane } from "./pane.js";
import { listenToPatches, showPatches } from "./patches.js";
import { setToken } from "./server.js";
import { formatState, parseState } from "./state.js";
import { toolOf, toolsFor } from "./tools.js";

/** By tool or, for the doors, by kind of map. @type {Record<string, string>} */
const HINTS = {
  ends: "Click for the goal, Shift-click for the start. Drag to pan, scroll to zoom.",
  others: "Click to add one, and again to take it away.",
  avoid: "Drag from an area's centre to its rim. Click it to undo.",
  grid: "Click or drag on ground to build a wall, on a wall to open it. Click again to undo.",
  navmesh: "Click a door or link to shut it, or the ground for a crate; or drag a box.",
  graph: "Click a node or link to shut it. Click again to undo.",
  venue: "Click a door, stairs or a lift to shut it. Click again to undo.",
};
const KEYS_HINT =
  "Arrows move the ring, finely with Shift. Enter clicks there, Space begins a drag.";
const TOOL_NAMES = ["ends", "others", "doors", "avoid"];
// Browsers limit how often the address may change.
const ADDRESS_DELAY_MS = 200;

let frame = 0;
let addressTimer = 0;
let address = "";

const model = new Model(() => {
  if (frame === 0) frame = requestAnimationFrame(show);
});
const panes = [new Pane(model, 0), new Pane(model, 1)];

function show() {
  frame = 0;
  document.title = model.state.map ? `${model.state.map} · Jerboa` : "Jerboa";
  const tool = toolOf(model);
  for (const name of TOOL_NAMES) {
    const hidden = !toolsFor(model.state.query).includes(name);
    Object.assign(byId(`${name}-tool`), { hidden, ariaPressed: String(name === tool) });
  }
  const byKeys = panes.some(({ canvas }) => canvas.matches(":focus-visible"));
  byId("hint").title = byKeys ? KEYS_HINT : (HINTS[tool === "doors" ? model.kind : tool] ?? "");
  write(byId("hint"), byId("hint").title);
  showMaps(model);
  showNotices(model);
  showOptions(model);
  showPatches(model);
  for (const pane of panes) pane.showHeader();
  for (const pane of panes) pane.draw();

  if (address === formatState(model.state)) return;
  address = formatState(model.state);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_DELAY_MS);
}

function followAddress() {
  clearTimeout(addressTimer);
  byId("pointer").textContent = "";
  model.choose(parseState(location.hash));
}

for (const pane of panes) {
  byId("panes").append(pane.element);
  pane.canvas.onfocus = model.onChange;
  listen(pane);
}
for (const tool of TOOL_NAMES) byId(`${tool}-tool`).onclick = () => model.choose({ tool });
listenToMaps(model);
listenToOptions(model);
listenToPatches(model);
byId("login").onsubmit = (event) => {
  event.preventDefault();
  setToken(field("token").value);
  field("token").value = "";
  model.poll();
};
addEventListener("hashchange", followAddress);
followAddress();
model.watch();
