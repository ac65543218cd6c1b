import type { Body } from "./internals.js";

/** This many bodies have their links found by scanning, before an index is built. Most calls ask about fewer. */
const SCANS_BEFORE_INDEX = 6;

/** Gives each of a link's two bodies. `byEnds` makes a list for each link, which costs a tenth of a preview among many. */
export type Ends<T> = readonly [(link: T) => Body | undefined, (link: T) => Body | undefined];

const NONE: never[] = [];

/** Finds the pairs or the constraints that have a given body at either end, in their order. */
export class LinkIndex<T> {
  /** Those of the bodies that have been asked about, or of all. */
  private known = new Map<Body, T[]>();
  private complete = false;

  constructor(
    private readonly links: readonly T[],
    private readonly ends: Ends<T>,
  ) {}

  of(body: Body): readonly T[] {
    if (!this.links.length) return NONE;
    if (!this.complete && !this.known.has(body)) {
      const [first, second] = this.ends;
      if (this.known.size < SCANS_BEFORE_INDEX)
        this.known.set(
          body,
          this.links.filter((link) => first(link) === body || second(link) === body),
        );
      else this.index();
    }
    return this.known.get(body) ?? NONE;
  }

  private index(): void {
    this.known = new Map();
    this.complete = true;
    for (const link of this.links) {
      for (const end of this.ends) {
        const body = end(link);
        if (body && !this.known.get(body)?.push(link)) this.known.set(body, [link]);
      }
    }
  }
}
