import { fingerprint } from "../../adapter/fingerprint.js";
import type { Fingerprints } from "../../adapter/world-view.js";
import type { Box } from "../../math/box.js";
import type { GameView } from "../game-view.js";
import { coverageOf } from "./agreement.js";

interface Entry<B> {
  readonly body: B;
  box: Box;
  fixed: boolean;
  /** Whether `hash` is of all that others may notice, and not just of the box. */
  whole: boolean;
  hash: number | undefined;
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

/**
 * The fixed and the sleeping bodies, as recordings take them to be. A recording holds any sleeper that it meets,
 * so of the others only the place matters. In a world view that has `still`, so it is with fixed bodies that none has reached.
 */
export class StillBodies<B> {
  private readonly entries = new Map<B, Entry<B>>();
  /** The entries by their place in the last world view, which mostly spares the look-up. */
  private order: (Entry<B> | undefined)[] = [];
  private readonly reached = new Set<B>();
  /** That of the still bodies' places, while the entries are known to be just those bodies. */
  private revision?: number;
  private updates = 0;

  get known(): boolean {
    return this.updates > 0;
  }

  update(game: GameView<B>, isRecorded: (body: B) => boolean): StillChange<B> {
    const { entries, order } = this;
    const { bodies, still } = game.view;
    const change: StillChange<B> = { fixed: [], places: [] };
    const seen = ++this.updates;
    const revision = game.movesStillBodies ? undefined : still?.revision;
    if (revision !== undefined && revision === this.revision) {
      for (const body of this.reached) {
        const entry = entries.get(body);
        if (entry) this.compare(game, entry, game.isFixed(body), change);
      }
      return change;
    }
    this.revision = revision;

    let count = 0;
    for (let i = 0; i < bodies.length; i++) {
      const body = bodies[i];
      const activity = game.activity(body);
      if (activity === "active") continue;
      let entry = order[i]?.body === body ? order[i] : entries.get(body);
      if (!entry && isRecorded(body)) continue;
      entry ??= this.add(game, body);
      this.compare(game, entry, activity === "fixed", change);
      if (entry.seen !== seen) count++;
      entry.seen = seen;
      order[i] = entry;
    }

    order.length = bodies.length;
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

  /** To be called when a recording copies a fixed body. */
  reach(game: GameView<B>, body: B): void {
    const entry = game.view.still && this.entries.get(body);
    if (!entry || entry.whole) return;
    this.reached.add(body);
    entry.fixed = entry.whole = true;
    entry.hash = hashOf(game, entry);
  }

  /** Takes a body out of the still bodies with no change reported, as a recording now holds it. */
  forget(body: B): void {
    if (this.entries.delete(body)) this.order = [];
    this.reached.delete(body);
  }

  /** To be called when a still body has ceased to be recorded. */
  expectNewcomer(): void {
    this.revision = undefined;
  }

  clear(): void {
    this.entries.clear();
    this.reached.clear();
    this.order = [];
    this.revision = undefined;
    this.updates = 0;
  }

  private add({ view }: GameView<B>, body: B): Entry<B> {
    const entry = {
      body,
      box: view.bounds(body),
      fixed: false,
      whole: false,
      hash: undefined,
      seen: 0,
    };
    this.entries.set(body, entry);
    return entry;
  }

  private compare(
    game: GameView<B>,
    entry: Entry<B>,
    fixed: boolean,
    change: StillChange<B>,
  ): void {
    entry.whole = fixed && (entry.whole || !game.view.still);
    const hash = hashOf(game, entry);
    if (hash === entry.hash && fixed === entry.fixed) return;
    if (entry.fixed) change.places.push(entry.box);
    if (fixed || entry.fixed) change.fixed.push(entry.body);
    entry.box = game.view.bounds(entry.body);
    entry.fixed = fixed;
    entry.hash = hash;
    change.places.push(entry.box);
  }
}

function hashOf<B>(game: GameView<B>, { body, whole }: Entry<B>): number {
  const { view } = game;
  if (whole) return (view.fingerprints as Fingerprints<B>).of(body) ^ coverageOf(game, body);
  const box = view.bounds(body);
  return fingerprint.add(box[0]).add(box[1]).add(box[2]).add(box[3]).take();
}
