import type { Binding } from "../binding/binding.js";
import { optional, readFunction } from "../input/read.js";
import { reachOf } from "../math/outline.js";
import type { Conditions } from "./conditions.js";
import type { PathOptions } from "./options.js";
import { terrainOf } from "./terrain.js";

/** The options `until` and `solidAt` as one test of whether a path ends, if either is given. */
export function readUntil<B>(
  binding: Binding<B>,
  body: B,
  options: PathOptions<B, unknown>,
): Conditions<B>["until"] {
  const until = optional(readFunction, "until", options.until);
  const solidAt = optional(readFunction, "solidAt", options.solidAt);
  if (!until && !solidAt) return undefined;
  const { copy } = binding.adapter;
  // An adapter that knows only flight knows no shapes, so its bodies are points.
  const radius = solidAt && copy ? reachOf(copy.outlines(body, true), copy.read(body)) : 0;
  const entryIn = solidAt && terrainOf(solidAt, radius).entries();
  return (path, step) => !!(entryIn?.(path, step) || until?.(path.state(step)));
}
