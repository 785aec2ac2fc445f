/** @import {Camera} from "./camera.js" */

const TILE = 512;

/** A colour for each cell of a grid, kept in tiles so that a frame costs a few image copies. */
export class Raster {
  /** @type {Map<number, OffscreenCanvas>} */
  #tiles = new Map();

  /**
   * @param {number} width
   * @param {number} height
   * @param {ArrayLike<number>} values One for each cell, row by row.
   * @param {(value: number) => number} pixelOf
   */
  constructor(width, height, values, pixelOf) {
    this.width = width;
    this.height = height;
    this.values = values;
    this.pixelOf = pixelOf;
  }

  /** @param {CanvasRenderingContext2D} context @param {Camera} camera */
  draw(context, camera) {
    // Tiles meet on whole pixels of the device, or seams would show.
    const snap = (/** @type {number} */ at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
    context.imageSmoothingEnabled = camera.scale * devicePixelRatio < 1;
    context.imageSmoothingQuality = "medium";
    for (let y = 0; y < this.height; y += TILE) {
      for (let x = 0; x < this.width; x += TILE) {
        const columns = Math.min(TILE, this.width - x);
        const rows = Math.min(TILE, this.height - y);
        const [left, top] = camera.toScreen([x, y]).map(snap);
        const [right, bottom] = camera.toScreen([x + columns, y + rows]).map(snap);
        if (right < 0 || bottom < 0 || left > camera.width || top > camera.height) continue;
        const key = y * this.width + x;
        const tile = this.#tiles.get(key) ?? this.#paint(key, columns, rows);
        context.drawImage(tile, left, top, right - left, bottom - top);
      }
    }
  }

  /** @param {number} first The tile's first cell. @param {number} columns @param {number} rows */
  #paint(first, columns, rows) {
    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    /** @type {Map<number, number>} */
    const known = new Map();
    let last = Number.NaN;
    let colour = 0;
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++) {
        const value = this.values[first + y * this.width + x];
        if (value !== last) {
          last = value;
          if (!known.has(value)) known.set(value, this.pixelOf(value));
          colour = known.get(value) ?? 0;
        }
        pixels[y * columns + x] = colour;
      }
    }
    const tile = new OffscreenCanvas(columns, rows);
    tile.getContext("2d")?.putImageData(image, 0, 0);
    this.#tiles.set(first, tile);
    return tile;
  }
}

/**
 * Writes runs of cells out, from the cell `first` on.
 * @param {number[]} runs
 * @param {Float32Array | Uint32Array | Uint8Array} cells
 */
export function unpackRuns(runs, cells, first = 0) {
  for (let i = 0, at = first; i < runs.length; at += runs[i + 1], i += 2) {
    if (runs[i] !== 0) cells.fill(runs[i], at, at + runs[i + 1]);
  }
}
