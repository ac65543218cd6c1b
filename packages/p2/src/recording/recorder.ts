import type { Box, Checkpoint, WorldView } from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import { endsOf, sleepsByIsland } from "../engine/version.js";
import type { ShadowRecorder } from "../shadow/shadow.js";
import type { ShadowWorld } from "../shadow/shadow-world.js";
import { islandsOf, type P2View } from "../world/view.js";
import { adopt, type P2Checkpoint, save } from "./checkpoints.js";
import { Fingerprinter } from "./fingerprints.js";
import { SideChannels } from "./side-channels.js";

/** Lets a shadow be recorded, and last from frame to frame. */
export class P2Recorder implements ShadowRecorder {
  private shadow!: ShadowWorld;
  private sideChannels!: SideChannels;
  private fingerprinter!: Fingerprinter;

  open(shadow: ShadowWorld): void {
    const { world, bodyList, host } = shadow;
    this.shadow = shadow;
    this.sideChannels = new SideChannels(world, bodyList, host);
    this.fingerprinter = new Fingerprinter(world, bodyList.view.boxes);
  }

  beforeStep(): void {
    this.sideChannels.beforeStep();
  }

  afterStep(): void {
    this.sideChannels.afterStep();
    this.fingerprinter.forgetContacts();
  }

  linksChanged(): void {
    this.fingerprinter.forgetLinks();
  }

  renumbered(body: Body, changesFirst: boolean): void {
    this.sideChannels.removed(body, changesFirst);
  }

  swept(copy: Body, box: Box): void {
    const { swept } = this.shadow.bodyList.of(copy);
    for (let side = 0; side < 4; side++) box[side] = swept[side];
    // A body that has left the world is nowhere from the next step on.
    if (!copy.world) swept.fill(Infinity, 0, 2).fill(-Infinity, 2);
  }

  fingerprint(copy: Body): number {
    return this.fingerprinter.of(copy, this.shadow.bodyList.of(copy).returns, false);
  }

  save(): Checkpoint {
    return save(this.shadow);
  }

  adopt(checkpoint: Checkpoint, bodies: readonly Body[]): boolean {
    return adopt(this.shadow, checkpoint as P2Checkpoint, bodies);
  }

  links(visit: (a: Body, b: Body) => void): void {
    const { world, bodyList, rayPairs } = this.shadow;
    const pair = (a: Body, b: Body) => {
      const first = bodyList.of(a);
      const second = first?.mover ? bodyList.of(b) : undefined;
      if (second?.mover) visit(first.body, second.body);
    };
    for (const pairs of [world.broadphase.result, rayPairs]) {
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
    shadow.keepDisabled((a, b) => shadow.isMover(a) || shadow.isMover(b));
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
}
