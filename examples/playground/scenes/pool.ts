import type { Launch, Path, Vec } from "truearc";
import { atMost, distance, minus, plus, times, withLength } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";
import { addCushions, drawTable, POCKET_RADIUS, POCKETS, RADIUS, RESIN } from "../stage/table.ts";

const SPOTS = [
  { x: 250, y: 370 },
  { x: 560, y: 260 },
];
const RED = "#ff6b57";

const sunk = (point: Vec) => POCKETS.some((pocket) => distance(point, pocket) < POCKET_RADIUS);

export const pool: Scene = {
  title: "Pool",
  hint: "Point and let go; further away is harder. Both balls' paths come from one prediction.",
  without: ["gravity", "wind"],
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  addCushions(stage);
  const cue = stage.circle(SPOTS[0], RADIUS, { ...RESIN, name: "ball", colour: "#fbf7ea" });
  const red = stage.circle(SPOTS[1], RADIUS, { ...RESIN, name: "red", colour: RED });
  let pointer: Vec | undefined;
  let stroke = { x: 0, y: 0 };
  let aiming = true;
  let path: Path<B>;

  function preview(launch?: Launch) {
    // #region truearc
    const shot = { ...launch, also: [red] };
    path = predictor.predict(cue, { ...shot, duration: 4 });

    // Pockets are a rule of the game, so the shot ends where a ball drops.
    const drops = [path, ...path.others].map((each) => each.points({ view }).findIndex(sunk));
    const steps = Math.min(...drops.filter((step) => step > 0));
    if (steps < path.steps) path = predictor.predict(cue, { ...shot, steps });
    // #endregion
  }

  function lineUp() {
    const toward = pointer ?? plus(SPOTS[1], { x: 0, y: 14 + 7 * Math.sin(stage.time / 2) });
    stroke = atMost(times(minus(toward, stage.where(cue)), 3), 900);
    preview({ velocity: stage.velocity(stroke) });
  }

  /** Puts a ball that has dropped back on whichever spot is further from the other ball. */
  function respot(ball: B, other: B) {
    if (!sunk(stage.where(ball))) return;
    const [a, b] = SPOTS.map((spot) => distance(spot, stage.where(other)));
    predictor.launch(ball, { from: view.toWorld(SPOTS[a > b ? 0 : 1]), velocity: [0, 0] });
  }

  function endShot() {
    aiming = true;
    stage.meter.stop();
    stage.cancelAlarm();
  }

  function roll() {
    aiming = false;
    stage.check(path);
    stage.after((path.steps - 0.5) / stage.settings.rate, () => {
      respot(cue, red);
      respot(red, cue);
      endShot();
    });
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
      preview();
      roll();
    },
    update() {
      if (!aiming) return;
      respot(cue, red);
      respot(red, cue);
      lineUp();
    },
    backdrop: drawTable,
    draw(pen) {
      // #region truearc
      pen.dots(path.points(stage.dotted));
      pen.dots(path.others[0].points(stage.dotted), RED);
      // #endregion
      pen.ring(view.toScreen(path.at(path.steps).position), RADIUS, COLOURS.path, 1.5);
      pen.ring(view.toScreen(path.others[0].at(path.steps).position), RADIUS, RED, 1.5);
      if (!aiming) return;
      const behind = (gap: number) => minus(stage.where(cue), withLength(stroke, gap));
      pen.line([behind(32), behind(230)], "#e9c48f", 6);
      pen.line([behind(170), behind(250)], "#3a2416", 9);
    },
  };
}
