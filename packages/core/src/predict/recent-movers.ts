/** What is remembered only ever grows, so it is forgotten after some uses: more, the less it has proved to hold too many. */
const FEWEST_USES = 4;
const MOST_USES = 64;

/** Forgetting was in vain if the next path needed this share as many bodies. */
const MUCH_THE_SAME = 0.75;

const byBody = new WeakMap<object, unknown>();

/**
 * The bodies that the last path came to simulate. The next is mostly like it, so once that meets one of them
 * it takes in the rest too, and is spared the restarts that would find them. This changes no result.
 */
export class RecentMovers<B> {
  private movers?: ReadonlySet<B>;
  private uses = 0;
  private allowed = FEWEST_USES;
  /** How many were forgotten for the path under way. */
  private forgotten = 0;

  /** The one that lasts from each preview of a body to the next. */
  static of<B>(body: B): RecentMovers<B> {
    if (!byBody.has(body as object)) byBody.set(body as object, new RecentMovers());
    return byBody.get(body as object) as RecentMovers<B>;
  }

  /** Those to simulate along with some bodies that a run lacked. */
  along(missing: Iterable<B>): Iterable<B> {
    const { movers } = this;
    this.movers = undefined;
    if (!movers || ![...missing].some((body) => movers.has(body))) return [];
    if (++this.uses < this.allowed) return movers;
    this.uses = 0;
    this.forgotten = movers.size;
    return [];
  }

  keep(movers: ReadonlySet<B>): void {
    if (this.forgotten) {
      const inVain = movers.size >= MUCH_THE_SAME * this.forgotten;
      this.allowed = inVain ? Math.min(4 * this.allowed, MOST_USES) : FEWEST_USES;
    }
    this.forgotten = 0;
    this.movers = movers;
  }
}
