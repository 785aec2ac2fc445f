// How the figures of one floor of a mesh, graph or venue look.

import { contains } from "./camera.js";
import { COLOURS, css, GROUND, hue, mix, regionColour } from "./colours.js";
import { drawDot, drawHead, drawPin } from "./marks.js";

/** @import {Camera, Spot} from "./camera.js" */
/** @import {Context} from "./marks.js" */
/** @import {Shape} from "./shapes.js" */
/** @typedef {{fill?: string, stroke: string, width: number}} Style */

const HEIGHT_STEPS = 12;
/** @type {import("./colours.js").Rgb} */
const HIGH = [150, 100, 50];
export const HIGHEST_GROUND = mix(GROUND, HIGH, 0.65);
/** @type {Record<string, string>} */
const FILLS = {
  floor: css(GROUND),
  corridor: css(GROUND),
  room: "#dcd3bf",
  obstacle: "#8b93a1",
  stairs: "#c5d8d2",
  escalator: "#c5d8d2",
  ramp: "#c5d8d2",
  lift: "#c5d8d2",
};
export const CONNECTORS = new Map([
  ["stairs", "≡"],
  ["escalator", "E"],
  ["lift", "↕"],
  ["ramp", "R"],
]);

export class FloorArt {
  /**
   * @param {Shape[]} shapes In drawing order.
   * @param {string} kind Of the map.
   * @param {number[]} heights The least and the greatest.
   * @param {boolean} regions
   */
  constructor(shapes, kind, [low, high], regions) {
    this.kind = kind;
    this.regions = regions;
    /** A mesh's terrains, in the order met. @type {Map<string, import("./colours.js").Rgb>} */
    this.terrains = new Map();
    this.markers = shapes.filter(({ rings }) => rings[0].length === 1);
    this.oneWays = shapes.filter(({ figure }) => figure.one_way);
    this.connectorNames = new Set(
      this.markers.flatMap(({ figure }) => (CONNECTORS.has(figure.kind) ? [figure.name] : [])),
    );
    // Shapes of one look are one path, as a mesh may have a hundred thousand. A venue's areas
    // overlap, so each keeps its turn.
    /** @type {Map<string, Style & {path: Path2D}>} */
    this.batches = new Map();
    shapes.forEach((shape, i) => {
      if (shape.rings[0].length === 1) return;
      const share = (Math.max(...shape.heights) - low) / (high - low || 1);
      const style = this.#styleOf(shape, Math.round(share * HEIGHT_STEPS) / HEIGHT_STEPS);
      const key = kind === "venue" && style.fill ? String(i) : Object.values(style).join();
      const batch = this.batches.get(key) ?? { ...style, path: new Path2D() };
      this.batches.set(key, batch);
      for (const ring of shape.rings) {
        batch.path.moveTo(...ring[0]);
        for (const spot of ring.slice(1)) batch.path.lineTo(...spot);
        if (style.fill) batch.path.lineTo(...ring[0]);
      }
    });
    // Each room of a venue is also a place, which lies inside it whatever its outline.
    this.named = shapes.filter(({ figure }) =>
      kind === "venue" ? figure.kind === "place" : figure.id || (kind === "graph" && figure.name),
    );
  }

