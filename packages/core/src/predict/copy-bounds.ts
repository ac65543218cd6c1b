import { blankKinematics, type Kinematics } from "../flight/track.js";
import type { Box } from "../math/box.js";
import { reachOf } from "../math/outline.js";
import { boundsOf } from "../math/outline-bounds.js";
import type { Simulation } from "./simulation.js";

const now = blankKinematics();

/** Works out where a simulation's bodies are from their live shapes, on any engine. */
export class CopyBounds<B> {
  private readonly shapes = new Map<B, { pose: Kinematics; box: Box; radius: number }>();

  constructor(private readonly simulation: Simulation<B>) {}

  /** A box that has held a body's shapes all through the last step. */
  of(body: B): Box {
    const { simulation } = this;
    const { pose, box, radius } = this.shapeOf(body);
    const { x, y, vx, vy, angle } = simulation.read(body, now);
    const { perStep, view } = simulation.game;
    const turn = radius * Math.abs(angle - pose.angle);
    const reach = (side: number, speed: number) =>
      Math.min(side + turn, radius) + view.slack + perStep * Math.abs(speed);
    return [
      x - reach(pose.x - box[0], vx),
      y - reach(pose.y - box[1], vy),
      x + reach(box[2] - pose.x, vx),
      y + reach(box[3] - pose.y, vy),
    ];
  }

  private shapeOf(body: B) {
    let shape = this.shapes.get(body);
    if (!shape) {
      const { copy } = this.simulation.game.binding;
      const [pose, outlines] = [{ ...copy.read(body) }, copy.outlines(body, true)];
      shape = { pose, box: boundsOf(outlines), radius: reachOf(outlines, pose) };
      this.shapes.set(body, shape);
    }
    return shape;
  }
}
