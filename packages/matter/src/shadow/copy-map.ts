import { BodyMap } from "truearc/adapter";
import { copyPart } from "../engine/copy-body.js";
import type { Body } from "../engine/internals.js";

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

  /** The copy of a live part. Its body is copied too, if it has not been. */
  readonly partOf = (part: Body): Body => {
    if (!this.copies.has(part.parent)) this.copyBody(part.parent);
    if (!this.copies.has(part)) this.copy(part).parent = this.copyOf(part.parent);
    return this.copyOf(part);
  };

  /** Copies one part, or a compound without its parts. */
  copy(part: Body, source?: CopyMap): Body {
    const original = source ? source.original(part) : part;
    const copy = this.add(original, copyPart(part));
    this.prepare?.(copy, original);
    return copy;
  }
}
