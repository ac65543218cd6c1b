import { BodyMap, type Box } from "truearc/adapter";
import { copyPart } from "./copy.js";
import { type Body, meets } from "./internals.js";

/** The copies of live bodies, and of their parts, that one shadow holds. */
export class Replica extends BodyMap<Body> {
  constructor(private readonly midStep: () => boolean) {
    super();
  }

  /**
   * Copies a body. A `fixed` compound may be a whole level, so it starts with its hull and one part
   * (without which the hull itself would collide) and gets the others as they are reached.
   */
  copyBody(body: Body, fixed = false): Body {
    this.copyParts(body, fixed ? body.parts.slice(0, 2) : body.parts);
    return this.copyOf(body);
  }

  /** The copy of a part of a body that has been copied. */
  partOf(part: Body): Body {
    if (!this.copies.has(part)) this.copyParts(part.parent, [part]);
    return this.copyOf(part);
  }

  /** Makes sure that a copied body has all its parts that meet a box. */
  reach(body: Body, box: Box): void {
    const { parts } = body;
    if (parts.length < 3 || (this.copies.get(body) ?? body).parts.length === parts.length) return;
    const missing = parts.filter((part) => meets(part, box) && !this.copies.has(part));
    if (missing.length) this.copyParts(body, missing);
  }

  private copyParts(body: Body, parts: Body[]): void {
    for (const part of parts) {
      const copy = this.add(part, copyPart(part, this.midStep()));
      copy.parent = this.copyOf(body);
      copy.parts = [copy];
    }
    if (body.parts.length === 1) return;
    this.copyOf(body).parts = body.parts.filter((part) => this.copies.has(part)).map(this.copyOf);
  }
}
