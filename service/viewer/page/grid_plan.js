// A grid as a plan. Its unit is the cell.

import { COLOURS, costColour, css, hue, pixel, regionColour, WALL } from "./colours.js";
import { Raster, unpackRuns } from "./raster.js";
import { askOf } from "./server.js";
import { formatNumber } from "./words.js";

/** @import {Bounds, Camera, Spot} from "./camera.js" */
/** @import {Context, Layer} from "./marks.js" */
/** @import {Floor, GridView, MapInfo} from "./server.js" */
/** @import {Door, Point, State} from "./state.js" */

// A large grid comes in bands of rows, so that no call holds a worker for long.
const BAND_CELLS = 1 << 19;
// Up to this many expanded cells are drawn one by one, and so stay visible from afar.
const FEW_CELLS = 5000;
// Pixels for each cell from which arrows and lines between cells are drawn.
const CLOSE = 9;
const ARRIVED = 9;

export class GridPlan {
  /** @type {Floor[]} */
  floors = [];

  /** @param {MapInfo} map @param {State} state */
  static async load({ width, height }, state) {
    const costs = new Float32Array(width * height);
    const regions = state.overlay === "regions" ? new Uint32Array(width * height) : null;
    const rows = Math.ceil(BAND_CELLS / width);
    /** @type {Set<number>} */
    const terrains = new Set();
    for (let y = 0; ; y += rows) {
      const window = { min: { x: 0, y }, max: { x: width - 1, y: Math.min(y + rows, height) - 1 } };
      const request = { profile: state.profile, window, costs: true, regions: regions !== null };
      const band = /** @type {GridView} */ (await askOf("view", state, request));
      unpackRuns(band.costs, costs, y * width);
      if (regions) unpackRuns(band.regions, regions, y * width);
      for (let i = 0; i < band.costs.length; i += 2) terrains.add(band.costs[i]);
      if (y + rows >= height) return new GridPlan(width, band, costs, regions, [...terrains]);
    }
  }

  /**
   * @param {number} width
   * @param {GridView} view
   * @param {Float32Array} costs
   * @param {Uint32Array | null} regions
   * @param {number[]} terrains The costs that occur.
   */
  constructor(width, { cell_size, origin, world_units }, costs, regions, terrains) {
    this.width = width;
    this.height = costs.length / width;
    this.units = { size: cell_size, origin, centre: world_units ? 0.5 : 0 };
    this.costs = costs;
    this.regions = regions;
    /** @type {Bounds} */
    this.bounds = { left: 0, top: 0, right: width, bottom: this.height };
    this.ground = new Raster(width, this.height, regions ?? costs, (value) =>
      pixel(regions && value ? regionColour(value) : costColour(value)),
    );
    const shown = regions ? [] : terrains.filter((cost) => cost > 0).sort((a, b) => a - b);
    /** Words and their colours. */
    this.legend = shown
      .filter((_, i) => shown.length > 1 && (shown.length <= 5 || i % (shown.length - 1) === 0))
      .map((cost) => [`cost ${formatNumber(cost)}`, css(costColour(cost))])
      .concat([["blocked", css(WALL)]]);
  }

  /** @param {Point} point @returns {Spot} */
  spotOf(point) {
    const { size, origin } = this.units;
    const along = (/** @type {number} */ i) => Math.floor((point[i] - origin[i]) / size) + 0.5;
    return [along(0), along(1)];
  }

  /** @param {Spot} spot @returns {Point} */
  pointAt(spot) {
    const { size, origin, centre } = this.units;
    const along = (/** @type {number} */ i) =>
      Number((origin[i] + (Math.floor(spot[i]) + centre) * size).toPrecision(9));
    return [along(0), along(1), 0];
  }

  /** The corners of a patch's box. @param {Point} min @param {Point} max @returns {Spot[]} */
  cornersOf(min, max) {
    return [
      [min[0], min[1]],
      [max[0] + 1, max[1] + 1],
    ];
  }

  /** A box that begins in a wall opens it. @param {Spot} from @param {Spot} to @returns {Door | null} */
  doorAt(from, to) {
    const first = this.#indexOf(from);
    if (first < 0) return null;
    const [x, y] = from.map(Math.floor);
    const toX = Math.min(Math.max(Math.floor(to[0]), 0), this.width - 1);
    const toY = Math.min(Math.max(Math.floor(to[1]), 0), this.height - 1);
    return {
      min: [Math.min(x, toX), Math.min(y, toY), 0],
      max: [Math.max(x, toX), Math.max(y, toY), 0],
      open: this.costs[first] === 0,
    };
  }

