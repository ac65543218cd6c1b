import type { Law } from "./steady.js";

/** A move back by this many steps' travel is a jump across the screen. */
const ACROSS = 10;

/** Jumps and edges agree to within this many steps' travel. A frame may take several. */
const SLACK = 4;

/** Sees a body leave by one edge of the screen and come back by the other, along one axis. */
export class Wrap {
  /** The upper edge, and how far the lower is from it. */
  private edge = 0;
  private span = 0;
  private sightings = 0;

  /** Notes a step that took the body `stride` on to `at`, from where the game moved it by `jump`. Says if that was a wrap. */
  note(at: number, stride: number, jump: number): boolean {
    const slack = SLACK * Math.abs(stride);
    if (!stride || jump / stride >= -ACROSS) {
      if (!jump && (at > this.edge + slack || at < this.edge - this.span - slack))
        this.sightings = 0;
      return false;
    }
    const [span, edge] = [Math.abs(jump), Math.max(at, at + jump) - stride / 2];
    const isAgain = Math.abs(span - this.span) <= slack && Math.abs(edge - this.edge) <= slack;
    this.sightings = isAgain ? this.sightings + 1 : 1;
    this.span = span;
    this.edge = edge;
    return true;
  }

  /** Undefined until it has happened twice. */
  get law(): Law | undefined {
    const { edge, span } = this;
    if (this.sightings < 2) return undefined;
    return (_, at) => (at > edge ? at - span : at < edge - span ? at + span : undefined);
  }
}
