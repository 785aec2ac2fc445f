// What the pointer and the keys do on a pane's canvas.

import { boundsOf, contains } from "./camera.js";
import { byId } from "./dom.js";
import { PIN_RADIUS } from "./marks.js";

/** @import {Spot} from "./camera.js" */
/** @import {Model, Plan} from "./model.js" */
/** @import {Pane} from "./pane.js" */
/** @import {Door} from "./state.js" */

// In pixels: a press that moves no further is a click.
const SLIP = 4;
/** @type {Record<string, Spot>} */
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/** @param {Pane} pane @param {() => boolean} placingDoors */
export function listen(pane, placingDoors) {
  const { canvas, model } = pane;
  /** @type {{does: "pan" | "door" | "start" | "goal", from: Spot, last: Spot, moved: boolean} | null} */
  let press = null;

  /**
   * Gives a listener that runs only while there is a map.
   * @template {Event} E
   * @param {(event: E, plan: Plan) => void} handle
   */
  const onMap = (handle) => (/** @type {E} */ event) => {
    if (model.scene.plan.value) handle(event, model.scene.plan.value);
  };
  /** @param {MouseEvent} event @returns {Spot} */
  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @param {Spot} pixel @param {Plan} plan */
  const pinAt = ([x, y], plan) =>
    /** @type {const} */ (["goal", "start"]).find((name) => {
      const end = model.state[name];
      if (!end || !pane.shows(end)) return false;
      const at = pane.camera(plan).toScreen(plan.spotOf(end));
      return Math.hypot(at[0] - x, at[1] - y) <= PIN_RADIUS;
    });
  /** @param {Spot} from @param {Spot} to @param {Plan} plan */
  const doorAt = (from, to, plan) => {
    const camera = pane.camera(plan);
    return plan.doorAt(
      camera.toPlan(from),
      camera.toPlan(to),
      model.state.floor,
      PIN_RADIUS / camera.scale,
    );
  };
  /** @param {"start" | "goal"} end @param {Spot} pixel @param {Plan} plan */
  const place = (end, pixel, plan) =>
    model.choose({ [end]: plan.pointAt(pane.camera(plan).toPlan(pixel), model.state.floor) });

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = onMap((/** @type {PointerEvent} */ event, plan) => {
    const from = pixelOf(event);
    const tool = placingDoors() ? "door" : (pinAt(from, plan) ?? "pan");
    press = { does: event.button === 0 ? tool : "pan", from, last: from, moved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.onpointermove = onMap((/** @type {PointerEvent} */ event, plan) => {
    const pixel = pixelOf(event);
    const camera = pane.camera(plan);
    if (!press) {
      const facts = plan.describe(
        camera.toPlan(pixel),
        model.state.floor,
        PIN_RADIUS / camera.scale,
      );
      byId("pointer").textContent = facts.filter(Boolean).join(" · ");
      canvas.style.cursor = !placingDoors() && pinAt(pixel, plan) ? "grab" : "";
      return;
    }
    const { does, from, last } = press;
    press.moved ||= Math.hypot(pixel[0] - from[0], pixel[1] - from[1]) > SLIP;
    if (!press.moved) return;
    press.last = pixel;
    if (does === "pan") {
      model.choose({ view: camera.panned(pixel[0] - last[0], pixel[1] - last[1]) });
    } else if (does === "door") {
      pane.draft = doorAt(from, pixel, plan);
      model.onChange();
    } else {
      place(does, pixel, plan);
    }
  });
  canvas.onpointerup = onMap((/** @type {PointerEvent} */ event, plan) => {
    if (press?.does === "door") {
      const clicked = press.moved ? null : pane.camera(plan).toPlan(press.from);
      toggleDoor(model, plan, doorAt(press.from, press.last, plan), clicked);
    } else if (press?.does === "pan" && !press.moved && event.button !== 1) {
      const start = !model.state.start || event.shiftKey || event.button === 2;
      place(start ? "start" : "goal", press.from, plan);
    }
  });
  canvas.onlostpointercapture = () => {
    [press, pane.draft] = [null, null];
    model.onChange();
  };
  const zoom = onMap((/** @type {WheelEvent} */ event, plan) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
    const rate =
      event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
    model.choose({
      view: pane.camera(plan).zoomed(pixelOf(event), Math.exp(-event.deltaY * rate)),
    });
  });
  canvas.addEventListener("wheel", zoom, { passive: false });
  canvas.onkeydown = onMap(
    (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey, altKey }, plan) => {
      if (ctrlKey || metaKey || altKey) return;
      const camera = pane.camera(plan);
      if (ARROWS[key]) model.choose({ view: camera.panned(...ARROWS[key]) });
      if (ZOOMS[key])
        model.choose({ view: camera.zoomed([camera.width / 2, camera.height / 2], ZOOMS[key]) });
    },
  );
}

/**
 * Takes away the scratch door that was clicked, or else adds `door`.
 * @param {Model} model @param {Plan} plan @param {Door | null} door @param {Spot | null} clicked
 */
function toggleDoor(model, plan, door, clicked) {
  const { doors } = model.state;
  const hit = doors.findLast((other) => {
    if ("feature" in other) return door && "feature" in door && door.feature === other.feature;
    return clicked && contains(boundsOf(plan.cornersOf(other.min, other.max)), clicked);
  });
  if (hit) model.choose({ doors: doors.filter((other) => other !== hit) });
  else if (door) model.choose({ doors: [...doors, door] });
}
