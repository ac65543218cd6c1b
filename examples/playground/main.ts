import { showCode } from "./page/code.ts";
import { buildControls, buildOption, showControls } from "./page/controls.ts";
import { element } from "./page/dom.ts";
import { runLoop } from "./page/loop.ts";
import { listenToPointer } from "./page/pointer.ts";
import { showReadout } from "./page/readout.ts";
import { fromHash, type State, toHash } from "./page/state.ts";
import { scenes } from "./scenes/index.ts";
import { engines } from "./stage/engines.ts";
import { Pen } from "./stage/pen.ts";
import type { Play } from "./stage/scene.ts";
import { Stage } from "./stage/stage.ts";

/** Browsers limit how often the URL may be rewritten, so it waits this many ms for a slider to rest. */
const HASH_DELAY = 150;

const canvas = element<HTMLCanvasElement>("board");
const pen = new Pen(canvas);
let state = fromHash(location.hash);
let stage: Stage<unknown>;
let play: Play;
let hashTimer: number | undefined;

function restart(): void {
  const scene = scenes[state.scene];
  stage?.predictor.dispose();
  stage = new Stage(engines[state.engine].create(), state, scene.without);
  play = scene.start(stage);
  // For the browser's console: `playground.stage.predictor` is the live handle.
  Object.assign(window, { playground: { stage, pen } });
}

/** Shows the state's scene from its start. */
function open(): void {
  clearTimeout(hashTimer);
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
    stage.tune(state);
    play.retune?.();
  }
  clearTimeout(hashTimer);
  hashTimer = window.setTimeout(() => history.replaceState(null, "", toHash(state)), HASH_DELAY);
}

function frame(): void {
  play.update?.();
  pen.clear();
  pen.wind(stage.settings.wind + stage.gust, stage.time);
  play.backdrop?.(pen);
  stage.drawBodies(pen);
  play.draw(pen);
  showReadout(stage);
}

buildControls(change);
open();
element("restart").onclick = restart;
window.onhashchange = () => {
  state = fromHash(location.hash);
  open();
};
listenToPointer(canvas, () => play);
runLoop(
  () => state.rate,
  () => stage.step(),
  frame,
);
