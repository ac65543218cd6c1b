import { fingerprint } from "../../adapter/fingerprint.js";
import type { Fingerprints } from "../../adapter/scene.js";
import type { Box } from "../../math/box.js";
import type { Survey } from "../survey.js";
import { coverageOf } from "./agreement.js";

interface Entry<B> {
  readonly body: B;
  box: Box;
  fixed: boolean;
  hash: number;
  /** The number of the last update that found it. */
  seen: number;
}

/** What has become of the still bodies since the last look. */
export interface StillChange<B> {
  /** Bodies that are newly fixed, are no longer, or were changed. */
  fixed: B[];
  /** Where a recorded body would now meet something else than it did. */
  places: Box[];
}

/** The fixed and the sleeping bodies, as recordings take them to be. */
export class StillBodies<B> {
  private readonly entries = new Map<B, Entry<B>>();
  /** The entries by their place in the last scene, which mostly spares the look-up. */
  private order: (Entry<B> | undefined)[] = [];
  private updates = 0;

  get known(): boolean {
    return this.updates > 0;
  }

  update(survey: Survey<B>, isRecorded: (body: B) => boolean): StillChange<B> {
    const { scene } = survey;
    const fingerprints = scene.fingerprints as Fingerprints<B>;
    const { entries, order } = this;
    const change: StillChange<B> = { fixed: [], places: [] };
    const seen = ++this.updates;
    let count = 0;

    for (let i = 0; i < scene.bodies.length; i++) {
      const body = scene.bodies[i];
      const activity = survey.activity(body);
      if (activity === "active") continue;
      let entry = order[i]?.body === body ? order[i] : entries.get(body);
      if (!entry && isRecorded(body)) continue;
      const fixed = activity === "fixed";
      // A recording holds any sleeper that it meets, so of the others only the place matters.
      const box = fixed ? undefined : scene.bounds(body);
      const coverage = box ? 0 : coverageOf(survey, body);
      const hash = box
        ? fingerprint.add(box[0]).add(box[1]).add(box[2]).add(box[3]).take()
        : fingerprints.of(body) ^ coverage;
      if (!entry || entry.hash !== hash || entry.fixed !== fixed) {
        if (entry?.fixed) change.places.push(entry.box);
        if (fixed || entry?.fixed) change.fixed.push(body);
        entry = { body, box: box ?? scene.bounds(body), fixed, hash, seen: 0 };
        entries.set(body, entry);
        change.places.push(entry.box);
      }
      if (entry.seen !== seen) count++;
      entry.seen = seen;
      order[i] = entry;
    }

    order.length = scene.bodies.length;
    if (count === entries.size) return change;
    for (const entry of entries.values()) {
      if (entry.seen === seen) continue;
      this.forget(entry.body);
      if (!entry.fixed) continue;
      change.fixed.push(entry.body);
      change.places.push(entry.box);
    }
    return change;
  }

  /** Takes a body out of the still bodies with no change reported, as a recording now holds it. */
  forget(body: B): void {
    if (this.entries.delete(body)) this.order = [];
  }

  clear(): void {
    this.entries.clear();
    this.order = [];
    this.updates = 0;
  }
}
