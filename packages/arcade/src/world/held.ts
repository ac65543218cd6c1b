// What ties a shadow's copies to the live parts that they stand for.
import type { Vec } from "truearc";
import { type Box, type ContactChange, clone, emptyBox, type Reason } from "truearc/adapter";
import { type Body, isBody, isMover, type Part, type Tile } from "../engine/internals.js";
import type { Wall } from "./outlines.js";

/** Two parts can have a contact of each kind. Each side of the bounds is its own. */
export type Kind = "solid" | "sensor" | Wall;

/** A contact between live parts. `a` is a mover. */
export interface Contact {
  readonly a: Body;
  readonly b: Part;
  readonly kind: Kind;
  /** The step in which it began, as its book counts. */
  readonly since: number;
  /** The last step in which it was there, and what rules did to it then. */
  step: number;
  change: ContactChange | undefined;
}

/** A live body that a shadow holds, with all that the shadow keeps for it. */
export class Held {
  readonly contacts: Contact[] = [];
  /** Why a static body puts those that meet it in doubt, if it does. */
  doubt: Reason | undefined = undefined;
  /** False if nobody has to hear of its contacts, but for one that brings it the shot's push or takes that on. */
  heeded = true;
  /** Whether that push has reached it. */
  stirred = false;
  /** Whether a search of the tree of movers can be after it. */
  sought = false;
  /** Its left side in the step under way, before any collider ran. */
  left = 0;
  /** Holds each place that its corner has had since. */
  readonly corners: Box = emptyBox();
  /** Its corner when Phaser would have built the tree of movers. */
  readonly loaded: Vec = { x: 0, y: 0 };
  /** The fingerprint of its settings, from when a recording asks for it until a rule changes them. */
  settings: number | undefined = undefined;

  constructor(
    readonly live: Body,
    readonly copy: Body,
  ) {
    // Each contact looks this up, which a Map would make as dear as the contact itself, and a new property would
    // slow Phaser's code. A copy is never drawn, so it has a field to spare.
    copy.debugShowBody = this as never;
  }
}

export const heldAs = (copy: Body): Held => copy.debugShowBody as never;

export const isCopy = (body: Body): boolean => heldAs(body) instanceof Held;

/** A solid contact has begun between a mover and another part. */
export function passPush(a: Body, b: Part): void {
  if (isCopy(a) && isMover(b)) heldAs(a).stirred = heldAs(b).stirred ||= heldAs(a).stirred;
}

const liveTiles = new WeakMap<Part, Tile>();

/** The live part behind a copy. A live part is its own. */
export function original<P extends Part>(part: P): P {
  if (isBody(part)) return (isCopy(part) ? heldAs(part).live : part) as P;
  return (liveTiles.get(part) ?? part) as P;
}

export function copyTile(tile: Tile): Tile {
  const copy = clone(tile);
  liveTiles.set(copy, original(tile));
  return copy;
}

/** A tile that collides like this one, and calls nothing. */
export function muted(tile: Tile): Tile {
  const layer = Object.assign(clone(tile.layer), { callbacks: [] });
  return Object.assign(copyTile(tile), { collisionCallback: undefined, layer });
}
