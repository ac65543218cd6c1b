import type { Reason } from "../../flight/doubt.js";
import { type Box, overlap } from "../../math/box.js";
import { addDoubt, type Raised } from "../doubts.js";
import type { CopyBounds } from "../simulation/copy-bounds.js";
import type { Simulation } from "../simulation/simulation.js";

/** A body that may be somewhere else than the simulation has it. */
interface Suspect<B> {
  readonly reason: Reason;
  /** The body to name to the user. */
  readonly about: B | undefined;
  /** Its box when the doubt arose, and the furthest that it has gone from there on each axis. */
  start?: Box;
  journeyX: number;
  journeyY: number;
}

/**
 * The doubts of one run. One about a body whose path is not wanted counts only from where that body could
 * reach one whose path is. It is taken to get no further, in any direction, than it does in the simulation,
 * and it puts each body that it could reach in doubt in turn.
 */
export class RunDoubts<B> {
  readonly raised: Raised<B>[] = [];
  /** The step that is being taken. */
  step = 0;
  private readonly suspects = new Map<B, Suspect<B>>();
  /** The side channels that suspects have written. */
  private readonly spoilt = new Map<object, Suspect<B>>();

  constructor(
    private readonly subject: B,
    private readonly isWanted: (body: B) => boolean,
    private readonly ignores: ((a: B, b: B) => boolean) | undefined,
  ) {}

  raise(reason: Reason, body = this.subject, about?: B): void {
    // Only what befalls the predicted body itself stands in a shot's way.
    const own =
      body === this.subject || !reason.barsShots ? reason : { ...reason, barsShots: false };
    if (this.isWanted(body)) {
      addDoubt(this.raised, { step: Math.max(1, this.step), reason: own, body: about });
    } else if (!this.suspects.has(body) && this.matters(own)) {
      this.suspects.set(body, { reason: own, about, journeyX: 0, journeyY: 0 });
    }
  }

  /** Says that the outcome for one body depends on another, as when a rule on one reads the other. */
  pass(from: B, to: B): void {
    const suspect = this.suspects.get(from);
    if (suspect) this.raise(suspect.reason, to, suspect.about);
  }

  writes(channel: object, mover: B): void {
    const suspect = this.suspects.get(mover);
    if (suspect) this.spoilt.set(channel, suspect);
  }

  reads(channel: object, mover: B): void {
    const suspect = this.spoilt.get(channel);
    if (suspect) this.raise(suspect.reason, mover, suspect.about);
  }

  /** To be called after each step. */
  spread(simulation: Simulation<B>, bounds: CopyBounds<B>): void {
    const { suspects, raised } = this;
    if (!suspects.size) return;
    const { view } = simulation.game;
    const exposed: B[] = [];
    for (const body of simulation.movers)
      if (raised.length ? this.isWanted(body) : !suspects.has(body)) exposed.push(body);
    const boxes = exposed.map((body) => bounds.of(body));
    const reach = (body: B, other: B) => simulation.canBePushed(other) && this.pass(body, other);
    // Suspects that are added on the way are visited too, as one step can carry a push through a whole pile.
    for (const [body, suspect] of suspects) {
      if (!this.matters(suspect.reason)) {
        suspects.delete(body);
        continue;
      }
      if (!suspect.start && view.coupling !== "links")
        view.links(body, (other) => simulation.movers.has(other) && reach(body, other));
      const region = regionOf(suspect, bounds.of(body));
      for (let i = 0; i < exposed.length; i++)
        if (overlap(region, boxes[i]) && !this.ignores?.(exposed[i], body)) reach(body, exposed[i]);
    }
  }

  /** Once the path is in doubt, only the bodies that the game steers are still worth naming. */
  private matters({ cause }: Reason): boolean {
    return !this.raised.length || cause === "steered";
  }
}

/** Where a suspect that now has this box could be. A steered one keeps to the axes that it has moved on. */
function regionOf<B>(suspect: Suspect<B>, box: Box): Box {
  suspect.start ??= [...box];
  const { start } = suspect;
  suspect.journeyX = Math.max(suspect.journeyX, start[0] - box[0], box[2] - start[2]);
  suspect.journeyY = Math.max(suspect.journeyY, start[1] - box[1], box[3] - start[3]);
  const { journeyX, journeyY, reason } = suspect;
  const either = reason.cause === "steered" ? 0 : Math.max(journeyX, journeyY);
  const [x, y] = [Math.max(journeyX, either), Math.max(journeyY, either)];
  return [start[0] - x, start[1] - y, start[2] + x, start[3] + y];
}
