import type { Launch, Path, Vec } from "truearc";
import { drawDots, drawPath } from "../stage/drawing.ts";
import { atMost, minus, plus, times, withLength } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";
import { addTable, drawTable, RADIUS, ROLLING_TIME, spotBall } from "./parts/table.ts";

const CUE = { name: "ball", colour: "#fbf7ea", x: 250, y: 370 };
const RED = { name: "red", colour: "#ff6b57", x: 560, y: 260 };

export const pool: Scene = {
  title: "Pool",
  hint: "Point and let go; further away is harder. One prediction gives both balls' paths, and the rings are where they stop.",
  without: ["gravity", "wind"],
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view, things } = stage;
  addTable(stage);
  let cue = spotBall(stage, CUE);
  let red = spotBall(stage, RED);
  let pointer: Vec | undefined;
  let stroke = { x: 0, y: 0 };
  let aiming = true;
  let path: Path<B>;

  function preview(launch?: Launch) {
    // #region truearc
    path = predictor.predict(cue, { ...launch, also: [red], duration: ROLLING_TIME });
    // #endregion
  }

  /** Brings back the balls that have dropped. */
  function respot() {
    if (!things.has(cue)) cue = spotBall(stage, CUE);
    if (!things.has(red)) red = spotBall(stage, RED);
  }

  function lineUp() {
    respot();
    const toward = pointer ?? plus(RED, { x: 0, y: 14 + 7 * Math.sin(stage.time / 2) });
    stroke = atMost(times(minus(toward, stage.where(cue)), 3), 900);
    preview({ velocity: stage.velocity(stroke) });
  }

  function endShot() {
    aiming = true;
    stage.meter.stop();
    stage.cancelAlarm();
  }

  function roll() {
    aiming = false;
    stage.check(path);
    stage.afterSteps(path.steps, endShot);
  }

  return {
    press(point) {
      pointer = point;
      endShot();
    },
    move(point) {
      pointer = point;
    },
    release() {
      lineUp();
      predictor.launch(cue, { velocity: stage.velocity(stroke) });
      roll();
    },
    retune(flying) {
      if (!flying) return;
      respot();
      preview();
      roll();
    },
    update: () => aiming && lineUp(),
    backdrop: drawTable,
    draw(pen) {
      const [ofRed] = path.others;
      drawPath(pen, stage, path);
      drawDots(pen, ofRed, stage.dotted, RED.colour);
      pen.ring(view.toScreen(path.at(path.steps).position), RADIUS, COLOURS.path, 1.5);
      pen.ring(view.toScreen(ofRed.at(path.steps).position), RADIUS, RED.colour, 1.5);
      if (!aiming) return;
      const behind = (gap: number) => minus(stage.where(cue), withLength(stroke, gap));
      pen.line([behind(32), behind(230)], "#e9c48f", 6);
      pen.line([behind(170), behind(250)], "#3a2416", 9);
    },
  };
}
