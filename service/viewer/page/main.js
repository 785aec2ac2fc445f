// Joins the model to the page and to its address.

import { byId, field } from "./dom.js";
import { listen } from "./gestures.js";
import { showMaps, showNotices } from "./map_list.js";
import { Model } from "./model.js";
import { listenToOptions, showOptions } from "./options.js";
import { Pane } from "./pane.js";
import { setToken } from "./server.js";
import { formatState, parseState } from "./state.js";

const PATH_HINT = "Click for the goal, Shift-click for the start. Drag to pan, scroll to zoom.";
/** @type {Record<string, string>} */
const DOOR_HINTS = {
  grid: "Click or drag on ground to build a wall, on a wall to open it. Click again to undo.",
  navmesh: "Click a door or link to shut it, or drag a box. Click again to undo.",
  graph: "Click a node or link to shut it. Click again to undo.",
  venue: "Click a door, stairs or a lift to shut it. Click again to undo.",
};
// Browsers limit how often the address may change.
const ADDRESS_DELAY_MS = 200;

let placingDoors = false;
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
  byId("path-tool").ariaPressed = String(!placingDoors);
  byId("door-tool").ariaPressed = String(placingDoors);
  const hint = placingDoors ? (DOOR_HINTS[model.kind] ?? "") : PATH_HINT;
  Object.assign(byId("hint"), { textContent: hint, title: hint });
  showMaps(model);
  showNotices(model);
  showOptions(model);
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
  listen(pane, () => placingDoors);
}
for (const id of ["path-tool", "door-tool"]) {
  byId(id).onclick = () => {
    placingDoors = id === "door-tool";
    model.onChange();
  };
}
listenToOptions(model);
field("filter").oninput = model.onChange;
byId("login").onsubmit = (event) => {
  event.preventDefault();
  setToken(field("token").value);
  field("token").value = "";
  model.poll();
};
addEventListener("hashchange", followAddress);
followAddress();
model.watch();
