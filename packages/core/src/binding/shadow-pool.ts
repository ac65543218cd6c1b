import type { Shadow } from "../adapter/shadow.js";

/** Idle shadows beyond this many are freed. */
const MAX_IDLE = 8;

/** Shadows are costly to make, so they are kept for the next run. Any number can be out at once. */
export class ShadowPool<B> {
  private readonly idle: Shadow<B>[] = [];

  constructor(private readonly create: () => Shadow<B>) {}

  take(): Shadow<B> {
    return this.idle.pop() ?? this.create();
  }

  /** Closes a shadow. One that a throw left in mid-step is not `sound`, and is not used again. */
  giveBack(shadow: Shadow<B>, sound = true): void {
    shadow.close();
    if (sound && this.idle.length < MAX_IDLE) this.idle.push(shadow);
    else shadow.free?.();
  }

  free(): void {
    for (const shadow of this.idle.splice(0)) shadow.free?.();
  }
}
