import type { Doubt } from "../flight/doubt.js";
import { readVec } from "../input/read.js";
import { type Hit, hitData, type Path } from "../predict/path.js";
import type { Miss, Shot } from "./shot.js";

export function toJSON(this: object): object {
  const data: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(this)) {
    if (value === undefined || typeof value === "function") continue;
    if (key === "ignore" || key === "rules") continue;
    if (key === "hit") data[key] = hitData(value as Hit);
    else if (key === "doubts") data[key] = (value as Doubt[]).map(({ body: _, ...rest }) => rest);
    else if (key === "path") data[key] = (value as Path).toJSON();
    else if (key === "closest") data[key] = toJSON.call(value);
    else if (key === "forceEachStep") data[key] = readVec(key, value);
    else data[key] = value;
  }
  return data;
}

/** It is not enumerable, so that a Shot stays a set of options, and one with no bodies can be cloned. */
const METHOD: PropertyDescriptor = { value: toJSON, configurable: true, writable: true };

/** Gives an answer its `toJSON`, as it is handed to the user. */
export function withToJSON<A extends Shot<unknown> | Miss<unknown>>(answer: A): A {
  if (!answer.ok && answer.closest) withToJSON(answer.closest);
  return Object.defineProperty(answer, "toJSON", METHOD);
}
