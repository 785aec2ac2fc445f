// A navmesh, a graph or a venue as a plan, seen from above.

import { boundsOf, contains } from "./camera.js";
import { COLOURS, css } from "./colours.js";
import { CONNECTORS, FloorArt, HIGHEST_GROUND } from "./figure_art.js";
import { askOf } from "./server.js";
import { covers, heightAt, nearest, pointsOf } from "./shapes.js";
import { formatPoint } from "./state.js";

/** @import {Camera, Spot} from "./camera.js" */
/** @import {Context, Layer} from "./marks.js" */
/** @import {View} from "./server.js" */
/** @import {Shape} from "./shapes.js" */
/** @import {Door, Point, State} from "./state.js" */

const METRES_IN_A_DEGREE = 111_320;

export class FigurePlan {
  isVast = false;
  /** Units of the plan for each of the map's lengths. */
  scale = 1;

  /** @param {State} state @param {string} kind */
  static async load(state, kind) {
    const regions = state.overlay === "regions";
    return new FigurePlan(
      await askOf("view", state, { profile: state.profile, regions }),
      kind,
      regions,
    );
  }

  /** @param {View} view @param {string} kind @param {boolean} regions */
  constructor({ floors, y_up, geographic, warps }, kind, regions) {
    /** In the server's order, as `shapes` and `art` are. */
    this.levels = floors;
    this.floors = (kind === "venue" ? floors : [])
      .toSorted((a, b) => a.building.localeCompare(b.building) || a.ordinal - b.ordinal)
      .map(({ id, name, building }) => ({
        id,
        label: [building, name || id].filter(Boolean).join(": "),
      }));
    this.mainFloor =
      floors.toSorted((a, b) => Math.abs(a.ordinal) - Math.abs(b.ordinal))[0]?.id ?? "";
    this.warps = warps;
    this.kind = kind;
    // Which of a point's numbers is its height, and which runs down the screen.
    this.up = y_up ? 1 : 2;
    this.down = y_up ? 2 : 1;
    this.digits = geographic ? 8 : 2;
    // A canvas works in floats, too coarse for longitudes, so a venue's plan begins at a corner.
    const corner = floors.flatMap(({ figures }) => figures.slice(0, 1))[0]?.rings[0];
    this.origin = kind === "venue" && corner ? corner.slice(0, 2) : [0, 0];
    const unit = geographic ? METRES_IN_A_DEGREE : 1;
    const squeeze = geographic ? Math.cos((this.origin[1] * Math.PI) / 180) : 1;
    this.stretch = [unit * squeeze, y_up ? unit : -unit];

    /** @type {Shape[][]} */
    this.shapes = floors.map(({ figures }) =>
      figures.map((figure) => {
        const points = figure.rings.map(pointsOf);
        const rings = points.map((ring) => ring.map((point) => this.spotOf(point)));
        return {
          figure,
          rings,
          heights: points[0].map((point) => point[this.up]),
          bounds: boundsOf(rings[0]),
        };
      }),
    );
    const all = this.shapes.flat();
    this.bounds = this.shapes.map((shapes) => boundsOf(shapes.flatMap(({ rings }) => rings[0])));
    /** The names of what a scratch door can shut, by id. */
    this.features = new Map(
      this.shapes.flatMap((shapes, i) =>
        shapes
          .filter((shape) => this.#isFeature(shape))
          .map(({ figure }) => {
            const unnamed =
              kind === "venue" ? `${figure.kind} on ${floors[i].name || floors[i].id}` : figure.id;
            return [figure.id, figure.name || unnamed];
          }),
      ),
    );
    const { left, right } = boundsOf(
      all.flatMap((shape) => shape.heights.map((h) => /** @type {Spot} */ ([h, 0]))),
    );
    this.heights = [left, right];
    this.art = this.shapes.map((shapes) => new FloorArt(shapes, kind, this.heights, regions));
    const has = (/** @type {string} */ wanted) => all.some(({ figure }) => figure.kind === wanted);
    /** Words and their colours. */
    this.legend = [
      ...(regions
        ? []
        : [...(this.art[0]?.terrains ?? [])]
            .slice(0, 4)
            .map(([name, rgb]) => [name || "ground", css(rgb)])),
      ...(kind === "navmesh" && !regions && right > left ? [["higher", css(HIGHEST_GROUND)]] : []),
      ...(has("door") ? [["door", COLOURS.door]] : []),
      ...(has("link") ? [["link", COLOURS.link]] : []),
      ...(all.some(({ figure }) => figure.shut) ? [["shut", COLOURS.shut]] : []),
    ];
  }

  /** @param {Point} point @returns {Spot} */
  spotOf(point) {
    return [
      (point[0] - this.origin[0]) * this.stretch[0],
      (point[this.down] - this.origin[1]) * this.stretch[1],
    ];
  }

  /** @param {string} floor */
  boundsOf(floor) {
    return this.bounds[this.#indexOf(floor)] ?? boundsOf([]);
  }

  /** A venue's points do not say. @param {Point} _point */
  floorOf(_point) {
    return "";
  }

  /** For a pin that has no route to say where it is. @param {string} text */
  floorNamed(text) {
    if (this.kind !== "venue") return "";
    const named = this.levels.find(({ id, name }) => id === text || name === text);
    return (named ?? this.levels.find(({ ordinal }) => ordinal === Number(text)))?.id ?? "";
  }

  /** As the user would type it: on a graph the nearest node, on a mesh the topmost ground. @param {Spot} spot @param {string} floor */
  textAt(spot, floor) {
    if (this.kind === "venue") {
      const { name } = this.levels[this.#indexOf(floor)];
      const unique = name && this.levels.filter((level) => level.name === name).length === 1;
      return `${formatPoint(this.#lift(spot, 0))}, ${unique ? name : floor}`;
    }
    const node = this.kind === "graph" && nearest(this.art[0].markers, spot, Number.MAX_VALUE);
    return formatPoint(
      node ? pointsOf(node.figure.rings[0])[0] : this.#lift(spot, this.#groundAt(spot)),
    );
  }

  /** The corners of a patch's box. @param {Point} min @param {Point} max */
  cornersOf(min, max) {
    return [this.spotOf(min), this.spotOf(max)];
  }

  /**
   * The feature that was clicked. On a mesh, else a crate there; or a dragged box of every height.
   * @param {Spot} from @param {Spot} to @param {string} floor @param {number} reach
   * @returns {Door | null}
   */
  doorAt(from, to, floor, reach) {
    const dragged = this.kind === "navmesh" && Math.hypot(from[0] - to[0], from[1] - to[1]) > reach;
    const feature = dragged ? null : this.#featureAt(to, floor, reach);
    if (feature || this.kind !== "navmesh") return feature && { feature: feature.figure.id };
    const ground = this.#groundAt(to);
    const [a, b] = dragged
      ? [this.#lift(from, this.heights[0] - 1), this.#lift(to, this.heights[1] + 1)]
      : [
          this.#lift([to[0] - 0.5, to[1] - 0.5], ground - 0.5),
          this.#lift([to[0] + 0.5, to[1] + 0.5], ground + 1),
        ];
    const corner = (/** @type {typeof Math.min} */ pick) =>
      /** @type {Point} */ (a.map((value, i) => pick(value, b[i])));
    return { min: corner(Math.min), max: corner(Math.max), open: false };
  }

  /** @param {Spot} spot @param {string} floor @param {number} reach */
  describe(spot, floor, reach) {
    const figure = (this.#featureAt(spot, floor, reach) ?? this.#under(spot, floor)[0])?.figure;
    if (!figure) return [];
    return [
      this.textAt(spot, floor),
      `${figure.kind} ${figure.name}`,
      figure.id && `id ${figure.id}`,
      figure.shut ? "shut" : "",
      figure.region ? `region ${figure.region}` : "",
    ];
  }

  /** @param {Context} context @param {Camera} camera @param {string} floor */
  drawGround(context, camera, floor) {
    this.art[this.#indexOf(floor)]?.drawGround(context, camera);
  }

  /** @param {Context} context @param {Camera} camera @param {string} floor @param {Spot[]} keepClear */
  drawDetail(context, camera, floor, keepClear) {
    this.art[this.#indexOf(floor)]?.drawDetail(context, camera, keepClear);
  }

  /** @param {number[]} trace The nodes that were expanded. @returns {Layer} */
  traceLayer(trace) {
    const points = pointsOf(trace);
    const side = points.length > 1000 ? 3 : this.kind === "graph" ? 18 : 7;
    return (context, camera, floor) => {
      const index = this.#indexOf(floor);
      context.fillStyle = `${COLOURS.expanded}bb`;
      for (const point of points) {
        if (this.kind === "venue" && point[2] !== index) continue;
        const [x, y] = camera.toScreen(this.spotOf(point));
        context.fillRect(x - side / 2, y - side / 2, side, side);
      }
    };
  }

  /** @param {string} floor */
  #indexOf(floor) {
    return Math.max(
      0,
      this.levels.findIndex(({ id }) => id === floor),
    );
  }

  /** The height of a mesh's topmost ground. @param {Spot} spot */
  #groundAt(spot) {
    const ground = this.#under(spot, "").find(({ figure }) => figure.kind !== "door");
    return ground ? heightAt(ground, spot) : this.heights[0];
  }

  /** @param {Spot} spot @param {number} height @returns {Point} */
  #lift(spot, height) {
    /** @type {Point} */
    const point = [0, 0, 0];
    const along = (/** @type {number} */ i) =>
      Number((spot[i] / this.stretch[i] + this.origin[i]).toFixed(this.digits));
    [point[0], point[this.down], point[this.up]] = [along(0), along(1), Number(height.toFixed(2))];
    return point;
  }

  /** The polygons at a spot, topmost first. @param {Spot} spot @param {string} floor */
  #under(spot, floor) {
    return (this.shapes[this.#indexOf(floor)] ?? [])
      .filter((shape) => shape.figure.filled && contains(shape.bounds, spot) && covers(shape, spot))
      .reverse();
  }

  /** Whether a patch can shut it. @param {Shape} shape */
  #isFeature({ figure: { id, kind, filled } }) {
    return id && (this.kind !== "venue" || kind === "door" || (CONNECTORS.has(kind) && !filled));
  }

  /** @param {Spot} spot @param {string} floor @param {number} reach */
  #featureAt(spot, floor, reach) {
    const shapes = this.shapes[this.#indexOf(floor)] ?? [];
    return nearest(
      shapes.filter((shape) => this.#isFeature(shape)),
      spot,
      reach,
    );
  }
}
