import { lastBits, type Reason, type ShadowHost } from "truearc/adapter";
import { hiddenStateOf } from "../engine/hidden-state.js";
import { type Body, DYNAMIC, FIXED, SOFT_FRAME } from "../engine/internals.js";
import { sleepRuleOf } from "../flight/sleep.js";
import type { Live } from "../world/live.js";
import { hasLeftContact, type RapierView } from "../world/view.js";
import type { Copy } from "./copy.js";
import type { CopyRef } from "./copy-ref.js";

const engineDoubt = (message: string): Reason => ({ cause: "engine", message });

const SEVERAL_CONTACTS = lastBits(
  "A body has two contacts or joints at once, and a snapshot of Rapier 0.19 loses the order in which they are solved",
  "Rapier 0.20 and later keep it.",
);

const LEFT_CONTACT = engineDoubt(
  "A body was disabled while it touched something, and Rapier 0.19 goes on solving that contact on some other body. Remove the body, or move it clear for a step first.",
);

const STALE_SWEEP = engineDoubt(
  "A fast body nears a fixed one that was added or changed since the last launch, which Rapier 0.20's sweeps can miss. Give a launch, or use Rapier 0.21.",
);

const CHANGED_JOINT = engineDoubt(
  "A joint may have been added or removed since the last step, and a snapshot does not say which bodies then sleep together. Step once before predicting.",
);

const JOINTS_OFF = engineDoubt(
  "A contact has woken a joined body that the game put to sleep, and Rapier leaves its joints off until some body is edited. Call sleep() on all bodies of an island together.",
);

const WAITING_TEAR = engineDoubt(
  "A soft body is to tear in the next step, and Rapier's snapshot leaves that out. Step once before predicting.",
);

const TORN = lastBits("A snapshot does not keep all that Rapier knows of a torn soft body");

/** Tells the host where a copy may go wrong for want of what a snapshot leaves out. */
export class SnapshotDoubts {
  /** True if the live world is to get a launch too, which brings its sweeps and its joints up to date. */
  launched = false;
  /** True if the copy's islands may lack a joint that is newer than the last step. */
  private readonly mayMissJoint: boolean;
  /** True if they may still have a joint between two movers that has gone since then. */
  private readonly keepsJoint: boolean;
  /** The first step at which each body's sleep timer can have run out. */
  private readonly due = new Map<CopyRef, number>();
  /** The movers, until the first step has shown which of them are forced. */
  private readonly unchecked: CopyRef[];
  /** A recording stays in doubt, since the live world may differ from it in ways that do not show. */
  private lasting?: Reason;

  constructor(
    private readonly live: Live,
    private readonly copy: Copy,
    private readonly host: ShadowHost<Body>,
    movers: readonly CopyRef[],
  ) {
    const { journal, build } = live;
    this.unchecked = [...movers];
    this.mayMissJoint = journal.mayHaveEditedAny || journal.rejoined.length > 0;
    this.keepsJoint = journal.hasPartedMovers;
    if (movers.some((ref) => hasLeftContact(copy, ref))) this.raise(LEFT_CONTACT);
    for (const ref of movers) if (ref.type === SOFT_FRAME) this.checkTears(ref);
    // A joint that went before the predictor was made may have left its two ends in one island.
    if (live.steps || !build.modern) return;
    const loose = movers.filter((ref) => ref.type !== FIXED);
    if (loose.length > 1 && copy.hasLostJoints) this.raise(CHANGED_JOINT);
  }

  beforeMove(mover: CopyRef, view: RapierView): void {
    const { build, journal } = this.live;
    if (!build.cachesTargets || this.launched || !mover.maySweep(view.timestep)) return;
    view.fixturesIn(mover.reach(view), ({ ref }) => {
      if (journal.unswept.has(ref)) this.raise(STALE_SWEEP, mover);
    });
  }

  afterStep(moved: readonly CopyRef[]): void {
    const { live, host } = this;
    for (const mover of moved) {
      const reason = this.doubtAbout(mover);
      if (reason) this.raise(reason, mover);
    }
    for (const mover of this.unchecked.splice(0)) {
      const launched = this.launched && mover.original === host.subject;
      const reason = live.pushes.doubt(mover.source, live.steps, mover.forced, launched);
      if (reason) this.raise(reason, mover);
    }
    if (this.lasting) host.doubt(this.lasting);
  }

  private doubtAbout(mover: CopyRef): Reason | false {
    const { copy, live } = this;
    if (!live.build.modern) {
      // Each piece of a polyline or a mesh makes a contact of its own.
      const count = mover.type === DYNAMIC ? mover.joints + copy.touching(mover).length : 0;
      return count > 1 && SEVERAL_CONTACTS;
    }
    if (this.keepsJoint && this.isKeptAwake(mover)) return CHANGED_JOINT;
    if (!mover.joints) return false;
    if (this.mayMissJoint && this.sleepsApart(mover)) return CHANGED_JOINT;
    // The live solver may be going on without the joints of a body that the game once put to sleep.
    const isWokenIn = ({ forcedSleep }: Copy | Live) => forcedSleep.woken.has(mover.body.handle);
    return (isWokenIn(copy) || (!this.launched && isWokenIn(live))) && JOINTS_OFF;
  }

  private raise(reason: Reason, ref?: CopyRef): void {
    this.host.doubt(reason, ref?.original);
    if (!this.host.subject) this.lasting = reason;
  }

  private checkTears(ref: CopyRef): void {
    const handle = ref.source.rigid?.softBody() ?? null;
    const soft = handle !== null && this.live.world.getSoftBody(handle);
    if (!soft) return;
    if (soft.hasPendingTears()) this.raise(WAITING_TEAR);
    else if (soft.origin() !== null || soft.pieces().length) this.raise(TORN, ref);
  }

  /** Joined bodies sleep and wake together, unless the copy's islands have missed their joint. */
  private sleepsApart(ref: CopyRef): boolean {
    let apart = false;
    this.copy.jointsOf(ref, (other) => {
      apart ||= ref.movable && other.movable && other.awake !== ref.awake;
    });
    return apart;
  }

  /** Whether a body is ready to sleep and only its island keeps it awake, which the live one may not. */
  private isKeptAwake(ref: CopyRef): boolean {
    const { build, world, steps } = this.copy;
    if (!ref.rigid || steps < (this.due.get(ref) ?? 0) || !ref.awake) return false;
    const hidden = hiddenStateOf(build, world, ref.rigid);
    if (!hidden) return true;
    const { seconds } = sleepRuleOf(build.modern, world.lengthUnit);
    const left = hidden.canSleep ? seconds - hidden.sleepTime : Infinity;
    this.due.set(ref, steps + Math.floor(left / world.timestep));
    return left <= 0;
  }
}
