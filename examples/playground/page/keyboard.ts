import type { Vec } from "truearc";
import { BOARD } from "../stage/engine.ts";
import { clamp, minus, plus, times } from "../stage/geometry.ts";
import { COLOURS, type Pen } from "../stage/pen.ts";
import type { Gesture } from "./gesture.ts";

const ARROWS: Record<string, Vec> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const BUTTONS = [" ", "Enter"];

/** Board pixels for each press of an arrow, without and with Shift. */
const STRIDE = 15;
const FINE_STRIDE = 2;

/** Plays the focused board with a cursor that stands in for the pointer, so any scene takes keys. */
export class Keyboard {
  private cursor = { x: BOARD.width / 2, y: BOARD.height / 2 };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly gesture: Gesture,
  ) {
    canvas.onkeydown = (event) => this.onKeyDown(event);
    canvas.onkeyup = ({ key }) => {
      if (BUTTONS.includes(key)) gesture.release("keyboard", this.cursor);
    };
    canvas.onblur = () => gesture.cancel("keyboard");
  }

  draw(pen: Pen): void {
    if (!this.canvas.matches(":focus-visible")) return;
    pen.ring(this.cursor, 9, COLOURS.path, 2);
    for (const arm of [ARROWS.ArrowRight, ARROWS.ArrowDown].map((axis) => times(axis, 16))) {
      pen.line([minus(this.cursor, arm), plus(this.cursor, arm)], COLOURS.path);
    }
  }

  private onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    // These belong to the browser, as Alt and Left does.
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key in ARROWS) {
      const { x, y } = plus(this.cursor, times(ARROWS[key], event.shiftKey ? FINE_STRIDE : STRIDE));
      this.cursor = { x: clamp(x, 0, BOARD.width), y: clamp(y, 0, BOARD.height) };
      this.gesture.move("keyboard", this.cursor);
    } else if (BUTTONS.includes(key)) {
      if (!event.repeat) this.gesture.press("keyboard", this.cursor);
    } else if (key === "Escape") {
      this.gesture.cancel();
    } else {
      return;
    }
    event.preventDefault();
  }
}
