import { blankKinematics, type Kinematics } from "../../flight/track.js";
import { type Box, emptyBox } from "../../math/box.js";
import { reachOf } from "../../math/outline.js";
import { boundsOf } from "../../math/outline-bounds.js";
import type { Simulation } from "./simulation.js";

const scratch = blankKinematics();

/** A live body's shapes, and the last box that was worked out from them. */
interface Shape {
  pose: Kinematics;
  box: Box;
  radius: number;
  latest: Box;
}

/** Works out where a simulation's bodies are from their live shapes, on any engine. */
export class CopyBounds<B> {
  private readonly shapes = new Map<B, Shape>();
  private readonly perStep: number;

  constructor(private readonly simulation: Simulation<B>) {
    this.perStep = simulation.game.perStep;
  }

  /** A box that has held a body's shapes all through the last step. The next call for that body overwrites it. */
  of(body: B): Box {
    const { simulation, perStep } = this;
    const { pose, box, radius, latest } = this.shapeOf(body);
    const { x, y, vx, vy, angle } = simulation.read(body, scratch);
    const { slack } = simulation.game.view;
    const turn = radius * Math.abs(angle - pose.angle);
    const marginX = slack + perStep * Math.abs(vx);
    const marginY = slack + perStep * Math.abs(vy);
    latest[0] = x - Math.min(pose.x - box[0] + turn, radius) - marginX;
    latest[1] = y - Math.min(pose.y - box[1] + turn, radius) - marginY;
    latest[2] = x + Math.min(box[2] - pose.x + turn, radius) + marginX;
    latest[3] = y + Math.min(box[3] - pose.y + turn, radius) + marginY;
    return latest;
  }

  private shapeOf(body: B): Shape {
    let shape = this.shapes.get(body);
    if (!shape) {
      const { copy } = this.simulation.game.binding;
      const [pose, outlines] = [{ ...copy.read(body) }, copy.outlines(body, true)];
      shape = {
        pose,
        box: boundsOf(outlines),
        radius: reachOf(outlines, pose),
        latest: emptyBox(),
      };
      this.shapes.set(body, shape);
    }
    return shape;
  }
}
