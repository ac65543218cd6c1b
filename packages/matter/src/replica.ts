import type { Box } from "truearc/adapter";
import { copyFixedPart, copyPart, spendForces } from "./copy.js";
import { type Body, meets } from "./internals.js";

/** The copies of live bodies, and of their parts, that one shadow or checkpoint holds. */
export class Replica {
  copies = new Map<Body, Body>();
  private originals = new Map<Body, Body>();
  /** True while bodies are being copied from the middle of a step. */
  midStep = false;
  /** Whether copies are made from those of earlier runs. Not where the game's code may have kept or replaced their vectors. */
  reuses = false;
  /** By live part, those copies: the ones with shapes of their own, and the ones without. */
  private readonly spares = new WeakMap<Body, Body>();
  private readonly fixedSpares = new WeakMap<Body, Body>();

  /** `sharesShapes`: whether the copy of a fixed body may use the live one's vertices. */
  constructor(private readonly sharesShapes = false) {}

  /** The copy of a live body that is known to have one. */
  readonly copyOf = (body: Body): Body => this.copies.get(body) as Body;

  /** The live body behind a copy. A live body is its own. */
  readonly original = (copy: Body): Body => this.originals.get(copy) ?? copy;

  /** Copies a live body with all its parts, or with `source` one of that replica's copies. */
  copyBody(body: Body, source?: Replica): Body {
    const copy = this.add(body, this.wholePart(body, source), source);
    for (let i = 1; i < body.parts.length; i++) {
      const part = this.add(body.parts[i], this.wholePart(body.parts[i], source), source);
      part.parent = copy;
      copy.parts.push(part);
    }
    return copy;
  }

  /**
   * Copies a fixed body. A compound may be a whole level, so it starts with its hull and one part
   * (without which the hull itself would collide) and gets the others as they are reached.
   */
  copyFixed(body: Body): Body {
    const copy = this.add(body, this.fixedPart(body));
    if (body.parts.length > 1) this.addParts(body, [body.parts[1]]);
    return copy;
  }

  /** The copy of a part of a body that has been copied. */
  partOf(part: Body): Body {
    if (!this.copies.has(part)) this.addParts(part.parent, [part]);
    return this.copyOf(part);
  }

  /** Makes sure that a copied body has all its parts that meet a box. */
  reach(body: Body, copy: Body, box: Box): void {
    if (copy.parts.length === body.parts.length) return;
    const missing = body.parts.filter((part) => meets(part, box) && !this.copies.has(part));
    if (missing.length) this.addParts(body, missing);
  }

  forget(copy: Body): void {
    for (const part of copy.parts) {
      this.copies.delete(this.original(part));
      this.originals.delete(part);
    }
  }

  clear(): void {
    this.copies = new Map();
    this.originals = new Map();
  }

  private add(part: Body, copy: Body, source?: Replica): Body {
    const original = source ? source.original(part) : part;
    if (this.midStep) spendForces(copy);
    this.copies.set(original, copy);
    this.originals.set(copy, original);
    return copy;
  }

  private wholePart(part: Body, source?: Replica): Body {
    if (!this.reuses) return copyPart(part);
    const original = source ? source.original(part) : part;
    const copy = copyPart(part, this.spares.get(original));
    this.spares.set(original, copy);
    return copy;
  }

  private fixedPart(part: Body): Body {
    if (!this.sharesShapes) return this.wholePart(part);
    if (!this.reuses) return copyFixedPart(part);
    const copy = copyFixedPart(part, this.fixedSpares.get(part));
    this.fixedSpares.set(part, copy);
    return copy;
  }

  private addParts(body: Body, parts: Body[]): void {
    const parent = this.copyOf(body);
    for (const part of parts) this.add(part, this.fixedPart(part)).parent = parent;
    parent.parts.length = 1;
    for (const part of body.parts) {
      const copy = part !== body && this.copies.get(part);
      if (copy) parent.parts.push(copy);
    }
  }
}
