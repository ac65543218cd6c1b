/** The frames that "lately" covers are the last one to two times this many. */
const BLOCK = 300;

/**
 * What the lengths of a game's frames say about its next ones. Phaser takes as many steps in a frame as its time
 * holds, and the second step of a frame is not quite the same as the first.
 */
export class FrameLengths {
  /** The shortest and the longest frame of this block and of the last, in ms. */
  private shortest = [Infinity, Infinity];
  private longest = [0, 0];
  private frames = 0;
  private length = 0;

  get known(): boolean {
    return this.frames > 0;
  }

  /** Frames from before a change of the step's `length` are forgotten: a game that steps by hand changes both. */
  add(delta: number, length: number): void {
    if (length !== this.length) {
      this.length = length;
      this.frames = this.longest[0] = 0;
      this.shortest[0] = Infinity;
    }
    if (this.frames++ % BLOCK === 0) {
      this.shortest = [Infinity, this.shortest[0]];
      this.longest = [0, this.longest[0]];
    }
    this.shortest[0] = Math.min(this.shortest[0], delta);
    this.longest[0] = Math.max(this.longest[0], delta);
  }

  /**
   * How many of the coming steps are sure to be first in their frames, if frames stay within the lengths lately
   * seen. A step takes `length` ms, and `saved` ms are left over from the last frame. With `everyFrame`, a frame
   * with no step ends the count too. Before the first frame, any length may come.
   */
  evenSteps(length: number, saved: number, everyFrame: boolean): number {
    const { known, longest, shortest } = this;
    if (!known) return everyFrame ? 0 : 1;
    const gain = Math.max(longest[0], longest[1]) - length;
    const loss = length - Math.min(shortest[0], shortest[1]);
    const untilIdle = loss > 0 ? Math.floor(saved / loss) : Infinity;
    const untilDouble = gain > 0 ? Math.ceil((length - saved) / gain) : Infinity;
    if (everyFrame) return Math.min(untilIdle, untilDouble - 1);
    // A frame with no step saves nearly a whole one, so any long frame after it may take two.
    return gain > 0 ? Math.min(untilIdle + 1, untilDouble) : Infinity;
  }
}
