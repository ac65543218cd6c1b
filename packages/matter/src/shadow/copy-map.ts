import { BodyMap, type Box } from "truearc/adapter";
import { copyPart } from "../engine/copy-body.js";
import { type Body, meets } from "../engine/internals.js";

/** The copies of live bodies, and of their parts, that one shadow or checkpoint holds. */
export class CopyMap extends BodyMap<Body> {
  /** `prepare` is called with each new copy of a part, and the live one. */
  constructor(private readonly prepare?: (copy: Body, part: Body) => void) {
    super();
  }

  /** Copies a live body with all its parts, or with `source` one of that map's copies. */
  copyBody(body: Body, source?: CopyMap): Body {
    const copy = this.copy(body, source);
    for (let i = 1; i < body.parts.length; i++) {
      const part = this.copy(body.parts[i], source);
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
    const copy = this.copy(body);
    if (body.parts.length > 1) this.addParts(body, [body.parts[1]]);
    return copy;
  }

  /** The copy of a live part. Its body is copied too, if it has not been. */
  readonly partOf = (part: Body): Body => {
    if (!this.copies.has(part.parent)) this.copyBody(part.parent);
    if (!this.copies.has(part)) this.addParts(part.parent, [part]);
    return this.copyOf(part);
  };

  /** Makes sure that a copied body has all its parts that meet a box. */
  reach(body: Body, copy: Body, box: Box): void {
    if (copy.parts.length === body.parts.length) return;
    const missing = body.parts.filter((part) => meets(part, box) && !this.copies.has(part));
    if (missing.length) this.addParts(body, missing);
  }

  private copy(part: Body, source?: CopyMap): Body {
    const original = source ? source.original(part) : part;
    const copy = this.add(original, copyPart(part));
    this.prepare?.(copy, original);
    return copy;
  }

  private addParts(body: Body, parts: Body[]): void {
    const parent = this.copyOf(body);
    for (const part of parts) this.copy(part).parent = parent;
    parent.parts.length = 1;
    for (const part of body.parts) {
      const copy = part !== body && this.copies.get(part);
      if (copy) parent.parts.push(copy);
    }
  }
}
