// What is drawn over any kind of map. Positions here are on the screen.

import { COLOURS } from "./colours.js";

/** @import {Camera, Spot} from "./camera.js" */
/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {(context: Context, camera: Camera, floor: string) => void} Layer */

export const PIN_RADIUS = 10;

/** @param {Context} context @param {Spot} at @param {number} radius @param {string} colour */
export function drawDot(context, [x, y], radius, colour) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
  context.strokeStyle = "#fff";
  context.lineWidth = Math.min(2, radius / 3);
  context.stroke();
}

/** @param {Context} context @param {Spot} at @param {string} letter @param {string} colour */
export function drawPin(context, at, letter, colour) {
  drawDot(context, at, PIN_RADIUS, colour);
  context.font = "bold 11px system-ui, sans-serif";
  context.fillStyle = "#fff";
  context.fillText(letter, at[0], at[1] + 0.5);
}

/**
 * White text on a plate, above `at` and within the canvas.
 * @param {Context} context @param {Spot} at @param {string} text @param {string} colour
 */
export function drawTag(context, at, text, colour) {
  context.font = "600 11px system-ui, sans-serif";
  const width = Math.min(context.measureText(text).width, 260) + 12;
  const room = context.canvas.clientWidth;
  if (at[0] < 0 || at[0] > room) return;
  const x = Math.min(Math.max(at[0], width / 2 + 2), room - width / 2 - 2);
  context.beginPath();
  context.roundRect(x - width / 2, at[1] - 32, width, 19, 4);
  context.fillStyle = colour;
  context.fill();
  context.fillStyle = "#fff";
  context.fillText(text, x, at[1] - 22, 260);
}

/**
 * @param {Context} context
 * @param {Spot[]} points
 * @param {Map<number, string>} links The id of the link that a segment takes.
 */
export function drawWay(context, points, links) {
  const walked = new Path2D();
  const leapt = new Path2D();
  let length = 0;
  points.forEach(([x, y], i) => {
    if (i === 0 || links.has(i - 1)) walked.moveTo(x, y);
    else walked.lineTo(x, y);
    if (i > 0) length += Math.hypot(x - points[i - 1][0], y - points[i - 1][1]);
    if (!links.has(i)) return;
    leapt.moveTo(x, y);
    leapt.lineTo(...points[i + 1]);
  });
  context.strokeStyle = "#fff";
  context.lineWidth = 6;
  context.stroke(walked);
  context.strokeStyle = COLOURS.path;
  context.lineWidth = 3;
  context.stroke(walked);
  context.setLineDash([2, 7]);
  context.stroke(leapt);
  context.setLineDash([]);
  if (length > 9 * points.length) for (const at of points) drawDot(context, at, 3.5, COLOURS.path);
  for (const [i, id] of links) {
    const [from, to] = [points[i], points[i + 1]];
    drawTag(context, [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2 + 22], id, COLOURS.link);
  }
}

/** @param {Context} context @param {Spot} from @param {Spot} to @param {string} colour */
export function drawBox(context, from, to, colour) {
  const box = new Path2D();
  box.rect(from[0], from[1], to[0] - from[0], to[1] - from[1]);
  context.fillStyle = `${colour}55`;
  context.fill(box);
  context.strokeStyle = colour;
  context.lineWidth = 2;
  context.stroke(box);
}

/**
 * A dashed line, with a head in its middle if it leads one way.
 * @param {Context} context @param {Spot} from @param {Spot} to @param {string} colour @param {boolean} headed
 */
export function drawArrow(context, from, to, colour, headed) {
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 });
  context.setLineDash([5, 6]);
  context.stroke();
  context.setLineDash([]);
  if (headed) drawHead(context, from, to, colour);
}

/** @param {Context} context @param {Spot} from @param {Spot} to @param {string} colour */
export function drawHead(context, from, to, colour) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  context.beginPath();
  for (const turn of [0, 2.4, -2.4]) {
    context.lineTo(
      (from[0] + to[0]) / 2 + 9 * Math.cos(angle + turn),
      (from[1] + to[1]) / 2 + 9 * Math.sin(angle + turn),
    );
  }
  context.fillStyle = colour;
  context.fill();
}

/** @param {Context} context @param {Spot} at @param {number} radius @param {string} colour */
export function drawDisc(context, at, radius, colour) {
  context.beginPath();
  context.arc(...at, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: `${colour}33`, strokeStyle: colour, lineWidth: 1.5 });
  context.fill();
  context.stroke();
}
