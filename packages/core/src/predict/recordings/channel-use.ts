import type { GameView } from "../game-view.js";

/** How the bodies of one recording use side channels. */
export class ChannelUse {
  /** True once any of them has read one. */
  anyRead = false;
  /** True while the recording has held every active body from its start, so that nothing else has used one. */
  holdsAllMovers = false;
  /** The state of all side channels after each step, while it holds all movers. */
  readonly states = new Map<number, number | undefined>();
  private readonly lastWrites = new WeakMap<object, number>();

  write(channel: object, step: number): void {
    this.lastWrites.set(channel, step);
  }

  writesAfter(channel: object, step: number): boolean {
    return (this.lastWrites.get(channel) ?? step) > step;
  }

  /** Whether the live world's side channels are as recorded, and no other body will use them. */
  areOwn<B>({ view, now }: GameView<B>): boolean {
    return this.holdsAllMovers && this.states.get(now) === view.fingerprints?.channels?.();
  }
}
