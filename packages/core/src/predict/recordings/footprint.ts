import { blankKinematics } from "../../flight/track.js";
import type { Box } from "../../math/box.js";
import type { Request } from "../request.js";
import type { Footprint } from "../run/recorded-future.js";
import type { Simulation } from "../simulation/simulation.js";
import type { Traces } from "./meetings.js";
import { SweptBounds } from "./swept-bounds.js";
import { TrackedBody } from "./tracked-body.js";

/** What a footprint is held against. Its steps are of the world's count. */
export interface Verifier<B> {
  /** The bodies whose futures it holds, or is about to. */
  readonly bodies: readonly B[];
  accountsFor(body: B): boolean;
  /** The bodies that it would take too much memory to record for this many steps. Usually none. */
  beyondLimit(steps: number, movers: ReadonlySet<B>): B[];
  /** Says where a lone body has got to, so that a new recording saves its state as that draws near. */
  anticipate(swept: SweptBounds, from: number, to: number): void;
  /** Records all but `movers` up to a step, or as far as the deadline allows, and gives how far that is. */
  reach(to: number, movers: ReadonlySet<B>): number;
  /** The recorded bodies that a run has had to do with in these steps, and does not simulate. */
  metBy(traces: Traces<B>, from: number, to: number): B[];
}

const state = blankKinematics();

/** Traces a run's movers, and holds that against the recordings. */
export class RunFootprint<B> implements Footprint<B>, Traces<B> {
  readonly sweptBounds: SweptBounds[] = [];
  readonly altered = new Map<B, Box>();
  readonly channels = new Set<object>();
  readonly written = new Set<object>();
  private readonly tracked = new Map<B, TrackedBody<B>>();
  private relied: readonly B[] = [];

  constructor(
    private readonly verifier: Verifier<B>,
    private readonly request: Request<B>,
    readonly movers: ReadonlySet<B>,
    readonly passesThrough?: (body: B) => boolean,
  ) {
    const { game } = request;
    for (const mover of movers) {
      const tracked = new TrackedBody(mover);
      this.tracked.set(mover, tracked);
      this.sweptBounds.push(tracked.swept);
      // Recordings take a fixed body to stay put. One box around both places would hold all between them.
      if (game.isFixed(mover)) this.sweptBounds.push(SweptBounds.still(game.view.bounds(mover)));
    }
  }

  probe(box: Box, mover: B): void {
    this.tracked.get(mover)?.probe(box);
  }

  trace(simulation: Simulation<B>, verified: number): void {
    for (const tracked of this.tracked.values()) {
      const copy = tracked.copyIn(simulation);
      tracked.trace(
        simulation,
        copy,
        simulation.shadow.read(copy, state),
        this.request.origin + verified + 1,
      );
    }
  }

  traceFlight(step: number, box: Box, verified: number): void {
    const { origin, path } = this.request;
    this.tracked.get(path.body)?.add(origin + step, box, origin + verified + 1);
  }

  verify(verified: number, step: number, foreseen: number, missing: Set<B>): number {
    const { verifier, movers } = this;
    const { origin, game } = this.request;
    // The live world may have overtaken a run that is still waiting for its launch.
    let last = Math.max(origin + verified, game.now);
    if (origin + step <= last) return step;
    const finds = (bodies: B[]) => {
      for (const body of bodies) missing.add(body);
      return bodies.length > 0;
    };
    if (finds(verifier.beyondLimit(origin + foreseen - game.now, movers))) return verified;
    if (movers.size === 1) verifier.anticipate(this.sweptBounds[0], last + 1, origin + step);
    const reached = verifier.reach(origin + step, movers);
    if (reached <= last) return last - origin;
    if (!finds(verifier.metBy(this, last + 1, reached))) return reached - origin;
    // The nearer to the meeting that a checkpoint may be, the less is left to simulate.
    if (movers.size === 1)
      while (last + 1 < reached && !verifier.metBy(this, last + 1, last + 1).length) last++;
    return last - origin;
  }

  pause(): void {
    this.relied = this.verifier.bodies;
  }

  canResume(): boolean {
    return this.relied.every((body) => this.movers.has(body) || this.verifier.accountsFor(body));
  }

  postpone(by: number, verified: number, step: number): void {
    const { origin } = this.request;
    for (const { swept } of this.tracked.values())
      swept.postpone(by, origin + verified + 1, origin + step);
  }
}
