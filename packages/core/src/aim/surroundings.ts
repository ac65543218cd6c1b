import type { Kinematics } from "../flight/track.js";
import { boxAround } from "../math/box.js";
import type { Outline } from "../math/outline.js";
import type { Vec } from "../math/vector.js";
import type { Forecast } from "../predict/forecast.js";

/** The live bodies and shapes around a body that is being aimed. It needs the copy tier. */
export class Surroundings<B> {
  constructor(private readonly forecast: Forecast<B>) {}

  isFixed(body: B): boolean {
    return this.forecast.survey.isFixed(body);
  }

  read(body: B): Kinematics {
    return this.forecast.handle.copy.read(body);
  }

  /** A body's solid shapes, or with `sensors` all of them. */
  outlines(body: B, sensors?: boolean): Outline[] {
    return this.forecast.handle.copy.outlines(body, sensors);
  }

  /** The bodies whose boxes come within `range` of a point, but for the aimed one and those it ignores. */
  bodiesNear(point: Vec, range: number): B[] {
    const { body, conditions, survey } = this.forecast;
    const bodies = new Set<B>();
    survey.scene.near(boxAround(point, range), (each) => bodies.add(each), body);
    return [...bodies].filter((each) => each !== body && !conditions.ignores?.(each));
  }

  /** The solid shapes of those bodies. */
  outlinesNear(point: Vec, range: number): Outline[] {
    return this.bodiesNear(point, range).flatMap((body) => this.outlines(body));
  }
}
