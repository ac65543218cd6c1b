/** What is remembered only ever grows, so it is forgotten after this many uses. */
const MOST_USES = 4;

const byBody = new WeakMap<object, unknown>();

/**
 * The bodies that the last path came to simulate. The next is mostly like it, so once that meets one of them
 * it takes in the rest too, and is spared the restarts that would find them. This changes no result.
 */
export class RecentMovers<B> {
  private movers?: ReadonlySet<B>;
  private uses = 0;

  /** The one that lasts from each preview of a body to the next. */
  static of<B>(body: B): RecentMovers<B> {
    if (!byBody.has(body as object)) byBody.set(body as object, new RecentMovers());
    return byBody.get(body as object) as RecentMovers<B>;
  }

  /** Those to simulate along with some bodies that a run lacked. */
  along(lacking: Iterable<B>): Iterable<B> {
    const { movers } = this;
    this.movers = undefined;
    if (!movers || ![...lacking].some((body) => movers.has(body))) return [];
    return ++this.uses % MOST_USES ? movers : [];
  }

  keep(movers: ReadonlySet<B>): void {
    this.movers = movers;
  }
}
