import type { ShadowHost } from "truearc/adapter";
import type { Copy } from "./copy.js";
import { type Body, type Collider, type PhysicsHooks, SOLVE } from "./engine.js";

const CAUSE =
  "The body meets a collider whose contacts the game's physics hooks decide, and a prediction does not " +
  "run those. Say what they do with contactRule, ignore or a rule's onContact.";

/** Takes the place of the game's hooks, which a copy does not run, and lets every pair meet. */
export class GameHooks implements PhysicsHooks {
  /** The pairs of colliders that the game would have been asked about in this step. */
  private readonly asked: [number, number][] = [];

  constructor(
    private readonly copy: Copy,
    private readonly host: ShadowHost<Body>,
  ) {}

  filterContactPair(a: number, b: number): number {
    this.asked.push([a, b]);
    return SOLVE;
  }

  filterIntersectionPair(a: number, b: number): boolean {
    this.asked.push([a, b]);
    return true;
  }

  /** Ends a step. False if the game would have had a say in it, with no rule in its place. */
  endStep(): boolean {
    const { copy, host, asked } = this;
    if (!asked.length) return true;
    let exact = true;
    for (const handles of asked.splice(0)) {
      const [a, b] = handles.map((handle) => copy.collider(handle));
      if (!a || !b) continue;
      const [first, second] = [copy.ownerOf(a).original, copy.ownerOf(b).original];
      if (host.solves?.(first, second)) continue;
      exact = false;
      // The engine also asks about pairs that are merely near, where no answer changes the path.
      if ((first === host.subject || second === host.subject) && this.touch(a, b))
        host.inexact(CAUSE);
    }
    return exact;
  }

  private touch(a: Collider, b: Collider): boolean {
    const { copy } = this;
    return copy.manifolds(a, b) > 0 || copy.world.intersectionPair(a, b);
  }
}