  /** @param {Shape} shape @param {number} height From 0 to 1. @returns {Style} */
  #styleOf({ figure }, height) {
    const region = this.regions && figure.region ? regionColour(figure.region) : null;
    if (figure.kind === "door" || figure.kind === "link") {
      const stroke = figure.shut ? COLOURS.shut : COLOURS[figure.kind];
      if (figure.filled) return { fill: `${stroke}88`, stroke, width: 2 };
      return { stroke, width: figure.kind === "door" ? 5 : 2 };
    }
    if (figure.kind === "wall") return { stroke: "#3a4252", width: 2.5 };
    if (!figure.filled) {
      const stroke = figure.shut
        ? COLOURS.shut
        : region
          ? css(mix(region, [0, 0, 0], 0.25))
          : "#8b93a1";
      return { stroke, width: this.kind === "graph" ? 2 : 0.75 };
    }
    if (this.kind !== "navmesh" || figure.kind !== "floor") {
      return { fill: FILLS[figure.kind] ?? FILLS.room, stroke: "#00000022", width: 1 };
    }
    if (!this.terrains.has(figure.name)) {
      const plain = figure.name === "" || figure.name === "ground";
      this.terrains.set(figure.name, plain ? GROUND : hue(75 + this.terrains.size * 137.5));
    }
    const shaded = mix(this.terrains.get(figure.name) ?? GROUND, HIGH, height * 0.65);
    return { fill: figure.shut ? "#e89a9a" : css(region ?? shaded), stroke: "#00000030", width: 1 };
  }

  /** @param {Context} context @param {Camera} camera */
  drawGround(context, camera) {
    context.save();
    context.translate(...camera.toScreen([0, 0]));
    context.scale(camera.scale, camera.scale);
    context.lineCap = "butt";
    for (const { path, fill, stroke, width } of this.batches.values()) {
      if (fill) {
        context.fillStyle = fill;
        context.fill(path, this.kind === "venue" ? "evenodd" : "nonzero");
      }
      context.strokeStyle = stroke;
      context.lineWidth = width / camera.scale;
      context.stroke(path);
    }
    context.restore();
  }

  /**
   * Markers, and as many names as fit.
   * @param {Context} context @param {Camera} camera @param {Spot[]} keepClear On the screen.
   */
  drawDetail(context, camera, keepClear) {
    const screen = { left: -20, top: -20, right: camera.width + 20, bottom: camera.height + 20 };
    const crowded = this.markers.length > 2000 && camera.span > camera.fitSpan / 4;
    for (const { figure, rings } of crowded ? [] : this.oneWays) {
      const [from, to] = rings[0].map((spot) => camera.toScreen(spot));
      drawHead(context, from, to, figure.shut ? COLOURS.shut : COLOURS.link);
    }
    for (const { figure, rings } of crowded ? [] : this.markers) {
      const at = camera.toScreen(rings[0][0]);
      if (!contains(screen, at) || figure.kind === "place") continue;
      const sign = CONNECTORS.get(figure.kind);
      const plain = this.regions && figure.region ? css(regionColour(figure.region)) : "#5b6678";
      if (sign) drawPin(context, at, sign, figure.shut ? COLOURS.shut : COLOURS.door);
      else drawDot(context, at, 5, figure.shut ? COLOURS.shut : plain);
    }
    const onLight = this.kind !== "graph";
    context.font = "12px system-ui, sans-serif";
    context.fillStyle = onLight ? COLOURS.ink : "#c9d1de";
    context.strokeStyle = onLight ? "#ffffffaa" : "#12151a";
    context.lineWidth = 3;
    /** @type {{at: Spot, half: number}[]} */
    const written = keepClear.map((at) => ({ at, half: 4 }));
    for (const { figure, bounds, rings } of crowded ? [] : this.named) {
      const at = camera.toScreen([
        (bounds.left + bounds.right) / 2,
        (bounds.top + bounds.bottom) / 2,
      ]);
      if (!contains(screen, at)) continue;
      const marked = figure.kind !== "place" || this.connectorNames.has(figure.name);
      if (rings[0].length === 1 && marked) at[1] += 20;
      const text = figure.name || figure.id;
      const half = context.measureText(text).width / 2;
      const clashes = written.some(
        (other) =>
          Math.abs(other.at[0] - at[0]) < other.half + half + 4 &&
          Math.abs(other.at[1] - at[1]) < 14,
      );
      if (clashes) continue;
      context.strokeText(text, ...at);
      context.fillText(text, ...at);
      if (written.push({ at, half }) >= keepClear.length + 200) break;
    }
  }
}
