// The list of maps, and the notices about the one that is shown.

import { byId, field, fill, make } from "./dom.js";
import { hasToken, kindOf } from "./server.js";
import { formatState, parseState } from "./state.js";
import { formatBytes } from "./words.js";

/** @import {Model} from "./model.js" */
/** @import {MapInfo} from "./server.js" */

const RELOAD_NOTICE_MS = 8000;

/** @param {Model} model */
export function showMaps({ maps, state }) {
  const wanted = field("filter").value.trim().toLowerCase();
  field("filter").hidden = (maps?.length ?? 0) < 10 && !wanted;
  const listed = (maps ?? []).filter(({ name }) => name.toLowerCase().includes(wanted));
  const rows = listed.map((map) => ({ map, current: map.name === state.map }));
  fill(byId("maps"), rows, ({ map, current }) => {
    const onclick = () => {
      location.hash = formatState({ ...parseState(""), map: map.name });
    };
    const button = make(
      "button",
      { ariaCurrent: String(current), onclick },
      make("b", {}, map.name),
      ...factsOf(map),
    );
    return make("li", {}, button);
  });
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
    facts.push(make("small", { className: "warn", title: map.warnings.join("\n") }, count));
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
function noticesOf({ lost, refusal, maps, map, state, scene, reloadedAt }) {
  if (lost) return [["bad", "The connection to the server is lost. Trying again every second."]];
  if (refusal?.status === 401 && !hasToken())
    return [["warn", "This server needs its admin token."]];
  if (refusal) return [["bad", `The server refused: ${refusal.message}.`]];
  if (maps?.length === 0)
    return [["warn", "The server has no maps. Put one in its --maps folder."]];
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
  if (scene.plan.error) notices.push(["bad", `The map cannot be shown: ${scene.plan.error}.`]);
  if (scene.flow.error) notices.push(["bad", `There is no flow field: ${scene.flow.error}.`]);
  return notices;
}
