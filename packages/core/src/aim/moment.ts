import { type Kinematics, velocityOf } from "../flight/track.js";
import type { Launched } from "../input/launch.js";
import { type Outline, placed } from "../math/outline.js";
import { minus, plus } from "../math/vector.js";
import type { Forecast } from "../predict/forecast.js";
import { PathBuffer } from "../predict/path.js";

/** The world at the moment of a launch, which is now unless the launch has a delay. */
export class Moment<B> {
  private readonly states = new Map<B, Kinematics>();

  constructor(private readonly world: Forecast<B>) {}

  read(body: B): Kinematics {
    const { world, states } = this;
    const { delay } = world.conditions;
    if (!delay || !world.game.canMove(body)) return world.binding.copy.read(body);
    if (!states.has(body)) {
      const path = new PathBuffer<B>();
      const waiting = { delay: 0, collide: true, release: undefined };
      // What the options say of the aimed body does not hold for others.
      const plain = { externalForce: undefined, contactRule: undefined, ignores: undefined };
      world
        .alongside(body, { ...waiting, ...(body !== world.body && plain) })
        .run(path, undefined, delay);
      states.set(body, path.track.get(path.steps));
    }
    return states.get(body) as Kinematics;
  }

  /** A body's solid shapes, or with `sensors` all of them. */
  outlines(body: B, sensors?: boolean): Outline[] {
    const { copy } = this.world.binding;
    const outlines = copy.outlines(body, sensors);
    if (!this.world.conditions.delay) return outlines;
    const [then, now] = [this.read(body), copy.read(body)];
    return outlines.map((outline) => ({
      ...outline,
      points: outline.points.map(({ x, y }) =>
        placed(x - now.x, y - now.y, then, then.angle - now.angle),
      ),
    }));
  }

  /** The launch that, made now, leaves the body as this one would then, but for the last bits. */
  asIfNow(launch: Launched): Launched {
    const { binding, body, conditions } = this.world;
    if (!conditions.delay) return launch;
    const then = this.read(body);
    const push = minus(
      velocityOf(binding.stepper(body, launch).start),
      velocityOf(binding.copy.read(body)),
    );
    const from = { x: then.x, y: then.y };
    return {
      from,
      angle: then.angle,
      velocity: plus(velocityOf(then), push),
      ...launch,
      impulse: undefined,
    };
  }
}
