/** The set only ever grows, so it is forgotten after some uses. Each time that this gains nothing, it is kept for longer. */
const FEWEST_USES = 4;
const MOST_USES = 64;

/** Forgetting has gained nothing if the next path needs this share as many bodies. */
const MUCH_THE_SAME = 0.75;

/**
 * The bodies that the last path had to simulate. A run finds the bodies that it needs a few at a time, and starts
 * again for each few. The next path is usually like the last, so as soon as it meets one of these it takes in
 * them all. That saves restarts, and changes no result.
 */
export class RecentMovers<B> {
  private movers?: ReadonlySet<B>;
  /** True if the last path has disturbed another body. */
  private disturbed = false;
  private uses = 0;
  private allowed = FEWEST_USES;
  /** How many were forgotten for the path under way. */
  private forgotten = 0;

  /** `expects` is true for a body's previews, which follow each other closely. */
  constructor(private readonly expects = false) {}

  /** Those that the next path is so likely to meet that it need not wait until it does. */
  expected(): Iterable<B> {
    return this.expects && this.disturbed && this.movers ? this.along(this.movers) : [];
  }

  /** Those to simulate along with some bodies that a run has missed. */
  along(missing: Iterable<B>): Iterable<B> {
    const { movers } = this;
    this.movers = undefined;
    if (!movers || ![...missing].some((body) => movers.has(body))) return [];
    if (++this.uses < this.allowed) return movers;
    this.uses = 0;
    this.forgotten = movers.size;
    return [];
  }

  keep(movers: ReadonlySet<B>, disturbed: boolean): void {
    this.disturbed = disturbed;
    if (this.forgotten) {
      const inVain = movers.size >= MUCH_THE_SAME * this.forgotten;
      this.allowed = inVain ? Math.min(4 * this.allowed, MOST_USES) : FEWEST_USES;
    }
    this.forgotten = 0;
    this.movers = movers;
  }
}
