// The instance and the scratch doors, in the side panel.

import { byId, field, fill, make, write } from "./dom.js";
import { parseBox } from "./state.js";
import { addDoor } from "./tools.js";
import { describeDoor, describePatch, formatNumber } from "./words.js";

/** @import {Model} from "./model.js" */

const MOST_SUGGESTED = 2000;

/** @param {Model} model */
export function listenToPatches(model) {
  field("instance").onchange = () => model.alter({ instance: field("instance").value, ignore: [] });
  field("instance").onfocus = () => model.listInstances();
  field("shut").onkeydown = ({ key }) => {
    const text = field("shut").value.trim();
    if (key !== "Enter" || !text) return;
    addDoor(model, parseBox(text, false) ?? { feature: text });
    field("shut").value = "";
  };
}

/** @param {Model} model */
export function showPatches(model) {
  const { state, scene, plan } = model;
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
  write(byId("revision"), summary);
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

  write(byId("door-home"), model.atHome ? "" : `These, and the instance, are on ${state.home}.`);
  const features = [...(plan?.features ?? [])].slice(0, MOST_SUGGESTED);
  fill(byId("features"), features, ([value, label]) => make("option", { value, label }));
  const doors = state.doors.map((door, i) => [
    describeDoor(door, plan?.features),
    scene.misfits.value?.[i] ?? "",
  ]);
  fill(byId("doors"), doors, ([words, misfit], i) => {
    const onclick = () => model.choose({ doors: model.state.doors.toSpliced(i, 1) });
    const text = make(
      "span",
      {},
      words,
      make("small", { className: "bad" }, misfit && ` ${misfit}`),
    );
    return make("li", {}, text, make("button", { ariaLabel: `Remove ${words}`, onclick }, "×"));
  });
}
