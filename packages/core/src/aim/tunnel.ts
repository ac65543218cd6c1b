import type { Outline } from "../engine.js";
import { boxAround } from "../kit/box.js";
import type { Hit, Recording } from "../path.js";
import { between, distance, plus, type Vec } from "../vector.js";
import { contains, crossing } from "../world/outline.js";
import type { Launcher } from "./launcher.js";
import type { Shot } from "./shot.js";
import { samplesBetween } from "./terrain.js";

/** Engines report a touch, and push the body back out, within this many steps of it. */
export const OVERRUN = 3;

/** Steps that are asked about at once, since most of a path is far from any wall. */
const STRETCH = 8;

/** p2 sees a thin wall only while a circle's rim is inside it, so probes also stand this many radii off. */
const RIM = 0.98;

/**
 * The wall that a shot's path gets through only because no step ends where the engine would see it,
 * if any. Engines with no swept test allow that, but nobody asks for it. `target` is no wall.
 */
export function tunnelled<B>(
  launcher: Launcher<B>,
  path: Recording<B>,
  shot: Shot<B>,
  target?: B,
): Hit<B> | undefined {
  const { world } = launcher;
  const { radius } = world;
  const census = world.census(0);
  const last = Math.min(shot.hit?.step ?? shot.steps, path.steps);
  const hits = [...path.hits, shot.hit];
  const shapes = new Map<B, Outline[]>();
  const suspects: [wall: B, probes: Vec[]][] = [];

  const at = (step: number) => path.track.get(Math.min(step, last));

  /** The walls that the body comes near between two steps. */
  function wallsNear(first: number, end: number): Set<B> {
    const middle = between(at(first), at(end), 0.5);
    let range = 0;
    for (let step = first; step <= end; step++) range = Math.max(range, distance(middle, at(step)));
    const walls = new Set<B>();
    census.scene.near(boxAround(middle, range + radius), (body) => {
      if (body !== target && census.isFixed(body)) walls.add(body);
    });
    return walls;
  }

  for (let step = 1; step < last + 1; step++) {
    if (step % STRETCH === 1 && !wallsNear(step - 1, step - 1 + STRETCH).size) {
      step += STRETCH - 1;
      continue;
    }
    const [from, to] = [at(step - 1), at(step)];
    for (const wall of wallsNear(step - 1, step)) {
      if (hits.some((hit) => hit?.body === wall && Math.abs(hit.step - step) <= OVERRUN)) continue;
      const probes = samplesBetween(from, to, 2 * radius).slice(0, -1);
      const outlines = shapes.get(wall) ?? world.context.adapter.outlines(wall);
      shapes.set(wall, outlines);
      for (const outline of outlines) {
        const spot = crossing(outline, from, to);
        if (!spot || contains(outline, to)) continue;
        for (const off of [0, RIM, -RIM]) probes.push(plus(spot.point, spot.normal, off * radius));
      }
      suspects.push([wall, probes]);
    }
  }

  // Only the engine knows its filters, so it is asked what the body would touch. That overwrites `path`.
  for (const [wall, probes] of suspects) {
    for (const probe of probes) {
      const hit = launcher.hitsAt(probe).find((each) => each.solid && each.body === wall);
      if (hit) return hit;
    }
  }
  return undefined;
}
