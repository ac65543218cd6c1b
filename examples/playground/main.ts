import { Address } from "./page/address.ts";
import { showCode } from "./page/code.ts";
import { buildControls, buildOption, showControls } from "./page/controls.ts";
import { element } from "./page/dom.ts";
import { Gesture } from "./page/gesture.ts";
import { Keyboard } from "./page/keyboard.ts";
import { runLoop } from "./page/loop.ts";
import { listenToPointer } from "./page/pointer.ts";
import { showReadout } from "./page/readout.ts";
import { fromHash, type State, toHash } from "./page/state.ts";
import { scenes } from "./scenes/index.ts";
import { engines } from "./stage/engines.ts";
import { Pen } from "./stage/pen.ts";
import type { Play } from "./stage/scene.ts";
import { Stage } from "./stage/stage.ts";

const canvas = element<HTMLCanvasElement>("board");
const pen = new Pen(canvas);
let state = fromHash(location.hash);
let stage: Stage<unknown>;
let play: Play;
const gesture = new Gesture(() => play);
const keyboard = new Keyboard(canvas, gesture);
const address = new Address((hash) => {
  state = fromHash(hash);
  open();
});

function restart(): void {
  const scene = scenes[state.scene];
  gesture.cancel();
  stage?.predictor.dispose();
  stage = new Stage(engines[state.engine].create(), state, scene.without);
  play = scene.start(stage);
  // For the browser's console: `playground.stage.predictor` is the live handle.
  Object.assign(window, { playground: { stage, pen } });
}

/** Shows the state's scene from its start. */
function open(): void {
  buildOption(state.scene, change);
  showControls(state);
  showCode(state.scene, engines[state.engine].adapter);
  restart();
}

function change(changed: Partial<State>): void {
  state = { ...state, ...changed };
  // A world keeps one engine for life. All else changes in the running world.
  if (changed.engine) {
    open();
  } else {
    showControls(state);
    const flying = stage.meter.body !== undefined;
    stage.tune(state);
    play.retune(flying);
  }
  address.write(toHash(state));
}

function frame(): void {
  play.update?.();
  pen.clear();
  pen.wind(stage.settings.wind + stage.gust, stage.time);
  play.backdrop?.(pen);
  stage.drawBodies(pen);
  play.draw(pen);
  keyboard.draw(pen);
  showReadout(stage);
}

buildControls(change);
open();
element("restart").onclick = restart;
listenToPointer(canvas, gesture);
runLoop(
  () => state.rate,
  () => stage.step(),
  frame,
);
