import type { Box, WorldView } from "truearc/adapter";
import { type Body, isBody, isMover, type Part } from "../engine/internals.js";
import type { ArcadeShadow, ShadowRecorder } from "../shadow/shadow.js";
import { boxOf } from "../world/outlines.js";
import type { ArcadeView } from "../world/view.js";
import { settingsOf, withMotion } from "./bodies.js";
import { treeFingerprint } from "./fingerprints.js";

/** What lets an Arcade shadow be recorded, and be held against recordings. */
export class ArcadeRecorder implements ShadowRecorder {
  /** The live bodies that were found in each other in the last step, two by two. */
  private meetings: Body[] = [];
  private tree?: number;

  constructor(private readonly shadow: ArcadeShadow) {}

  open(): void {
    const { host, hook } = this.shadow;
    this.meetings = [];
    this.tree = host.stillOnly && !host.subject ? treeFingerprint(hook.world) : undefined;
  }

  beginStep(): void {
    if (this.meetings.length) this.meetings.length = 0;
  }

  met(a: Body, b: Body): void {
    const { host, statics } = this.shadow;
    if (host.stillOnly && (isMover(b as Part) || statics.has(b))) this.meetings.push(a, b);
  }

  swept(copy: Part, box: Box): void {
    if (!isMover(copy)) return void Object.assign(box, boxOf(copy));
    const { corners } = this.shadow.copies.heldAs(copy);
    const { position, width, height, halfWidth, halfHeight, isCircle } = copy;
    // A circle's radius is half its width, however high its box is. A rule may have moved it after the step.
    const bulge = isCircle ? Math.max(0, halfWidth - halfHeight) : 0;
    box[0] = Math.min(corners[0], position.x);
    box[1] = Math.min(corners[1], position.y) - bulge;
    box[2] = Math.max(corners[2], position.x) + width;
    box[3] = Math.max(corners[3], position.y) + height + bulge;
  }

  fingerprint(copy: Part): number {
    if (!isBody(copy)) return 0;
    const held = this.shadow.copies.heldAs(copy);
    held.settings ??= settingsOf(copy, held.live);
    return withMotion(copy, held.settings);
  }

  channels(): number {
    return this.tree as number;
  }

  links(visit: (a: Part, b: Part) => void): void {
    const { meetings } = this;
    for (let i = 0; i < meetings.length; i += 2) visit(meetings[i], meetings[i + 1]);
  }

  drop(copies: readonly Part[]): void {
    const { shadow } = this;
    for (const copy of copies.filter(isBody)) shadow.copies.delete(shadow.copies.original(copy));
    const held = (body: Body) => shadow.copies.copyOf(body);
    shadow.movers = shadow.movers.filter(held);
    shadow.statics = new Set([...shadow.statics].filter(held));
    shadow.displaced = shadow.displaced.filter(held);
    shadow.arrange();
  }

  resume(view: WorldView<Part>, changed: readonly Part[]): void {
    const { shadow } = this;
    for (const body of changed.filter(isBody)) shadow.copies.delete(body);
    // Colliders and groups are among the settings, so those are as they were.
    shadow.view = view as ArcadeView;
    shadow.order.open(shadow.host);
  }
}
