// A grid as a plan. Its unit is the cell.

import { COLOURS, costColour, css, regionColour, TOO_TIGHT, WALL } from "./colours.js";
import { Lattice } from "./lattice.js";
import { drawArrow, drawDot } from "./marks.js";
import { apiPoint, askOf, Refusal } from "./server.js";
import { pointsOf } from "./shapes.js";
import { formatPoint } from "./state.js";
import { SIDE, Tiles } from "./tiles.js";
import { formatNumber, OUTCOMES } from "./words.js";

/** @import {Bounds, Camera, Spot} from "./camera.js" */
/** @import {Context, Layer} from "./marks.js" */
/** @import {Plan} from "./model.js" */
/** @import {Frame, View} from "./server.js" */
/** @import {Door, Point, State} from "./state.js" */

// Up to this many expanded cells are drawn one by one, and so stay visible from afar.
const FEW_CELLS = 5000;
// Pixels for each cell from which its outline and its walls are drawn.
const CLOSE = 7;
const ARROW_SPACING = 15;
const MOST_LINKS_DRAWN = 300;
const ARRIVED = 9;
/** As a tile's walls are numbered. @type {Spot[]} */
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

export class GridPlan {
  /** @param {State} state @param {Plan | null} before @param {() => void} onChange */
  static async load(state, before, onChange) {
    const plan = new GridPlan(
      await askOf("view", state, { profile: state.profile }),
      state,
      onChange,
    );
    // So that the picture changes in one step.
    const seen =
      before instanceof GridPlan &&
      JSON.stringify(before.frame.extent) === JSON.stringify(plan.frame.extent);
    const all = plan.lattice.cellsIn(plan.boundsOf());
    await plan.tiles.load(
      seen ? before.tiles.wanted : plan.tiles.cover(all, Number(plan.mainFloor)),
    );
    return plan;
  }

  /** @param {View} view @param {State} state @param {() => void} onChange */
  constructor({ grid, main_floor, floors, warps }, state, onChange) {
    this.frame = /** @type {Frame} */ (grid);
    const { extent, has_floors } = this.frame;
    this.lattice = new Lattice(this.frame);
    this.tiles = new Tiles(state, extent, onChange);
    this.warps = warps;
    this.links = floors[0].figures.map((figure) => ({
      ...figure,
      ends: pointsOf(figure.rings[0]),
    }));
    /** The names of what a scratch door can shut, by id. */
    this.features = new Map([...this.links, ...warps].map(({ id }) => [id, id]));
    this.floors = Array.from(
      { length: has_floors ? extent.max.z - extent.min.z + 1 : 0 },
      (_, i) => ({
        id: String(extent.min.z + i),
        label: `Floor ${extent.min.z + i}`,
      }),
    );
    this.mainFloor = has_floors ? String(main_floor) : "";
    this.isVast = Math.max(extent.max.x - extent.min.x, extent.max.y - extent.min.y) > 4 * SIDE;
    /** Units of the plan for each of the map's. */
    this.scale = 1 / this.frame.cell_size;
  }

  /** Words and their colours. */
  get legend() {
    const { costs, hasWalls, state } = this.tiles;
    const shown =
      state.overlay === "regions"
        ? []
        : [...costs].filter((cost) => cost > 0).sort((a, b) => a - b);
    return [
      ...shown
        .filter((_, i) => shown.length > 1 && (shown.length <= 5 || i % (shown.length - 1) === 0))
        .map((cost) => [`cost ${formatNumber(cost)}`, css(costColour(cost))]),
      ["blocked", css(WALL)],
      ...(costs.has(TOO_TIGHT) ? [["too tight", css(costColour(TOO_TIGHT))]] : []),
      ...(hasWalls
        ? [
            ["wall", COLOURS.ink],
            ["one way", COLOURS.door],
          ]
        : []),
      ...(this.links.length > 0 ? [["link", COLOURS.link]] : []),
    ];
  }

  /** @returns {Bounds} */
  boundsOf() {
    const [{ min, max }, [across, down]] = [this.frame.extent, this.lattice.pitch];
    const more = this.lattice.square ? 1 : 1.5;
    return {
      left: min.x * across,
      top: min.y * down,
      right: (max.x + more) * across,
      bottom: (max.y + more) * down,
    };
  }

  /** @param {Point} point @returns {Spot} */
  spotOf([x, y]) {
    const { cell_size, origin } = this.frame;
    return this.lattice.centreOf(
      Math.floor((x - origin.x) / cell_size),
      Math.floor((y - origin.y) / cell_size),
    );
  }

  /** @param {Point} point */
  floorOf(point) {
    return this.frame.has_floors ? String(Math.floor(point[2])) : "";
  }

  /** @param {string} text */
  floorNamed(text) {
    return this.floorOf([0, 0, Number(text)]);
  }

