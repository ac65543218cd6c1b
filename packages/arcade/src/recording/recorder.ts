import type { Box, WorldView } from "truearc/adapter";
import { type Body, isBody, isMover, type Part } from "../engine/internals.js";
import type { ArcadeShadow, ShadowRecorder } from "../shadow/shadow.js";
import { heldAs, original } from "../world/held.js";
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
    if (isMover(b) || this.shadow.copies.statics.includes(b)) this.meetings.push(a, b);
  }

  swept(copy: Part, box: Box): void {
    if (!isMover(copy)) return void Object.assign(box, boxOf(copy));
    const { corners } = heldAs(copy);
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
    const held = heldAs(copy);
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
    this.shadow.copies.delete(copies.filter(isBody).map(original));
    this.shadow.arrange();
  }

  resume(view: WorldView<Part>, changed: readonly Part[]): void {
    const { shadow } = this;
    shadow.copies.delete(changed.filter(isBody));
    // Colliders and groups are among the settings, so those are as they were.
    shadow.view = view as ArcadeView;
    shadow.tree.open(shadow.host, shadow.standIns.seeks);
  }
}
