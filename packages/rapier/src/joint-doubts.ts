import type { Copy } from "./copy.js";
import type { Entry } from "./entry.js";
import { hiddenStateOf } from "./hidden-state.js";
import type { Live } from "./live.js";
import { sleepRuleOf } from "./sleep.js";

/** Tells when a copy may have gone wrong for want of what snapshots leave out about joints, from 0.20 on. */
export class JointDoubts {
  /** True if the copy's islands may lack a joint that is newer than the last step. */
  private readonly mayMissJoint: boolean;
  /** True if they still have a joint between two movers that has gone since then. */
  private readonly keepsJoint: boolean;
  /** The first step at which each body's sleep timer can have run out. */
  private readonly due = new Map<Entry, number>();

  constructor(
    private readonly live: Live,
    private readonly copy: Copy,
  ) {
    this.mayMissJoint = !live.known || live.journal.rejoined.length > 0;
    this.keepsJoint = live.journal.hasPartedMovers;
  }

  /** Whether the step that a body has just taken is in doubt. `launched` is true if the live world is to get a launch. */
  cover(entry: Entry, joints: number, launched: boolean): boolean {
    if (this.keepsJoint && this.isKeptAwake(entry)) return true;
    if (!joints) return false;
    return (this.mayMissJoint && this.sleepsApart(entry)) || this.mayLackJoints(entry, launched);
  }

  /** Joined bodies sleep and wake together, unless the copy's islands have missed their joint. */
  private sleepsApart(entry: Entry): boolean {
    let apart = false;
    this.copy.jointsOf(entry, (other) => {
      apart ||= entry.movable && other.movable && other.awake !== entry.awake;
    });
    return apart;
  }

  /** Whether a body is ready to sleep and only its island keeps it awake, which the live one may not. */
  private isKeptAwake(entry: Entry): boolean {
    const { engine, world, steps } = this.copy;
    if (!entry.rigid || steps < (this.due.get(entry) ?? 0) || !entry.awake) return false;
    const hidden = hiddenStateOf(engine, world, entry.rigid);
    if (!hidden) return true;
    const { seconds } = sleepRuleOf(engine.modern, world.lengthUnit);
    const left = hidden.canSleep ? seconds - hidden.sleepTime : Infinity;
    this.due.set(entry, steps + Math.floor(left / world.timestep));
    return left <= 0;
  }

  /** Whether the live solver may be going on without a body's joints, as the game once put it to sleep. */
  private mayLackJoints({ body: { handle } }: Entry, launched: boolean): boolean {
    const { copy, live } = this;
    return copy.forcedSleep.woken.has(handle) || (!launched && live.forcedSleep.woken.has(handle));
  }
}
