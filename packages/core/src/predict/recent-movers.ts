/** A body is remembered for this many paths after the last that was seen to need it. */
const REMEMBERED_FOR = 24;

/**
 * The bodies that recent paths had to simulate. A run finds the bodies that it needs a few at a time, and starts
 * again for each few. The next path is usually like the last, so as soon as it meets one of these it takes in
 * them all. That saves restarts, and changes no result.
 */
export class RecentMovers<B> {
  /** True if the last path has disturbed another body. */
  private disturbed = false;
  private paths = 0;
  /** For each body, the number of the last path that needed it. */
  private readonly lastNeeded = new Map<B, number>();

  /** `expects` is true for a body's previews, which follow each other closely. */
  constructor(readonly expects = false) {}

  /** Those that the next path is so likely to meet that it need not wait until it does. */
  expected(): B[] {
    return this.expects && this.disturbed ? [...this.lastNeeded.keys()] : [];
  }

  /** Those to simulate along with some bodies that a run has missed. */
  along(missing: Iterable<B>): B[] {
    const { lastNeeded } = this;
    return [...missing].some((body) => lastNeeded.has(body)) ? [...lastNeeded.keys()] : [];
  }

  /** Notes what a finished path has needed. */
  add(needed: readonly B[], disturbed: boolean): void {
    const { lastNeeded } = this;
    this.disturbed = disturbed;
    this.paths++;
    for (const body of needed) lastNeeded.set(body, this.paths);
    for (const [body, path] of lastNeeded)
      if (this.paths - path > REMEMBERED_FOR) lastNeeded.delete(body);
  }
}
