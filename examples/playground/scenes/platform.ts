import type { Path, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { PIXELS_PER_METRE } from "../stage/engine.ts";
import { clamp, distance, plus } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";

const TOUR = [
  { x: 190, y: 460 },
  { x: 700, y: 220 },
  { x: 620, y: 470 },
  { x: 260, y: 200 },
];
const SEAT = { x: 0, y: -31 };

export const platform: Scene = {
  title: "Platform",
  hint: "Click to send the platform there. Only friction holds the rider, and the dots are the rider's.",
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  stage.ground();
  stage.walls();
  const deck = stage.box(TOUR[0], 190, 18, {
    name: "platform",
    type: "kinematic",
    friction: 1,
    colour: "#5cb8ff",
  });
  const rider = stage.box(plus(TOUR[0], SEAT), 52, 44, {
    name: "rider",
    type: "dynamic",
    friction: 1,
    colour: COLOURS.ball,
  });
  stage.blowOn(rider);
  let goal = TOUR[0];
  let path: Path<B> | undefined;
  let stops = 0;
  /** The stage's time at which the ride ends. */
  let arrival = 0;

  function send(point: Vec, onEnd?: () => void) {
    goal = { x: clamp(point.x, 100, 800), y: clamp(point.y, 90, 490) };
    const seat = plus(stage.where(deck), SEAT);
    if (distance(stage.where(rider), seat) > 80) {
      predictor.launch(rider, {
        from: view.toWorld(seat),
        velocity: [0, 0],
        angle: 0,
        angularVelocity: 0,
      });
    }
    // Slow enough that the ride's acceleration stays well under gravity's.
    const metres = distance(stage.where(deck), goal) / PIXELS_PER_METRE;
    const duration = 0.3 + 3.2 * Math.sqrt(metres / stage.settings.gravity);
    // #region truearc
    predictor.follow(deck, [view.toWorld(goal)], { duration, ease: "in-out", onEnd });
    // #endregion
    arrival = stage.time + duration;
    foresee(duration);
  }

  function foresee(duration: number) {
    // #region truearc
    // The rider is an ordinary dynamic body, and its prediction allows for the ride.
    path = predictor.predict(rider, { duration, forceEachStep: stage.wind });
    // #endregion
    stage.check(path);
  }

  /** Until it is touched, the platform goes on a tour. */
  function tour() {
    send(TOUR[++stops % TOUR.length], () => stage.after(0.4, tour));
  }

  tour();
  return {
    release(point) {
      stage.cancelAlarm();
      send(point);
    },
    retune(flying) {
      path = undefined;
      if (flying && arrival > stage.time) foresee(arrival - stage.time);
    },
    backdrop: (pen) => pen.body({ width: 190, height: 18 }, goal, 0, "#5cb8ff38"),
    draw(pen) {
      if (path) drawPath(pen, stage, path);
      pen.placed(stage.where(rider), stage.engine.turn(rider), () => {
        for (const x of [-10, 10]) pen.disc({ x, y: -6 }, 4, COLOURS.ink);
        pen.line(
          [
            { x: -8, y: 7 },
            { x: -3, y: 11 },
            { x: 3, y: 11 },
            { x: 8, y: 7 },
          ],
          COLOURS.ink,
          2.5,
        );
      });
    },
  };
}
