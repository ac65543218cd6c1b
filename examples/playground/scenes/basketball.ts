import type { Miss, Path, PredictOptions, Search, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { clamp, distance, plus } from "../stage/geometry.ts";
import { COLOURS, type Pen } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { GROUND, type Stage } from "../stage/stage.ts";

const HOOP = { x: 760, y: 330 };
const TRAVEL = { x: -50, y: 90 };
const HALF_WIDTH = 42;
const RADIUS = 15;
const ORANGE = "#ff8a3d";

/** Where the ball's centre is when it meets the middle of the board. */
const ON_BOARD = { x: 835, y: 200 };

/** A ball this many pixels from the hoop's centre is in. */
const TOLERANCE = 10;

/** Seconds for which a slider has to rest before the next shot, so that dragging it stays smooth. */
const PAUSE = 0.25;

/** Seconds between a refusal and the next attempt. */
const RETRY = 2;

export const basketball: Scene = {
  title: "Bank shot",
  hint: "Click to shoot from there. The ball has to bounce once, and the hoop will not wait.",
  start,
};

function drawHoop(pen: Pen, at: Vec, rim: string, net: string): void {
  pen.placed(at, 0, () => {
    for (let i = -2; i < 2; i++) {
      const knot = (column: number, y: number) => ({ x: column * HALF_WIDTH * (0.5 - y / 330), y });
      pen.line([knot(i, 0), knot(i + 1, 28), knot(i, 56)], net, 1.5);
      pen.line([knot(i + 1, 0), knot(i, 28), knot(i + 1, 56)], net, 1.5);
    }
    pen.line(
      [
        { x: -HALF_WIDTH, y: 0 },
        { x: HALF_WIDTH, y: 0 },
      ],
      rim,
      7,
    );
  });
}

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  const floor = stage.ground();
  const board = stage.box({ x: 865, y: 165 }, 30, 230, { friction: 0.1, colour: "#c9d6f2" });
  const hoop = stage.circle(HOOP, 4, {
    name: "target",
    type: "kinematic",
    sensor: true,
    colour: null,
  });
  const ball = stage.ball({ x: 300, y: 430 }, RADIUS, {
    colour: ORANGE,
    bounce: 0.7,
    friction: 0.05,
  });
  let path: Path<B> | undefined;
  let arrival: Vec | undefined;
  let spot = { x: 300, y: 430 };
  let demos = 0;
  let search: Search<B> | undefined;
  let touched = false;
  /** True from when a shot is asked for until it is over. A refused shot is still wanted. */
  let wanted = false;

  // #region truearc
  const rail = [HOOP, plus(HOOP, TRAVEL)].map(view.toWorld);
  predictor.follow(hoop, rail, { duration: 2, loop: "back-and-forth", ease: "in-out" });
  // #endregion

  function place(point: Vec) {
    spot = { x: clamp(point.x, 120, 600), y: clamp(point.y, 200, GROUND - 40) };
    path = arrival = search = undefined;
    wanted = false;
    stage.status = stage.refusal = "";
    stage.cancelAlarm();
    stage.hold(ball, spot);
  }

  /** The step in which the ball drops into the hoop from above, having touched only the board, or -1. */
  function stepIn(flight: Path<B>): number {
    const [bounce, next] = flight.hits.filter(({ solid }) => solid);
    if (bounce?.body !== board) return -1;
    const [balls, hoops] = [flight, flight.others[0]].map((each) => each.points({ view }));
    const isIn = (at: Vec, i: number) =>
      i > bounce.step && distance(at, hoops[i]) < TOLERANCE && at.y > balls[i - 1].y;
    return balls.slice(0, next?.step).findIndex(isIn);
  }

  function shoot() {
    wanted = true;
    stage.refusal = "";
    // #region truearc
    const forceEachStep = stage.wind;
    const apex = stage.length(spot.y - 70); // a lob, to drop in from above
    const shot = predictor.aim(ball, hoop, {
      bounces: 1,
      minBounces: 1,
      apex,
      ignore: [floor], // which leaves only the board to bounce off
      forceEachStep,
      budget: 60, // ms
    });
    if (shot.ok) return fly(shot);

    // A slow device may need longer, so go on looking, a little in each frame.
    const lob = predictor.aim(ball, view.toWorld(ON_BOARD), {
      apex,
      forceEachStep,
      collide: false,
    });
    if (!lob.ok) return refuse(shot);
    const { x, y } = lob.velocity;
    search = predictor.startSearch(ball, {
      vary: (t) => ({ velocity: [x * (0.8 + 0.6 * t), y] }),
      accept: (flight) => stepIn(flight) > 0,
      also: [hoop],
      forceEachStep,
      duration: 2 * lob.time,
      maxHits: 2,
      tries: 120,
    });
    // #endregion
    stage.status = "Looking for a shot…";
  }

  function update() {
    const found = search?.advance(2);
    if (!found) return;
    search = undefined;
    if (!found.ok) return refuse(found);
    fly({ velocity: found.velocity, steps: stepIn(found.path), forceEachStep: stage.wind });
  }

  function refuse(miss: Miss<B>) {
    stage.status = "";
    stage.report(miss, "drops in off the board");
    // The hoop moves on, so a shot may open up.
    stage.after(RETRY, touched ? shoot : next);
  }

  function fly(shot: PredictOptions<B>) {
    // #region truearc
    path = predictor.predict(ball, { ...shot, also: [hoop] });
    predictor.launch(ball, shot);
    // #endregion
    stage.status = `Off the board and in, ${path.at(path.steps).time.toFixed(2)} s later.`;
    stage.afterSteps(path.steps, () => {
      // The net takes the ball's sideways speed.
      predictor.launch(ball, { velocity: stage.velocity({ x: 0, y: 150 }) });
      stage.after(1, next);
    });
    arrival = view.toScreen(path.others[0].at(path.steps).position);
    stage.check(path);
  }

  /** Until it is touched, the scene plays by itself. */
  function next() {
    if (touched) return place(spot);
    place({ x: 360 + 170 * Math.sin(2 * demos++), y: 450 });
    shoot();
  }

  next();
  return {
    press(point) {
      touched = true;
      place(point);
    },
    move: (point, pressed) => pressed && place(point),
    release: shoot,
    update,
    retune() {
      if (!wanted) return;
      place(spot);
      wanted = true;
      stage.after(PAUSE, shoot);
    },
    backdrop(pen) {
      const track = [HOOP, plus(HOOP, TRAVEL)].map((end) => plus(end, { x: HALF_WIDTH, y: 0 }));
      pen.line(track, COLOURS.faint, 4);
      pen.line([track[0], { x: 865, y: HOOP.y }], COLOURS.faint, 4);
      pen.line(
        [
          { x: 865, y: 200 },
          { x: 865, y: GROUND },
        ],
        COLOURS.scenery,
        12,
      );
    },
    draw(pen) {
      if (arrival) drawHoop(pen, arrival, COLOURS.faint, "#ffffff18");
      if (path) drawPath(pen, stage, path);
      drawHoop(pen, stage.where(hoop), COLOURS.apex, "#e6f0ffb0");
    },
  };
}
