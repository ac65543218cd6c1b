import type { WorldView } from "../../adapter/world-view.js";
import { forceAlong, type Stepper } from "../../flight/stepper.js";
import type { Track } from "../../flight/track.js";
import { type Box, emptyBox } from "../../math/box.js";
import { norm } from "../../math/vector.js";
import type { Request } from "../request.js";
import type { RecordedFuture } from "./recorded-future.js";

/** A broadphase box reaches ahead of a moving body by fewer than this many steps' travel. */
const LOOK_AHEAD = 3;

/** Steps that are asked about at once. Only where that finds something are they halved. */
const STRETCH = 16;

/** Steps that the stepper runs ahead at first. While they are clear, it runs four times as far. */
const FIRST_RUN = 256;

/** Finds the spans in which a lone mover flies with nothing near it, so that the stepper can take them. */
export class FreeFlight<B> {
  private reach: number;
  private found = false;
  private readonly box = emptyBox();

  constructor(
    private readonly request: Request<B>,
    /** How far the body's shapes reach from its centre of mass. */
    private readonly radius: number,
    /** Given if the bodies that they hold are not in its way. */
    private readonly recordings: RecordedFuture<B> | undefined,
  ) {
    this.reach = radius;
  }

  /**
   * Fills the track with free flight from step `from`, and returns the last step up to `to` for which
   * that is right. `describe` gives the body as it is at `from`.
   */
  span(track: Track, describe: () => Stepper, from: number, to: number): number {
    if (this.clearUntil(track, from, from) < from) return from;
    const stepper = describe();
    const { centre } = stepper;
    // A held body's centre of mass may shift as it is released.
    this.reach = this.radius + (centre ? norm(centre.x, centre.y) : 0);
    let clear = from;
    for (let length = FIRST_RUN; clear < to; length *= 4) {
      const end = Math.min(from + length, to);
      const exact = stepper.run(
        track,
        from,
        end,
        forceAlong(this.request.conditions.externalForce, stepper, track),
      );
      while (clear < exact) {
        const next = Math.min(clear + STRETCH, exact);
        clear = Math.max(clear, this.clearUntil(track, clear, next));
        if (clear < next) return clear;
      }
      if (exact < end) break;
    }
    return clear;
  }

  /** A box that holds the body's broadphase box all through some steps of a span. The next call overwrites it. */
  swept({ xy }: Track, first: number, last: number): Box {
    let minX = xy[2 * first];
    let minY = xy[2 * first + 1];
    let maxX = minX;
    let maxY = minY;
    let stride = 0;
    for (let i = 2 * first + 2; i <= 2 * last; i += 2) {
      minX = Math.min(minX, xy[i]);
      minY = Math.min(minY, xy[i + 1]);
      maxX = Math.max(maxX, xy[i]);
      maxY = Math.max(maxY, xy[i + 1]);
      stride = Math.max(stride, Math.abs(xy[i] - xy[i - 2]), Math.abs(xy[i + 1] - xy[i - 1]));
    }
    const { slack, looksAhead = true } = this.request.game.view;
    const margin = this.reach + slack + (looksAhead ? LOOK_AHEAD * stride : 0);
    const { box } = this;
    box[0] = minX - margin;
    box[1] = minY - margin;
    box[2] = maxX + margin;
    box[3] = maxY + margin;
    return box;
  }

  private readonly visit = (body: B): void => {
    const { game, conditions, path } = this.request;
    this.found ||=
      conditions.collide &&
      body !== path.body &&
      !conditions.ignores?.(body) &&
      !this.recordings?.accountsFor(body) &&
      (game.view.coupling !== "links" || game.isFixed(body));
  };

  /** The last of these steps before something is near. Less than `first` if it is from the start. */
  private clearUntil(track: Track, first: number, last: number): number {
    this.found = false;
    const { game, path } = this.request;
    const obstacles: Pick<WorldView<B>, "near"> = (this.recordings && game.view.still) || game.view;
    obstacles.near(this.swept(track, first, last), this.visit, path.body);
    if (!this.found) return last;
    const middle = (first + last) >> 1;
    if (middle === first) return first - 1;
    const early = this.clearUntil(track, first, middle);
    return early < middle ? early : Math.max(middle, this.clearUntil(track, middle, last));
  }
}
