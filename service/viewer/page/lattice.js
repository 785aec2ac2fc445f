// Where a grid's cells lie on the plan, whose unit is the width of a cell.

/** @import {Bounds, Spot} from "./camera.js" */
/** @import {Frame} from "./server.js" */

const RISE = Math.sqrt(3) / 2;
/**
 * For cells in shifted rows: how far apart those are, and a cell's corners from its centre.
 * @type {Record<string, {pitch: number, corners: Spot[]}>}
 */
const CELLS = {
  LATTICE_SQUARE: {
    pitch: 1,
    corners: [
      [-0.5, -0.5],
      [0.5, -0.5],
      [0.5, 0.5],
      [-0.5, 0.5],
    ],
  },
  LATTICE_STAGGERED: {
    pitch: 0.5,
    corners: [
      [0, -0.5],
      [0.5, 0],
      [0, 0.5],
      [-0.5, 0],
    ],
  },
  LATTICE_HEXAGONAL: {
    pitch: RISE,
    corners: [1, 3, 5, 7, 9, 11].map((i) => [
      Math.cos((i * Math.PI) / 6) / (2 * RISE),
      Math.sin((i * Math.PI) / 6) / (2 * RISE),
    ]),
  },
};

export class Lattice {
  /** @param {Frame} frame */
  constructor(frame) {
    const { pitch, corners } = CELLS[frame.lattice];
    this.frame = frame;
    this.square = frame.lattice === "LATTICE_SQUARE";
    /** From one column to the next, and from one row. */
    this.pitch = frame.shifts_columns ? [pitch, 1] : [1, pitch];
    this.corners = frame.shifts_columns ? corners.map(([x, y]) => [y, x]) : corners;
  }

  /** @param {number} x @param {number} y @returns {Spot} */
  centreOf(x, y) {
    const { shifts_columns, shifts_even } = this.frame;
    const isOdd = ((shifts_columns ? x : y) & 1) === 1;
    const shift = !this.square && isOdd !== shifts_even ? 0.5 : 0;
    return [
      (x + 0.5) * this.pitch[0] + (shifts_columns ? 0 : shift),
      (y + 0.5) * this.pitch[1] + (shifts_columns ? shift : 0),
    ];
  }

  /** The cell whose centre is nearest. @param {Spot} spot @returns {Spot} */
  cellAt(spot) {
    const [x, y] = spot.map((at, i) => Math.floor(at / this.pitch[i]));
    if (this.square) return [x, y];
    /** @type {Spot[]} */
    const near = [-1, 0, 1].flatMap((dx) =>
      [-1, 0, 1].map((dy) => /** @type {Spot} */ ([x + dx, y + dy])),
    );
    const gaps = near.map((cell) =>
      Math.hypot(...this.centreOf(...cell).map((at, i) => at - spot[i])),
    );
    return near[gaps.indexOf(Math.min(...gaps))];
  }

  /** The cells of the map that may lie within `bounds`; `right` and `bottom` are past them. @param {Bounds} bounds @returns {Bounds} */
  cellsIn({ left, top, right, bottom }) {
    const [{ min, max }, [across, down]] = [this.frame.extent, this.pitch];
    return {
      left: Math.max(min.x, Math.floor(left / across) - 1),
      top: Math.max(min.y, Math.floor(top / down) - 1),
      right: Math.min(max.x, Math.ceil(right / across)) + 1,
      bottom: Math.min(max.y, Math.ceil(bottom / down)) + 1,
    };
  }
}
