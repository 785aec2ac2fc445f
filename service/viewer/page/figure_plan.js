// A navmesh, a graph or a venue as a plan, seen from above.

import { boundsOf, contains } from "./camera.js";
import { COLOURS, css } from "./colours.js";
import { CONNECTORS, FloorArt, HIGHEST_GROUND } from "./figure_art.js";
import { drawDot } from "./marks.js";
import { askOf, kindOf } from "./server.js";
import { covers, heightAt, nearest, pointsOf } from "./shapes.js";

/** @import {Camera, Spot} from "./camera.js" */
/** @import {Context, Layer} from "./marks.js" */
/** @import {FigureView, MapInfo} from "./server.js" */
/** @import {Shape} from "./shapes.js" */
/** @import {Door, Point, State} from "./state.js" */

const METRES_IN_A_DEGREE = 111_320;

export class FigurePlan {
  /** @param {MapInfo} map @param {State} state */
  static async load(map, state) {
    const regions = state.overlay === "regions";
    const view = await askOf("view", state, { profile: state.profile, regions });
    return new FigurePlan(/** @type {FigureView} */ (view), kindOf(map), regions);
  }

  /** @param {FigureView} view @param {string} kind @param {boolean} regions */
  constructor({ floors, y_up, geographic }, kind, regions) {
    this.floors = floors;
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
    this.bounds = boundsOf(all.flatMap(({ rings }) => rings[0]));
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

  /** On a graph, the nearest node; on a mesh, the topmost ground. @param {Spot} spot @param {number} floor @returns {Point} */
  pointAt(spot, floor) {
    if (this.kind === "venue") return this.#lift(spot, floor);
    if (this.kind === "graph") {
      const node = nearest(this.art[0].markers, spot, Number.MAX_VALUE);
      if (node) return pointsOf(node.figure.rings[0])[0];
    }
    const ground = this.#under(spot, floor).find(({ figure }) => figure.kind !== "door");
    return this.#lift(spot, ground ? heightAt(ground, spot) : this.heights[0]);
  }

  /** Where a venue's place or a graph's node is. @param {string} text Its name or id. @returns {Point | null} */
  pointNamed(text) {
    const wanted = text.trim().toLowerCase();
    for (const [floor, { markers }] of this.art.entries()) {
      const found = markers.find(({ figure }) =>
        [figure.name, figure.id].some((name) => name.toLowerCase() === wanted),
      );
      if (found) return this.pointAt(found.rings[0][0], floor);
    }
    return null;
  }

  /** The corners of a patch's box. @param {Point} min @param {Point} max */
  cornersOf(min, max) {
    return [this.spotOf(min), this.spotOf(max)];
  }

  /**
   * The feature that was clicked or, on a mesh, a box of every height that was dragged.
   * @param {Spot} from @param {Spot} to @param {number} floor @param {number} reach
   * @returns {Door | null}
   */
  doorAt(from, to, floor, reach) {
    if (this.kind === "navmesh" && Math.hypot(from[0] - to[0], from[1] - to[1]) > reach) {
      const [a, b] = [this.#lift(from, this.heights[0] - 1), this.#lift(to, this.heights[1] + 1)];
      const corner = (/** @type {typeof Math.min} */ pick) =>
        /** @type {Point} */ (a.map((value, i) => pick(value, b[i])));
      return { min: corner(Math.min), max: corner(Math.max), open: false };
    }
    const feature = this.#featureAt(to, floor, reach);
    return feature && { feature: feature.figure.id };
  }

  /** @param {Spot} spot @param {number} floor @param {number} reach */
  describe(spot, floor, reach) {
    const figure = (this.#featureAt(spot, floor, reach) ?? this.#under(spot, floor)[0])?.figure;
    if (!figure) return [];
    return [
      this.pointAt(spot, floor)
        .slice(0, this.kind === "venue" ? 2 : 3)
        .join(", "),
      `${figure.kind} ${figure.name}`,
      figure.id && `id ${figure.id}`,
      figure.shut ? "shut" : "",
      figure.region ? `region ${figure.region}` : "",
    ];
  }

  /** @param {Context} context @param {Camera} camera @param {number} floor */
  drawGround(context, camera, floor) {
    this.art[floor]?.drawGround(context, camera);
  }

  /** @param {Context} context @param {Camera} camera @param {number} floor */
  drawDetail(context, camera, floor) {
    this.art[floor]?.drawDetail(context, camera);
  }

  /** @param {number[]} trace The nodes that were expanded. @returns {Layer} */
  traceLayer(trace) {
    const points = pointsOf(trace);
    return (context, camera, floor) => {
      context.fillStyle = COLOURS.expanded;
      for (const point of points) {
        if (this.kind === "venue" && point[2] !== floor) continue;
        const [x, y] = camera.toScreen(this.spotOf(point));
        if (points.length > 1000) context.fillRect(x - 1.5, y - 1.5, 3, 3);
        else drawDot(context, [x, y], this.kind === "graph" ? 9 : 4, COLOURS.expanded);
      }
    };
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

  /** The polygons at a spot, topmost first. @param {Spot} spot @param {number} floor */
  #under(spot, floor) {
    return (this.shapes[floor] ?? [])
      .filter((shape) => shape.figure.filled && contains(shape.bounds, spot) && covers(shape, spot))
      .reverse();
  }

  /** The nearest thing that a patch can shut. @param {Spot} spot @param {number} floor @param {number} reach */
  #featureAt(spot, floor, reach) {
    const features = (this.shapes[floor] ?? []).filter(
      ({ figure }) =>
        figure.id &&
        (this.kind !== "venue" ||
          figure.kind === "door" ||
          (CONNECTORS.has(figure.kind) && !figure.filled)),
    );
    return nearest(features, spot, reach);
  }
}
