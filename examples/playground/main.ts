import { Address } from "./page/address.ts";
import { showCode } from "./page/code.ts";
import { buildControls, buildOption, showControls } from "./page/controls.ts";
import { element } from "./page/dom.ts";
import { Gesture } from "./page/gesture.ts";
import { Keyboard } from "./page/keyboard.ts";
import { runLoop } from "./page/loop.ts";
import { listenToPointer } from "./page/pointer.ts";
import { showNotice, showReadout } from "./page/readout.ts";
import { fromHash, type State, toHash } from "./page/state.ts";
import { scenes } from "./scenes/index.ts";
import { drawBodies } from "./stage/drawing.ts";
import { engines } from "./stage/engines.ts";
import { Pen } from "./stage/pen.ts";
import type { Play } from "./stage/scene.ts";
import { Stage } from "./stage/stage.ts";

const canvas = element<HTMLCanvasElement>("board");
const pen = new Pen(canvas);
let state = fromHash(location.hash);
/** Nothing runs while an engine is loading. */
let running: { stage: Stage<unknown>; play: Play } | undefined;
/** How many starts have been asked for. Only the latest goes ahead. */
let starts = 0;
const gesture = new Gesture(() => running?.play);
const keyboard = new Keyboard(canvas, gesture);
const address = new Address((hash) => {
  state = fromHash(hash);
  open();
});

async function restart(): Promise<void> {
  const start = ++starts;
  const { title, load } = engines[state.engine];
  gesture.cancel();
  running?.play.dispose?.();
  running?.stage.dispose();
  running = undefined;
  pen.clear();
  showNotice(`Loading ${title}…`);
  const create = await load().catch((error) => console.error(error));
  if (start !== starts) return;
  if (!create) return showNotice(`${title} did not load. Reload the page, or pick another engine.`);

  const scene = scenes[state.scene];
  const stage = new Stage(create(), state, scene.without);
  running = { stage, play: scene.start(stage) };
  showReadout(stage);
  // For the browser's console: `playground.stage.predictor` is the scene's predictor.
  Object.assign(window, { playground: { stage, pen } });
}

/** Shows the state's scene from its start. */
function open(): Promise<void> {
  buildOption(state.scene, change);
  showControls(state);
  showCode(state.scene, engines[state.engine].adapter);
  return restart();
}

function change(changed: Partial<State>): void {
  state = { ...state, ...changed };
  address.write(toHash(state));
  // A world keeps one engine for life. All else changes in the running world.
  if (changed.engine) return void open();
  showControls(state);
  if (!running) return;
  const flying = running.stage.meter.body !== undefined;
  running.stage.tune(state);
  running.play.retune(flying);
}

function frame(): void {
  if (!running) return;
  const { stage, play } = running;
  play.update?.();
  pen.clear();
  pen.wind(stage.settings.wind + stage.gust, stage.time);
  play.backdrop?.(pen);
  drawBodies(pen, stage);
  play.draw(pen);
  keyboard.draw(pen);
  showReadout(stage);
}

buildControls(change);
element("restart").onclick = restart;
listenToPointer(canvas, gesture);
open().finally(() =>
  runLoop(
    () => state.rate,
    () => running?.stage.step(),
    frame,
  ),
);
