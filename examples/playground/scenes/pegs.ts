import type { Launch, Path, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { minus, plus, withLength } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";

const MUZZLE = { x: 450, y: 50 };

export const pegs: Scene = {
  title: "Peg board",
  hint: "Point and let go. The engine's own solver works out every bounce before the ball moves.",
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor } = stage;
  const board = new Set<B>();
  stage.ground();
  stage.walls();
  for (let row = 0; row < 6; row++) {
    for (let x = row % 2 ? 90 : 50; x < 880; x += 80) {
      board.add(stage.circle({ x, y: 170 + 62 * row }, 11));
    }
  }
  const ball = stage.ball(MUZZLE, 11, { bounce: 0.72, friction: 0.05 });
  let pointer: Vec | undefined;
  let heading = { x: 0, y: 1 };
  let loaded = true;
  let path: Path<B>;

  // #region truearc
  const shot = () => ({ velocity: stage.velocity(withLength(heading, 380)) });

  function preview(launch?: Launch) {
    path = predictor.predict(ball, {
      ...launch,
      forceEachStep: stage.wind,
      duration: 5,
      maxHits: 10,
    });
  }

  const fire = () => predictor.launch(ball, shot());
  // #endregion

  function load() {
    // Until it is touched, the cannon looks around by itself.
    const glance = { x: 1.2 * Math.sin(0.6 + Math.floor(stage.time / 1.2)), y: 1 };
    heading = pointer ? minus(pointer, MUZZLE) : glance;
    loaded = true;
    stage.cancelAlarm();
    stage.hold(ball, MUZZLE);
    preview(shot());
  }

  function fly() {
    loaded = false;
    stage.check(path);
    stage.after(path.at(path.steps).time + 0.6, load);
  }

  return {
    press(point) {
      pointer = point;
      load();
    },
    move(point) {
      pointer = point;
    },
    release() {
      load();
      fire();
      fly();
    },
    retune(flying) {
      if (!flying) return load();
      preview();
      fly();
    },
    update: () => loaded && load(),
    backdrop(pen) {
      pen.line([MUZZLE, plus(MUZZLE, withLength(heading, 34))], COLOURS.scenery, 26);
      pen.disc(MUZZLE, 24, COLOURS.scenery);
    },
    draw(pen) {
      drawPath(pen, stage, path);
      // #region truearc
      for (const { body, step } of path.hits) {
        if (!board.has(body)) continue;
        pen.ring(stage.where(body), 14, COLOURS.good);
        if (!loaded && step <= stage.meter.step) pen.disc(stage.where(body), 11, COLOURS.good);
      }
      // #endregion
    },
  };
}
