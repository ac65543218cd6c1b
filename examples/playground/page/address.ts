/** Browsers limit how often the URL may be rewritten, so it waits this many ms for a slider to rest. */
const WRITE_DELAY = 150;

/** The URL's hash, which the page rewrites and the visitor navigates. */
export class Address {
  private timer?: number;

  constructor(onNavigate: (hash: string) => void) {
    window.addEventListener("hashchange", () => {
      clearTimeout(this.timer);
      onNavigate(location.hash);
    });
  }

  /** Rewrites the hash soon, unless the visitor navigates first. */
  write(hash: string): void {
    const before = location.hash;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      // A link changes the hash at once, but its event may be queued behind this timer.
      if (location.hash === before) history.replaceState(null, "", hash);
    }, WRITE_DELAY);
  }
}
