import type { Vec } from "truearc";
import { type Box, emptyBox } from "truearc/adapter";
import { blankBody } from "../engine/copy.js";
import type { Body, World } from "../engine/internals.js";
import type { Contact } from "../world/contact-book.js";

/** A live body that a shadow holds, with all that the shadow keeps for it. */
export class Held {
  readonly contacts: Contact[] = [];
  /** Whether a search of the tree of movers can be after it. */
  sought = false;
  /** Its left side in the step under way, before any collider ran. */
  left = 0;
  /** Holds each place that its corner has had since. */
  readonly corners: Box = emptyBox();
  /** Its corner when Phaser would have built the tree of movers. */
  readonly loaded: Vec = { x: 0, y: 0 };
  /** The fingerprint of its settings, from when a recording asks for it until a rule changes them. */
  settings?: number;

  constructor(
    readonly live: Body,
    readonly copy: Body,
  ) {}
}

/**
 * The copies in one shadow. Each contact looks up several, which a Map would make as dear as the contact itself, and
 * a new property would slow Phaser's code. A copy is never drawn, so its `debugBodyColor` holds its place in a list.
 */
export class Copies {
  private byLive = new Map<Body, Held>();
  private list: Held[] = [];
  /** Copies are kept for the next time, since making one costs more than filling it. */
  private readonly spares = new WeakMap<Body, Held>();

  constructor(private readonly world: World) {}

  /** Gives a copy for the caller to fill. */
  add(live: Body): Body {
    let held = this.spares.get(live);
    if (!held) {
      held = new Held(live, blankBody(live, this.world));
      this.spares.set(live, held);
    }
    const { copy } = held;
    if (this.list[copy.debugBodyColor] !== held) copy.debugBodyColor = this.list.push(held) - 1;
    held.contacts.length = 0;
    held.settings = undefined;
    this.byLive.set(live, held);
    return copy;
  }

  /** The copy of a live body, if it has one. */
  copyOf(live: Body): Body | undefined {
    return this.byLive.get(live)?.copy;
  }

  heldAs(copy: Body): Held {
    return this.list[copy.debugBodyColor];
  }

  /** The live body behind a copy. A live body is its own. */
  original(body: Body): Body {
    return body.world === this.world ? this.heldAs(body).live : body;
  }

  delete(live: Body): void {
    this.byLive.delete(live);
  }

  clear(): void {
    this.byLive = new Map();
    this.list = [];
  }
}