  /** As the user would type it. @param {Spot} spot @param {string} floor */
  textAt(spot, floor) {
    const { cell_size, origin, world_units } = this.frame;
    const [x, y] = this.lattice
      .cellAt(spot)
      .map((cell, i) =>
        Number(
          ([origin.x, origin.y][i] + (cell + (world_units ? 0.5 : 0)) * cell_size).toPrecision(9),
        ),
      );
    return formatPoint([x, y, Number(floor)]);
  }

  /** The corners of a patch's box; none if it is on other floors. @param {Point} min @param {Point} max @param {string} floor @returns {Spot[]} */
  cornersOf(min, max, floor) {
    if (floor && (Number(floor) < min[2] || Number(floor) > max[2])) return [];
    const [[left, top], [right, bottom]] = [min, max].map(([x, y]) => this.lattice.centreOf(x, y));
    return [
      [left - 0.5, top - 0.5],
      [right + 0.5, bottom + 0.5],
    ];
  }

  /** A box that begins in a wall opens it. @param {Spot} from @param {Spot} to @param {string} floor @returns {Door | null} */
  doorAt(from, to, floor) {
    const [[x, y], [toX, toY], z] = [
      this.lattice.cellAt(from),
      this.lattice.cellAt(to),
      Number(floor),
    ];
    const first = this.tiles.at(x, y, z);
    return (
      first && {
        min: [Math.min(x, toX), Math.min(y, toY), z],
        max: [Math.max(x, toX), Math.max(y, toY), z],
        open: first.cost === 0,
      }
    );
  }

  /** @param {Spot} spot @param {string} floor */
  describe(spot, floor) {
    const cell = this.lattice.cellAt(spot);
    const found = this.tiles.at(...cell, Number(floor));
    if (!found) return [];
    return [
      `cell ${cell.join(", ")}`,
      this.frame.world_units ? `at ${this.textAt(spot, floor)}` : "",
      found.cost > 0 ? `cost ${formatNumber(found.cost)}` : found.cost ? "too tight" : "blocked",
      found.region ? `region ${found.region}` : "",
    ];
  }

  /** @param {Context} context @param {Camera} camera @param {string} floor */
  drawGround(context, camera, floor) {
    const cells = this.lattice.cellsIn(camera.bounds);
    const tiles = this.tiles.show(cells, Number(floor));
    if (!this.lattice.square && camera.scale >= CLOSE) {
      this.#drawCells(context, camera, floor);
      return;
    }
    const [{ max }, [across, down]] = [this.frame.extent, this.lattice.pitch];
    // Tiles meet on whole pixels of the device, or seams would show.
    const corner = (/** @type {number} */ x, /** @type {number} */ y) =>
      camera
        .toScreen([x * across, y * down])
        .map((at) => Math.round(at * devicePixelRatio) / devicePixelRatio);
    context.imageSmoothingQuality = "medium";
    for (const { x, y, stride, image } of tiles) {
      const [columns, rows] = [max.x + 1 - x, max.y + 1 - y].map((rest) =>
        Math.min(SIDE, Math.ceil(rest / stride)),
      );
      const [[left, top], [right, bottom]] = [
        corner(x, y),
        corner(x + columns * stride, y + rows * stride),
      ];
      context.imageSmoothingEnabled = camera.scale * stride * devicePixelRatio < 1;
      context.drawImage(image, 0, 0, columns, rows, left, top, right - left, bottom - top);
    }
  }

  /** @param {Context} context @param {Camera} camera @param {string} floor */
  drawDetail(context, camera, floor) {
    if (this.lattice.square && camera.scale >= CLOSE) {
      const { left, top, right, bottom } = this.lattice.cellsIn(camera.bounds);
      const [[x0, y0], [x1, y1]] = [camera.toScreen([left, top]), camera.toScreen([right, bottom])];
      context.fillStyle = "#0000000f";
      for (let x = x0; x < x1; x += camera.scale) context.fillRect(Math.round(x), y0, 1, y1 - y0);
      for (let y = y0; y < y1; y += camera.scale) context.fillRect(x0, Math.round(y), x1 - x0, 1);
      if (this.tiles.hasWalls) this.#drawWalls(context, camera, floor);
    }
    const isSeen = (/** @type {Point} */ end) =>
      this.floorOf(end) === floor && camera.sees(this.spotOf(end));
    const links = this.links.filter(({ ends }) => ends.some(isSeen));
    for (const { ends, shut, one_way } of links.length > MOST_LINKS_DRAWN ? [] : links) {
      const colour = shut ? COLOURS.shut : COLOURS.link;
      const here = ends
        .filter((end) => this.floorOf(end) === floor)
        .map((end) => camera.toScreen(this.spotOf(end)));
      if (here.length === 2) drawArrow(context, here[0], here[1], colour, one_way);
      for (const at of here) drawDot(context, at, 5, colour);
    }
  }

