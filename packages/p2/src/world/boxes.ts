import { type Box, emptyBox } from "truearc/adapter";
import { blankBody } from "../engine/classes.js";
import type { Aabb, Body } from "../engine/internals.js";
import { integrates } from "../engine/version.js";

export function readBox({ lowerBound: low, upperBound: high }: Aabb, box: Box = emptyBox()): Box {
  box[0] = low[0];
  box[1] = low[1];
  box[2] = high[0];
  box[3] = high[1];
  return box;
}

/** Works out bodies' boxes on a spare body, since `getAABB` would write to the live one. */
export class Boxes {
  private spare?: Body;

  /** The box that the broadphase will use in the coming step. The next call may overwrite it. */
  next(body: Body): Aabb {
    return body.aabbNeedsUpdate && body.shapes.length ? this.fresh(body) : body.aabb;
  }

  /** Whether the coming step will use a box from before the game moved the body, and later ones a true one. */
  lags(body: Body): boolean {
    if (body.aabbNeedsUpdate || !integrates(body) || !body.shapes.length) return false;
    const { lowerBound: low, upperBound: high } = this.fresh(body);
    const { lowerBound, upperBound } = body.aabb;
    return (
      low[0] !== lowerBound[0] ||
      low[1] !== lowerBound[1] ||
      high[0] !== upperBound[0] ||
      high[1] !== upperBound[1]
    );
  }

  private fresh(body: Body): Aabb {
    this.spare ??= blankBody(body);
    const { spare } = this;
    spare.shapes = body.shapes;
    spare.position = body.position;
    spare.angle = body.angle;
    spare.updateAABB();
    return spare.aabb;
  }
}
