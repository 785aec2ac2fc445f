// The list of maps, and the notices about the one that is shown.

import { byId, field, fill, make, update, write } from "./dom.js";
import { hasToken, kindOf } from "./server.js";
import { formatBytes, formatNumber } from "./words.js";

/** @import {Model} from "./model.js" */
/** @import {MapInfo} from "./server.js" */

const RELOAD_NOTICE_MS = 8000;
const MOST_LISTED = 100;

/** Those whose names hold the filter's text; one that is just that comes first. @param {Model} model */
function matchesOf({ maps }) {
  const wanted = field("filter").value.trim().toLowerCase();
  const isExact = (/** @type {MapInfo} */ { name }) => Number(name.toLowerCase() === wanted);
  return [...(maps?.values() ?? [])]
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => isExact(b) - isExact(a));
}

/** The list is one stop for Tab, and the arrows move within it. @param {Model} model */
export function listenToMaps(model) {
  field("filter").oninput = model.onChange;
  field("filter").onkeydown = ({ key }) => {
    const [first] = matchesOf(model);
    if (key === "Enter" && first && first.name !== model.state.map) model.open(first.name);
  };
  byId("maps").onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...byId("maps").querySelectorAll("button")];
    buttons[buttons.findIndex((button) => button.matches(":focus")) + step]?.focus();
  };
}

/** @param {Model} model */
export function showMaps(model) {
  const matches = matchesOf(model);
  const listed = matches.filter((map, i) => i < MOST_LISTED || map === model.map);
  const stop = listed.find((map) => map === model.map) ?? listed[0];
  const rows = listed.map((map) => ({
    map,
    current: map === model.map,
    tabIndex: map === stop ? 0 : -1,
  }));
  fill(byId("maps"), rows, ({ map, current, tabIndex }) => {
    const onclick = () => current || model.open(map.name);
    const name = make("b", {}, map.name);
    return make(
      "li",
      {},
      make("button", { ariaCurrent: String(current), tabIndex, onclick }, name, ...factsOf(map)),
    );
  });
  update(byId("unlisted"), model.map?.name, () => reveal(byId("maps")));
  const rest = matches.length - listed.length;
  const none = matches.length === 0 && model.maps?.size ? "No map has such a name." : "";
  write(byId("unlisted"), rest > 0 ? `${formatNumber(rest)} more: type part of a name.` : none);
  byId("warning-box").hidden = !model.map?.warnings.length;
  fill(byId("warnings"), model.map?.warnings ?? [], (text) => make("li", {}, text));
}

/** Scrolls the list to the open map, and leaves the page where it is. @param {HTMLElement} list */
function reveal(list) {
  const page = [scrollX, scrollY];
  list
    .querySelector("[aria-current=true]")
    ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollTo(page[0], page[1]);
}

/** @param {MapInfo} map */
function factsOf(map) {
  const facts = [];
  if (map.map_version) {
    const size = map.width ? ` ${map.width}×${map.height}` : "";
    const index = map.indexed ? " · indexed" : "";
    facts.push(
      make(
        "small",
        { title: map.index_note },
        `${kindOf(map)}${size} · ${formatBytes(Number(map.bytes))}${index}`,
      ),
    );
    facts.push(make("small", { title: "Version" }, map.map_version));
  }
  if (map.last_error) facts.push(make("small", { className: "bad" }, map.last_error));
  if (map.warnings.length > 0) {
    const count = `${map.warnings.length} ${map.warnings.length === 1 ? "warning" : "warnings"}`;
    facts.push(make("small", { className: "warn" }, count));
  }
  return facts;
}

/** @param {Model} model */
export function showNotices(model) {
  const locked = model.refusal?.status === 401 || (model.refusal?.status === 403 && hasToken());
  byId("login").hidden = !locked;
  fill(byId("notices"), noticesOf(model), ([className, text]) => make("p", { className }, text));
}

/** Pairs of a tone and a text. @param {Model} model @returns {string[][]} */
function noticesOf({ lost, refusal, maps, map, state, scene, picture, plan, reloadedAt }) {
  if (lost) return [["bad", "The connection to the server is lost. Trying again every second."]];
  if (refusal?.status === 401 && !hasToken())
    return [["warn", "This server needs its admin token."]];
  if (refusal) return [["bad", `The server refused: ${refusal.message}.`]];
  if (maps?.size === 0) return [["warn", "The server has no maps. Put one in its --maps folder."]];
  if (!map) return maps ? [["bad", `The server has no map named “${state.map}”.`]] : [];
  const notices = [];
  if (map.last_error && map.map_version) {
    notices.push([
      "bad",
      `The reload failed, so version ${map.map_version} is still served: ${map.last_error}`,
    ]);
  } else if (map.last_error) {
    notices.push(["bad", `This map did not load: ${map.last_error}`]);
  } else if (performance.now() - reloadedAt < RELOAD_NOTICE_MS) {
    notices.push(["good", `Reloaded: this is version ${map.map_version}.`]);
  }
  const unshown = picture.plan.error || (plan && "tiles" in plan && plan.tiles.error);
  if (unshown) notices.push(["bad", `The map cannot be shown: ${unshown}.`]);
  if (picture.flow.error) notices.push(["bad", `There is no flow field: ${picture.flow.error}.`]);
  if (scene.misfits.value?.some(Boolean))
    notices.push(["warn", "A scratch door does not fit this map, and is left out."]);
  return notices;
}
