// What the pointer and the keys do on a pane's canvas.

import { byId, write } from "./dom.js";
import { spotOfWarp } from "./drawing.js";
import { floorShown, placeOfEnd } from "./focus.js";
import { PIN_RADIUS } from "./marks.js";
import { follow, placeEnd, TOOLS, toolOf } from "./tools.js";

/** @import {Spot} from "./camera.js" */
/** @import {Plan} from "./model.js" */
/** @import {Pane} from "./pane.js" */
/** @import {Stroke} from "./tools.js" */

// In pixels: a press that moves no further is a click.
const SLIP = 4;
/** @type {Record<string, Spot>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/** @param {Pane} pane */
export function listen(pane) {
  const { canvas, model } = pane;
  /** @type {{does: string, from: Spot, last: Spot, moved: boolean} | null} */
  let press = null;
  /** Where Space has begun a drag, on the plan. @type {Spot | null} */
  let anchor = null;

  /**
   * Gives a listener that runs only while there is a map.
   * @template {Event} E
   * @param {(event: E, plan: Plan) => void} handle
   */
  const onMap = (handle) => (/** @type {E} */ event) => {
    if (model.plan) handle(event, model.plan);
  };
  /** @param {MouseEvent} event @returns {Spot} */
  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** With no `begun`, a click. @param {Plan} plan @param {Spot} pixel @param {Spot | null} begun On the plan. @returns {Stroke} */
  const strokeOf = (plan, pixel, begun = null) => {
    const camera = pane.camera(plan);
    const to = camera.toPlan(pixel);
    return {
      plan,
      floor: floorShown(model, plan),
      from: begun ?? to,
      to,
      reach: PIN_RADIUS / camera.scale,
    };
  };
  /** @param {Stroke} stroke @param {Spot | null | undefined} spot */
  const touches = ({ to, reach }, spot) =>
    spot && Math.hypot(spot[0] - to[0], spot[1] - to[1]) <= reach;
  /** @param {Stroke} stroke */
  const pinAt = (stroke) =>
    /** @type {const} */ (["goal", "start"]).find((end) => {
      const place = placeOfEnd(model, stroke.plan, end);
      return place?.floor === stroke.floor && touches(stroke, place.spot);
    });
  /** @param {Stroke} stroke */
  const warpAt = (stroke) =>
    stroke.plan.warps.find((warp) => touches(stroke, spotOfWarp(warp, stroke.plan, stroke.floor)));
  // The view turns to a new route only if its ends were typed.
  const holdView = (/** @type {Plan} */ plan) =>
    model.choose({ view: pane.camera(plan).panned(0, 0), floor: floorShown(model, plan) });
  /** @param {Stroke} stroke @param {boolean} forStart */
  const use = (stroke, forStart) => {
    const [tool, warp] = [TOOLS[toolOf(model)], warpAt(stroke)];
    holdView(stroke.plan);
    if (tool) tool(model, stroke);
    else if (warp && !forStart) follow(model, warp);
    else
      placeEnd(
        model,
        forStart || !model.state.start || model.state.query === "reach" ? "start" : "goal",
        stroke,
      );
  };
  /** @param {Stroke} stroke */
  const describe = (stroke) => {
    const { plan, floor, from, to, reach } = stroke;
    const warp = warpAt(stroke);
    const needs = warp?.needs.length ? `, needs ${warp.needs.join(", ")}` : "";
    const facts = [
      ...plan.describe(to, floor, reach),
      warp && `warp ${warp.id} to ${warp.map}${needs}`,
    ];
    write(byId("pointer"), facts.filter(Boolean).join(" · "));
    pane.draft =
      from !== to && toolOf(model) === "doors" ? plan.doorAt(from, to, floor, reach) : null;
  };

  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = onMap((/** @type {PointerEvent} */ event, plan) => {
    const from = pixelOf(event);
    const tool = toolOf(model) === "ends" ? (pinAt(strokeOf(plan, from)) ?? "pan") : "tool";
    press = { does: event.button === 0 ? tool : "pan", from, last: from, moved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.onpointermove = onMap((/** @type {PointerEvent} */ event, plan) => {
    const pixel = pixelOf(event);
    const camera = pane.camera(plan);
    const stroke = strokeOf(plan, pixel, press?.does === "tool" ? camera.toPlan(press.from) : null);
    describe(stroke);
    if (!press) {
      const over = pinAt(stroke) ? "grab" : warpAt(stroke) ? "pointer" : "";
      canvas.style.cursor = toolOf(model) === "ends" ? over : "";
      return;
    }
    const { does, from, last } = press;
    press.moved ||= Math.hypot(pixel[0] - from[0], pixel[1] - from[1]) > SLIP;
    if (!press.moved) return;
    press.last = pixel;
    holdView(plan);
    if (does === "pan")
      model.choose({ view: camera.panned(pixel[0] - last[0], pixel[1] - last[1]) });
    if (does === "start" || does === "goal") placeEnd(model, does, stroke);
  });
  canvas.onpointerup = onMap((/** @type {PointerEvent} */ event, plan) => {
    if (press?.does === "tool") {
      use(
        strokeOf(plan, press.last, press.moved ? pane.camera(plan).toPlan(press.from) : null),
        false,
      );
    } else if (press?.does === "pan" && !press.moved && event.button !== 1) {
      use(strokeOf(plan, press.from), event.shiftKey || event.button === 2);
    }
  });
  canvas.onlostpointercapture = canvas.onblur = () => {
    [press, anchor, pane.draft] = [null, null, null];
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
  canvas.onkeydown = onMap((/** @type {KeyboardEvent} */ event, plan) => {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const camera = pane.camera(plan);
    /** @type {Spot} */
    const centre = [camera.width / 2, camera.height / 2];
    const step = shiftKey ? Math.min(Math.max(camera.scale, 4), 60) : 60;
    if (ARROWS[key])
      model.choose({ view: camera.panned(ARROWS[key][0] * step, ARROWS[key][1] * step) });
    else if (ZOOMS[key]) model.choose({ view: camera.zoomed(centre, ZOOMS[key]) });
    else if (key === "Enter") use(strokeOf(plan, centre, anchor), shiftKey);
    else if (key !== " " && key !== "Escape") return;
    if (!ARROWS[key] && !ZOOMS[key]) anchor = key === " " ? camera.toPlan(centre) : null;
    event.preventDefault();
    describe(strokeOf(plan, centre, anchor));
    model.onChange();
  });
}
