import type { Kinematics } from "../../flight/track.js";
import { type Box, emptyBox, extend } from "../../math/box.js";
import type { Simulation } from "../simulation/simulation.js";
import { SweptBounds } from "./swept-bounds.js";

const box = emptyBox();

/** Writes down the space in which one mover of a simulation could affect, or be affected by, other bodies. */
export class TrackedBody<B> {
  readonly swept: SweptBounds;
  /** Where its rules have looked in the step under way. */
  private probed?: Box;
  private copy?: B;

  constructor(
    readonly body: B,
    /** The place of a body that other simulations take to be fixed there. It stays claimed. */
    private readonly home?: Box,
    steps?: number,
  ) {
    this.swept = new SweptBounds(steps);
  }

  /** The body's copy, in the one simulation that it is traced in. */
  copyIn(simulation: Simulation<B>): B {
    this.copy ??= simulation.held(this.body);
    return this.copy;
  }

  probe(area: Box): void {
    this.probed ??= emptyBox();
    extend(this.probed, ...area);
  }

  /**
   * Adds the step that a simulation has just ended, and left the body's copy in this state. Gives its box,
   * which the next call overwrites.
   */
  trace(simulation: Simulation<B>, copy: B, now: Kinematics, first: number): Box {
    simulation.shadow.recorder?.swept(copy, box);
    // `near` goes by centres, which need not lie within the shapes.
    extend(box, now.x, now.y, now.x, now.y);
    this.add(simulation.steps, box, first);
    return box;
  }

  /** Adds a step whose box is known. The box is overwritten. */
  add(step: number, area: Box, first: number): void {
    if (this.home) extend(area, ...this.home);
    if (this.probed) extend(area, ...this.probed);
    this.probed = undefined;
    this.swept.add(step, area, first);
  }
}
