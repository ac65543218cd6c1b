import type { Vec } from "truearc";
import { BOARD } from "../stage/engine.ts";
import { clamp } from "../stage/geometry.ts";
import type { Play } from "../stage/scene.ts";

/** Hands one mouse, pen or finger at a time to the running scene, in board pixels. */
export function listenToPointer(canvas: HTMLCanvasElement, current: () => Play): void {
  let press: { id: number; play: Play } | undefined;

  function onBoard({ clientX, clientY }: PointerEvent): Vec {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return {
      x: clamp((clientX - left) / width, 0, 1) * BOARD.width,
      y: clamp((clientY - top) / height, 0, 1) * BOARD.height,
    };
  }

  canvas.onpointerdown = (event) => {
    if (press || event.button) return;
    press = { id: event.pointerId, play: current() };
    canvas.setPointerCapture(event.pointerId);
    press.play.press?.(onBoard(event));
  };

  canvas.onpointermove = (event) => {
    if (!press) current().move?.(onBoard(event), false);
    else if (press.id === event.pointerId && press.play === current()) {
      press.play.move?.(onBoard(event), true);
    }
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (press?.id !== event.pointerId) return;
    const { play } = press;
    press = undefined;
    if (play === current()) play.release?.(onBoard(event));
  };
}
