import type { BodyMap } from "truearc/adapter";
import type { Body } from "./internals/index.js";
import { copyState } from "./state.js";

/**
 * Asks a game's own `shouldCollide`. It may compare bodies, read fields that the game has put on them
 * and look at their motion. So it is given the live objects, which have their copies' state for just
 * the length of the call.
 */
export class GameFilters {
  private readonly kept: Body[] = [];

  constructor(
    private readonly bodyMap: BodyMap<Body>,
    private readonly createBody: () => Body,
  ) {}

  /** `bodies` are the live ones that the filter is likely to look at. */
  ask(bodies: readonly (Body | undefined)[], filter: () => boolean): boolean {
    const { kept, bodyMap } = this;
    const lent = [...new Set(bodies)].filter((body) => body && bodyMap.copies.has(body)) as Body[];
    for (const [i, body] of lent.entries()) {
      kept[i] ??= this.createBody();
      copyState(kept[i], body);
      copyState(body, bodyMap.copyOf(body));
    }
    try {
      // planck compares the answer loosely with false, so a filter that returns nothing lets them collide.
      return !!(filter() ?? true);
    } finally {
      for (const [i, body] of lent.entries()) copyState(body, kept[i]);
    }
  }
}
