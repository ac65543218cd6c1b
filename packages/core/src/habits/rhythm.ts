/** Edits this many steps apart, or fewer, are made in every frame. A frame may take several steps. */
export const FRAME_STEPS = 8;

/** One or two edits are no habit. */
export const SHOWN = 3;

/** A habit has ended once it has paused this many times as long as it ever did. */
const OVERDUE = 1.5;

/** A habit of this many edits outlasts a slow frame of this many steps, though it has not seen one. */
const ESTABLISHED = 16;
const SLOW_FRAME = 4;

/** When the game makes one kind of edit, and so whether more are to be expected. */
export class Rhythm {
  /** The step that the last edit came before. */
  last = -Infinity;
  /** True if it has been made in frame after frame, and not only now and then. */
  dense = false;
  private count = 0;
  private inARow = 0;
  private longestPause = 0;

  /** Notes an edit. After a pause of more than `patience` steps, it is a first one again. */
  note(step: number, patience: number): void {
    const pause = step - this.last;
    this.last = step;
    if (pause > patience) {
      this.count = this.longestPause = 0;
      this.dense = false;
    } else this.longestPause = Math.max(this.longestPause, pause);
    this.count++;
    this.inARow = pause > FRAME_STEPS ? 1 : this.inARow + 1;
    this.dense ||= this.inARow >= SHOWN;
  }

  goesOn(now: number): boolean {
    const least = this.count < ESTABLISHED ? 0 : SLOW_FRAME;
    const longest = Math.max(Math.ceil(OVERDUE * this.longestPause), least);
    return this.count >= SHOWN && now - this.last <= longest;
  }
}
