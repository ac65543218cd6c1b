import type { Vec } from "truearc";
import type { Play } from "../stage/scene.ts";

/** What is pressing the board: a pointer's id, or the keyboard. */
type Source = number | "keyboard";

/** Hands one press at a time to the running scene. Each ends in a release or a cancel. */
export class Gesture {
  private source?: Source;

  constructor(private readonly play: () => Play | undefined) {}

  /** A press while no scene runs is dropped, so that no scene gets the end of one without its start. */
  press(source: Source, point: Vec): void {
    const play = this.play();
    if (!play || this.source !== undefined) return;
    this.source = source;
    play.press?.(point);
  }

  move(source: Source, point: Vec): void {
    const pressed = this.source !== undefined;
    if (!pressed || source === this.source) this.play()?.move?.(point, pressed);
  }

  release(source: Source, point: Vec): void {
    if (source !== this.source) return;
    this.source = undefined;
    this.play()?.release?.(point);
  }

  /** Ends this source's press, or with no source any press, without letting go. */
  cancel(source = this.source): void {
    if (source === undefined || source !== this.source) return;
    this.source = undefined;
    this.play()?.cancel?.();
  }
}
