import type { Outline } from "truearc/adapter";
import { type Body, copyVec } from "../engine/internals.js";

/** A body's solid shapes, or with `sensors` all of them. A compound's first part is only its hull. */
export function outlinesOf({ parts }: Body, sensors?: boolean): Outline[] {
  return (parts.length > 1 ? parts.slice(1) : parts)
    .filter((part) => sensors || !part.isSensor)
    .map((part) => ({ points: part.vertices.map(copyVec), radius: 0, closed: true }));
}
