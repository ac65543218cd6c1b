import { type Box, type Checkpoint, extend, type WorldView } from "truearc/adapter";
import { type Body, DYNAMIC, SLEEPING } from "../engine/internals.js";
import { endsOf, isEs, sleepsByIsland } from "../engine/version.js";
import type { ShadowRecorder } from "../shadow/shadow.js";
import type { ShadowWorld } from "../shadow/shadow-world.js";
import { updatedBox } from "../world/boxes.js";
import { islandsOf, type P2View } from "../world/view.js";
import { adopt, type P2Checkpoint, save } from "./checkpoints.js";
import { Fingerprinter, settingsHash } from "./fingerprints.js";

// The side channels: what bodies in a p2 world share without touching.
/** Which body has index 0. It is written by a removal that gives that to another. */
const FIRST_INDEX = {};
/** Written by any removal, and read once index 0 has begun to move. */
const REMOVALS = {};
/** p2 works out islands only in a step with a contact or a constraint somewhere. */
const ANY_CONTACT = {};

/** Lets a shadow be recorded, and last from frame to frame. */
export class P2Recorder implements ShadowRecorder {
  private shadow!: ShadowWorld;
  private fingerprinter!: Fingerprinter;
  /** Pairs of movers of which one has cast a ray at the other in the last step. */
  private readonly rayPairs: Body[] = [];

  open(shadow: ShadowWorld): void {
    const { world, host } = shadow;
    this.shadow = shadow;
    this.fingerprinter = new Fingerprinter(world);
    shadow.reach.onRay = (box, found) => this.noteRay(box, found);
    if (host.subject && isEs(world)) host.reads(FIRST_INDEX, host.subject);
  }

  step(): void {
    const { world, bodyList, host } = this.shadow;
    const byIsland = sleepsByIsland(world);
    const awake = byIsland && new Set(world.bodies.filter((copy) => copy.sleepState !== SLEEPING));
    while (this.rayPairs.pop());
    this.shadow.step();
    this.fingerprinter.forgetContacts();
    // A ray may find a body before or after it has moved, so its swept box holds both places.
    for (const { copy, swept } of host.traced ? bodyList.movers : []) {
      const { lowerBound: low, upperBound: high } = updatedBox(copy);
      extend(swept, low[0], low[1], high[0], high[1]);
    }
    if (!awake) return;
    const links = [...world.narrowphase.contactEquations, ...world.constraints];
    const held = new Set(links.flatMap(endsOf));
    for (const { body, copy } of bodyList.movers) {
      if (held.has(copy)) host.writes(ANY_CONTACT, body);
      else if (copy.type === DYNAMIC && copy.wantsToSleep) {
        // A contact elsewhere would make it an island of its own, and so put it to sleep. In a
        // recording, one that did may belong to an island that the game goes on to disturb.
        if (copy.sleepState !== SLEEPING || (host.persistent && awake.has(copy)))
          host.reads(ANY_CONTACT, body);
      }
    }
  }

  linksChanged(): void {
    this.fingerprinter = new Fingerprinter(this.shadow.world);
  }

  renumbered(body: Body, changesFirst: boolean): void {
    const { host } = this.shadow;
    host.writes(REMOVALS, body);
    if (!changesFirst) return;
    host.writes(FIRST_INDEX, body);
    host.reads(REMOVALS, body);
  }

  swept(copy: Body, box: Box): void {
    const { swept } = this.shadow.bodyList.of(copy);
    for (let side = 0; side < 4; side++) box[side] = swept[side];
    // A body that has left the world is nowhere from the next step on.
    if (!copy.world) swept.fill(Infinity, 0, 2).fill(-Infinity, 2);
  }

  fingerprint(copy: Body): number {
    const entry = this.shadow.bodyList.of(copy);
    entry.settings ??= settingsHash(copy, entry.removals);
    return this.fingerprinter.of(copy, entry.settings, false);
  }

  save(): Checkpoint {
    return save(this.shadow);
  }

  adopt(checkpoint: Checkpoint, bodies: readonly Body[]): boolean {
    return adopt(this.shadow, checkpoint as P2Checkpoint, bodies);
  }

  links(visit: (a: Body, b: Body) => void): void {
    const { world, bodyList } = this.shadow;
    const pair = (a: Body, b: Body) => {
      const first = bodyList.of(a);
      const second = first?.mover ? bodyList.of(b) : undefined;
      if (second?.mover) visit(first.body, second.body);
    };
    for (const pairs of [world.broadphase.result, this.rayPairs]) {
      for (let i = 0; i < pairs.length; i += 2) pair(pairs[i], pairs[i + 1]);
    }
    for (const link of world.constraints) pair(...endsOf(link));
    for (const link of world.springs) pair(link.bodyA, link.bodyB);
    if (!sleepsByIsland(world)) return;
    for (const island of new Set(islandsOf(world).values())) {
      for (let i = 1; i < island.length; i++) pair(island[0], island[i]);
    }
  }

  drop(copies: readonly Body[]): void {
    const { shadow } = this;
    const { bodyList } = shadow;
    const dropped = new Set(copies);
    shadow.keepLinks((link) => !endsOf(link).some((end) => dropped.has(end)));
    bodyList.forget(copies.map((copy) => bodyList.of(copy)));
    shadow.setDisabled(shadow.disabled);
    this.linksChanged();
  }

  resume(view: WorldView<Body>, changed: readonly Body[]): void {
    const { bodyList } = this.shadow;
    bodyList.view = view as P2View;
    // Had the end of a joint changed in any way that counts, so would its mover's fingerprint.
    const stale = changed
      .flatMap((body) => bodyList.get(body) ?? [])
      .filter(({ joined }) => !joined);
    if (stale.length) bodyList.forget(stale);
  }

  private noteRay(box: Box, found: Body[]): void {
    for (const { copy, swept } of this.shadow.bodyList.movers) {
      const [x, y] = copy.position;
      if (copy.ccdSpeedThreshold < 0 || x < box[0] || x > box[2] || y < box[1] || y > box[3])
        continue;
      extend(swept, ...box);
      for (const other of found) if (other !== copy) this.rayPairs.push(copy, other);
    }
  }
}