  /** @param {Spot} spot */
  describe(spot) {
    const i = this.#indexOf(spot);
    if (i < 0) return [];
    return [
      `cell ${spot.map(Math.floor).join(", ")}`,
      this.units.centre ? `at ${this.pointAt(spot).slice(0, 2).join(", ")}` : "",
      this.costs[i] ? `cost ${formatNumber(this.costs[i])}` : "blocked",
      this.regions?.[i] ? `region ${this.regions[i]}` : "",
    ];
  }

  /** @param {Context} context @param {Camera} camera */
  drawGround(context, camera) {
    this.ground.draw(context, camera);
  }

  /** @param {Context} context @param {Camera} camera */
  drawDetail(context, camera) {
    if (camera.scale < CLOSE) return;
    const { left, top, right, bottom } = this.#visible(camera);
    const [x0, y0] = camera.toScreen([left, top]);
    const [x1, y1] = camera.toScreen([right, bottom]);
    context.fillStyle = "#0000000f";
    for (let x = x0; x < x1; x += camera.scale) context.fillRect(Math.round(x), y0, 1, y1 - y0);
    for (let y = y0; y < y1; y += camera.scale) context.fillRect(x0, Math.round(y), x1 - x0, 1);
  }

  /** @param {number[]} runs The cells that were expanded. @returns {Layer} */
  traceLayer(runs) {
    /** @type {Spot[]} */
    const few = [];
    for (let i = 0, at = 0; i < runs.length; at += runs[i + 1], i += 2) {
      for (let cell = at; runs[i] && cell < at + runs[i + 1] && few.length <= FEW_CELLS; cell++) {
        few.push([(cell % this.width) + 0.5, Math.floor(cell / this.width) + 0.5]);
      }
    }
    if (few.length > FEW_CELLS) {
      const cells = new Uint8Array(this.costs.length);
      unpackRuns(runs, cells);
      const raster = new Raster(this.width, this.height, cells, (on) =>
        pixel([47, 125, 225], on * 110),
      );
      return (context, camera) => raster.draw(context, camera);
    }
    return (context, camera) => {
      // A handful of jump points would hide under the path.
      const least = few.length <= 40 ? Math.min(14, 4 + 2 * camera.scale) : 3;
      const side = Math.max(least, camera.scale - 1);
      context.fillStyle = `${COLOURS.expanded}${side === least ? "bb" : "70"}`;
      for (const spot of few) {
        const [x, y] = camera.toScreen(spot);
        context.fillRect(x - side / 2, y - side / 2, side, side);
      }
    };
  }

  /** A hue for each direction or, from close by, an arrow. @param {Uint8Array} directions @returns {Layer} */
  flowLayer(directions) {
    const raster = new Raster(this.width, this.height, directions, (way) =>
      way > 0 && way < ARRIVED ? pixel(hue(way * 45), 190) : 0,
    );
    return (context, camera) => {
      if (camera.scale < CLOSE) {
        raster.draw(context, camera);
        return;
      }
      const { left, top, right, bottom } = this.#visible(camera);
      context.fillStyle = `${COLOURS.ink}99`;
      for (let y = top; y < bottom; y++) {
        for (let x = left; x < right; x++) {
          const way = directions[y * this.width + x];
          if (way === 0 || way >= ARRIVED) continue;
          const [cx, cy] = camera.toScreen([x + 0.5, y + 0.5]);
          const dx = Math.cos(((way - 1) * Math.PI) / 4) * camera.scale * 0.36;
          const dy = Math.sin(((way - 1) * Math.PI) / 4) * camera.scale * 0.36;
          // One path of thousands of arrows fills more slowly than thousands of paths.
          context.beginPath();
          context.moveTo(cx + dx, cy + dy);
          context.lineTo(cx - dx * 0.8 - dy * 0.5, cy - dy * 0.8 + dx * 0.5);
          context.lineTo(cx - dx * 0.8 + dy * 0.5, cy - dy * 0.8 - dx * 0.5);
          context.fill();
        }
      }
    };
  }

  /** The cell's place in the arrays, or -1 off the map. @param {Spot} spot */
  #indexOf(spot) {
    const [x, y] = spot.map(Math.floor);
    return x < 0 || y < 0 || x >= this.width || y >= this.height ? -1 : y * this.width + x;
  }

  /** @param {Camera} camera @returns {Bounds} */
  #visible(camera) {
    const [left, top] = camera.toPlan([0, 0]).map((at) => Math.max(0, Math.floor(at)));
    const [right, bottom] = camera.toPlan([camera.width, camera.height]).map(Math.ceil);
    return { left, top, right: Math.min(right, this.width), bottom: Math.min(bottom, this.height) };
  }
}
