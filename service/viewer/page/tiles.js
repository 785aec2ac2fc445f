// A grid's cells, fetched as they come into view. From afar a tile has only some cells of each row
// and column, so a world of any size opens as fast as a small one.

import { costColour, pixel, regionColour } from "./colours.js";
import { askOf, LostConnection, Refusal } from "./server.js";

/** @import {Bounds} from "./camera.js" */
/** @import {ApiBox} from "./server.js" */
/** @import {State} from "./state.js" */
/** @typedef {{x: number, y: number, floor: number, stride: number}} Square */
/** @typedef {Square & {costs: Float32Array, regions: Uint32Array | null, walls: Uint8Array, image: OffscreenCanvas}} Tile */

export const SIDE = 512;
const MOST_SHOWN = 12;
const MOST_KEPT = 40;
const RETRY_MS = 1000;

export class Tiles {
  /** The least lately wanted first. @type {Map<string, Tile>} */
  #kept = new Map();
  #loading = false;
  /** Those of the last picture. @type {Square[]} */
  wanted = [];
  /** The costs that have been met. @type {Set<number>} */
  costs = new Set();
  hasWalls = false;
  /** Counts the tiles that have come. */
  arrivals = 0;
  error = "";

  /** @param {State} state @param {ApiBox} extent @param {() => void} onArrival */
  constructor(state, extent, onArrival) {
    this.state = state;
    this.extent = extent;
    this.onArrival = onArrival;
  }

  /** The finest squares of which a few cover these cells. @param {Bounds} cells @param {number} floor */
  cover({ left, top, right, bottom }, floor) {
    for (let stride = 1; ; stride *= 2) {
      const side = SIDE * stride;
      const lines = (
        /** @type {number} */ from,
        /** @type {number} */ to,
        /** @type {number} */ zero,
      ) => {
        const first = from - ((from - zero) % side);
        return Array.from({ length: Math.ceil((to - first) / side) }, (_, i) => first + i * side);
      };
      const [xs, ys] = [
        lines(left, right, this.extent.min.x),
        lines(top, bottom, this.extent.min.y),
      ];
      if (xs.length * ys.length <= MOST_SHOWN)
        return ys.flatMap((y) => xs.map((x) => ({ x, y, floor, stride })));
    }
  }

  /** Fetches those that are missing. @param {Square[]} squares */
  async load(squares) {
    this.wanted = squares;
    const missing = squares.filter((square) => !this.#kept.has(keyOf(square)));
    await Promise.all(missing.map((square) => this.#fetch(square)));
    for (const key of squares.map(keyOf)) {
      const tile = this.#kept.get(key);
      if (tile && this.#kept.delete(key)) this.#kept.set(key, tile);
    }
    for (const key of [...this.#kept.keys()].slice(0, -MOST_KEPT)) this.#kept.delete(key);
  }

  /** What there is to draw now, coarsest first; the rest is sent for. @param {Bounds} cells @param {number} floor */
  show(cells, floor) {
    const squares = this.cover(cells, floor);
    this.wanted = squares;
    const complete = squares.every((square) => this.#kept.has(keyOf(square)));
    if (!complete && !this.#loading && !this.error) this.#catchUp(squares);
    const stride = squares[0]?.stride;
    return [...this.#kept.values()]
      .filter((tile) => tile.floor === floor && (tile.stride === stride || !complete))
      .sort((a, b) => b.stride - a.stride);
  }

  /** What the finest tile at hand says of a cell. @param {number} x @param {number} y @param {number} floor */
  at(x, y, floor) {
    const { min, max } = this.extent;
    if (x < min.x || y < min.y || x > max.x || y > max.y) return null;
    for (let stride = 1; stride < 1 << 20; stride *= 2) {
      const [dx, dy] = [(x - min.x) % (SIDE * stride), (y - min.y) % (SIDE * stride)];
      const tile = this.#kept.get(keyOf({ x: x - dx, y: y - dy, floor, stride }));
      const i = Math.floor(dy / stride) * SIDE + Math.floor(dx / stride);
      if (tile)
        return { cost: tile.costs[i], region: tile.regions?.[i] ?? 0, walls: tile.walls[i] };
    }
    return null;
  }

  /** @param {Square[]} squares */
  async #catchUp(squares) {
    this.#loading = true;
    try {
      await this.load(squares);
    } catch (error) {
      if (error instanceof Refusal) this.error = error.message;
      else if (error instanceof LostConnection)
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      else throw error;
    }
    this.#loading = false;
    this.arrivals++;
    this.onArrival();
  }

  /** @param {Square} square */
  async #fetch(square) {
    const { x, y, floor: z, stride } = square;
    const window = {
      min: { x, y, z },
      max: { x: x + SIDE * stride - 1, y: y + SIDE * stride - 1, z },
    };
    const byRegion = this.state.overlay === "regions";
    const runs = await askOf("tile", this.state, {
      profile: this.state.profile,
      window,
      regions: byRegion,
    });
    const image = new ImageData(SIDE, SIDE);
    const pixels = new Uint32Array(image.data.buffer);
    const costs = unpack(runs.costs, new Float32Array(SIDE * SIDE));
    /** @type {Map<number, number>} */
    const colours = new Map();
    unpack(runs.costs, pixels, (cost) => {
      if (!colours.has(cost)) colours.set(cost, pixel(costColour(cost)));
      return colours.get(cost) ?? 0;
    });
    unpack(runs.regions, pixels, (region) => region && pixel(regionColour(region)));
    for (const cost of colours.keys()) this.costs.add(cost);
    this.hasWalls ||= runs.walls.length > 2;
    const tile = {
      ...square,
      costs,
      regions: byRegion ? unpack(runs.regions, new Uint32Array(SIDE * SIDE)) : null,
      walls: unpack(runs.walls, new Uint8Array(SIDE * SIDE)),
      image: new OffscreenCanvas(SIDE, SIDE),
    };
    tile.image.getContext("2d")?.putImageData(image, 0, 0);
    this.#kept.set(keyOf(square), tile);
  }
}

/** @param {Square} square */
function keyOf({ x, y, floor, stride }) {
  return `${x},${y},${floor},${stride}`;
}

/**
 * Writes runs out, but for those that come to 0.
 * @template {Float32Array | Uint32Array | Uint8Array} Samples
 * @param {number[]} runs @param {Samples} samples @param {(value: number) => number} convert
 */
function unpack(runs, samples, convert = (value) => value) {
  for (let i = 0, at = 0; i < runs.length; at += runs[i + 1], i += 2) {
    const value = convert(runs[i]);
    if (value !== 0) samples.fill(value, at, at + runs[i + 1]);
  }
  return samples;
}