  /** @param {number[]} rows The cells that were expanded. @returns {Layer} */
  traceLayer(rows) {
    let count = 0;
    for (let i = 3; i < rows.length; i += 4) count += rows[i];
    const singly = count <= FEW_CELLS || !this.lattice.square;
    return (context, camera, floor) => {
      // A handful of jump points would hide under the path.
      const least = count <= 40 ? Math.min(14, 4 + 2 * camera.scale) : 3;
      const side = singly
        ? Math.max(least, this.lattice.square ? camera.scale - 1 : camera.scale / 2)
        : camera.scale;
      context.fillStyle = `${COLOURS.expanded}${side === least ? "bb" : "70"}`;
      for (let i = 0; i < rows.length; i += 4) {
        const length = rows[i + 3];
        for (let k = 0; rows[i + 2] === Number(floor) && k < (singly ? length : 1); k++) {
          const [x, y] = camera.toScreen(this.lattice.centreOf(rows[i] + k, rows[i + 1]));
          context.fillRect(x - side / 2, y - side / 2, singly ? side : side * length, side);
        }
      }
    };
  }

  /** An arrow for each cell or, from afar, for one cell of each block. @param {Point} goal @param {string} floor @returns {Promise<Layer>} */
  async loadFlow(goal, floor) {
    const [{ state }, { min, max }, z] = [this.tiles, this.frame.extent, Number(floor)];
    const window = { min: { ...min, z }, max: { ...max, z } };
    const { response } = await askOf("flow", state, {
      profile: state.profile,
      goals: [apiPoint(goal)],
      window,
    });
    if (!response.directions) throw new Refusal(400, OUTCOMES["goal-blocked"].slice(0, -1));
    const ways = atob(response.directions);
    return (context, camera, shown) => {
      const { left, top, right, bottom } = this.lattice.cellsIn(camera.bounds);
      const step =
        Math.ceil((ARROW_SPACING - 6) / camera.scale) > 1
          ? Math.ceil(ARROW_SPACING / camera.scale)
          : 1;
      const size = step * camera.scale * 0.36;
      context.fillStyle = `${COLOURS.ink}99`;
      for (let y = Math.ceil(top / step) * step; y < bottom && shown === floor; y += step) {
        for (let x = Math.ceil(left / step) * step; x < right; x += step) {
          const way = ways.charCodeAt((y - min.y) * (max.x - min.x + 1) + x - min.x);
          if (way === 0 || way >= ARRIVED) continue;
          const [cx, cy] = camera.toScreen(this.lattice.centreOf(x, y));
          const [dx, dy] = [Math.cos, Math.sin].map(
            (along) => along(((way - 1) * Math.PI) / 4) * size,
          );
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

  /** @param {Camera} camera @param {string} floor */
  *#cellsInView(camera, floor) {
    const { left, top, right, bottom } = this.lattice.cellsIn(camera.bounds);
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const cell = this.tiles.at(x, y, Number(floor));
        if (cell) yield { ...cell, x, y, centre: camera.toScreen(this.lattice.centreOf(x, y)) };
      }
    }
  }

  /** Hexagons and diamonds, one by one. @param {Context} context @param {Camera} camera @param {string} floor */
  #drawCells(context, camera, floor) {
    context.strokeStyle = "#00000022";
    context.lineWidth = 1;
    for (const { cost, region, centre } of this.#cellsInView(camera, floor)) {
      context.beginPath();
      for (const [dx, dy] of this.lattice.corners)
        context.lineTo(centre[0] + dx * camera.scale, centre[1] + dy * camera.scale);
      context.fillStyle = css(region ? regionColour(region) : costColour(cost));
      context.fill();
      context.stroke();
    }
  }

  /** Walls between cells. One that can be passed one way has an arrow. @param {Context} context @param {Camera} camera @param {string} floor */
  #drawWalls(context, camera, floor) {
    const half = camera.scale / 2;
    for (const { walls, x, y, centre } of this.#cellsInView(camera, floor)) {
      for (const [side, [dx, dy]] of walls ? SIDES.entries() : []) {
        if (!(walls & (1 << side))) continue;
        const beyond = this.tiles.at(x + dx, y + dy, Number(floor))?.walls ?? 0;
        const oneWay = !(beyond & (1 << (side ^ 2)));
        const [mx, my] = [centre[0] + dx * half, centre[1] + dy * half];
        context.strokeStyle = oneWay ? COLOURS.door : COLOURS.ink;
        context.lineWidth = Math.max(2, half / 4);
        context.beginPath();
        context.moveTo(mx - dy * half, my - dx * half);
        if (oneWay) context.lineTo(mx - (dx * half) / 2, my - (dy * half) / 2);
        context.lineTo(mx + dy * half, my + dx * half);
        context.stroke();
      }
    }
  }
}
