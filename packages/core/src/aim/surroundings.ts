import type { Kinematics } from "../flight/track.js";
import { type Box, boxAround } from "../math/box.js";
import { contains, edgesOf, nearestOn, type Outline, placed, reachOf } from "../math/outline.js";
import { distance, type Vec, ZERO } from "../math/vector.js";
import type { Forecast } from "../predict/forecast.js";

/** The live bodies and shapes around a body that is being aimed. It needs the copy tier. */
export class Surroundings<B> {
  constructor(private readonly forecast: Forecast<B>) {}

  isFixed(body: B): boolean {
    return this.forecast.game.isFixed(body);
  }

  read(body: B): Kinematics {
    return this.forecast.binding.copy.read(body);
  }

  bounds(body: B): Box {
    return this.forecast.game.view.bounds(body);
  }

  /** A body's solid shapes, or with `sensors` all of them. */
  outlines(body: B, sensors?: boolean): Outline[] {
    return this.forecast.binding.copy.outlines(body, sensors);
  }

  /** The bodies whose boxes come within `range` of a point, but for the aimed one and those it ignores. */
  bodiesNear(point: Vec, range: number): B[] {
    const { body, conditions, game } = this.forecast;
    const bodies = new Set<B>();
    game.view.near(boxAround(point, range), (each) => bodies.add(each), body);
    return [...bodies].filter((each) => each !== body && !conditions.ignores?.(each));
  }

  /** How far the aimed body, turned to `angle`, reaches from its centre of mass along a unit vector. */
  reach(direction: Vec, angle: number): number {
    const { body } = this.forecast;
    const now = this.read(body);
    const turned = placed(direction.x, direction.y, ZERO, now.angle - angle);
    return Math.max(0, reachOf(this.outlines(body), now, turned));
  }

  /** The radius of a circle about the aimed body's centre that its solid shapes are sure to fill. */
  innerRadius(): number {
    const { body } = this.forecast;
    const centre = this.read(body);
    const inside = this.outlines(body).filter((outline) => contains(outline, centre));
    const depths = inside.map((outline) => {
      const gap = Math.min(
        ...edgesOf(outline).map((edge) => distance(nearestOn(edge, centre), centre)),
      );
      return outline.radius + (contains({ ...outline, radius: 0 }, centre) ? gap : -gap);
    });
    return Math.max(0, ...depths);
  }

  /** Whether the aimed body was in solid contact with another in the last step. */
  touches(other: B): boolean {
    const { binding, body } = this.forecast;
    return (
      binding.membership(body) === "in" && !!binding.adapter.live?.touching(body).includes(other)
    );
  }

  /** Whether a rule might carry the body where no arc leads, as a portal does. */
  mayDivert(): boolean {
    const { rules, collide } = this.forecast.conditions;
    return rules.some((rule) => rule.beforeStep || collide);
  }

  /** A forecast of what another body does if the aimed one leaves it alone. */
  forecastOf(other: B): Forecast<B> {
    const { forecast } = this;
    return forecast.alongside(other, {
      collide: true,
      ignores: (each) => each === forecast.body,
      externalForce: undefined,
      release: undefined,
      contactRule: undefined,
    });
  }

  /** The solid shapes of the bodies near a point. */
  outlinesNear(point: Vec, range: number): Outline[] {
    return this.bodiesNear(point, range).flatMap((body) => this.outlines(body));
  }
}
