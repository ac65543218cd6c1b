import type { Vec } from "truearc";
import { BOARD } from "../stage/engine.ts";
import { clamp } from "../stage/geometry.ts";
import type { Gesture } from "./gesture.ts";

/** Plays the board with a mouse, a pen or a finger. */
export function listenToPointer(canvas: HTMLCanvasElement, gesture: Gesture): void {
  function onBoard({ clientX, clientY }: PointerEvent): Vec {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return {
      x: clamp((clientX - left) / width, 0, 1) * BOARD.width,
      y: clamp((clientY - top) / height, 0, 1) * BOARD.height,
    };
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    gesture.press(event.pointerId, onBoard(event));
  };
  canvas.onpointermove = (event) => gesture.move(event.pointerId, onBoard(event));
  canvas.onpointerup = (event) => gesture.release(event.pointerId, onBoard(event));
  canvas.onpointercancel = (event) => gesture.cancel(event.pointerId);
}
