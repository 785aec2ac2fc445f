/** @import {Point} from "./state.js" */

/**
 * A position on the plan, which is the map laid flat with y down, or on the screen.
 * @typedef {[number, number]} Spot
 * @typedef {{left: number, top: number, right: number, bottom: number}} Bounds
 */

const MARGIN = 1.08;

/** Converts between the plan and a canvas of `width` by `height` CSS pixels. */
export class Camera {
  /**
   * @param {Point | null} view The centre and the height shown; null fits `bounds`.
   * @param {Bounds} bounds
   * @param {Bounds} whole What may be zoomed out to.
   * @param {number} width
   * @param {number} height
   */
  constructor(view, bounds, whole, width, height) {
    this.width = width;
    this.height = height;
    const spanOf = (/** @type {Bounds} */ { left, top, right, bottom }) =>
      MARGIN * (Math.max(bottom - top, ((right - left) * height) / width) || 1);
    this.fitSpan = spanOf(whole);
    this.x = view?.[0] ?? (bounds.left + bounds.right) / 2;
    this.y = view?.[1] ?? (bounds.top + bounds.bottom) / 2;
    this.span = view?.[2] ?? spanOf(bounds);
    /** Pixels for each unit of the plan. */
    this.scale = height / this.span;
    const [[left, top], [right, bottom]] = [this.toPlan([0, 0]), this.toPlan([width, height])];
    /** The part of the plan that is shown. @type {Bounds} */
    this.bounds = { left, top, right, bottom };
  }

  /** @param {Spot} spot */
  sees(spot) {
    return contains(this.bounds, spot);
  }

  /** @param {Spot} spot @returns {Spot} */
  toScreen([x, y]) {
    return [
      (x - this.x) * this.scale + this.width / 2,
      (y - this.y) * this.scale + this.height / 2,
    ];
  }

  /** @param {Spot} pixel @returns {Spot} */
  toPlan([x, y]) {
    return [
      (x - this.width / 2) / this.scale + this.x,
      (y - this.height / 2) / this.scale + this.y,
    ];
  }

  /** The view after a drag by so many pixels. @param {number} dx @param {number} dy @returns {Point} */
  panned(dx, dy) {
    return [this.x - dx / this.scale, this.y - dy / this.scale, this.span];
  }

  /** The view after a zoom that keeps `pixel` in place. @param {Spot} pixel @param {number} factor @returns {Point} */
  zoomed(pixel, factor) {
    const closest = Math.min(4, this.fitSpan / 4);
    const span = Math.min(Math.max(this.span / factor, closest), this.fitSpan * 4);
    const [x, y] = this.toPlan(pixel);
    const kept = span / this.span;
    return [x + (this.x - x) * kept, y + (this.y - y) * kept, span];
  }
}

/** @param {Spot[]} spots @returns {Bounds} */
export function boundsOf(spots) {
  const [x, y] = spots[0] ?? [0, 0];
  const bounds = { left: x, top: y, right: x, bottom: y };
  for (const spot of spots) {
    bounds.left = Math.min(bounds.left, spot[0]);
    bounds.right = Math.max(bounds.right, spot[0]);
    bounds.top = Math.min(bounds.top, spot[1]);
    bounds.bottom = Math.max(bounds.bottom, spot[1]);
  }
  return bounds;
}

/** @param {Bounds} bounds @param {Spot} spot */
export function contains({ left, top, right, bottom }, [x, y]) {
  return x >= left && x <= right && y >= top && y <= bottom;
}
