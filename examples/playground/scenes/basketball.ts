import type { Path, Vec } from "truearc";
import { clamp, plus } from "../stage/geometry.ts";
import { COLOURS, type Pen } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { GROUND, type Stage } from "../stage/stage.ts";

const HOOP = { x: 760, y: 330 };
const TRAVEL = { x: -50, y: 90 };
const HALF_WIDTH = 42;
const RADIUS = 15;
const ORANGE = "#ff8a3d";

/** A page's first searches are slow and may use up their budget, so it takes this many to refuse. */
const ATTEMPTS = 3;

/** Seconds left for the page's frames between attempts, and while a slider is being dragged. */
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
  stage.box({ x: 865, y: 165 }, 30, 230, { friction: 0.1, colour: "#c9d6f2" });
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
  let attempts = 0;
  let touched = false;
  /** True from when a shot is asked for until it is over. A refused shot is still wanted. */
  let wanted = false;

  // #region truearc
  const rail = [HOOP, plus(HOOP, TRAVEL)].map(view.toWorld);
  predictor.follow(hoop, rail, { duration: 2, loop: "back-and-forth", ease: "in-out" });
  // #endregion

  function place(point: Vec) {
    spot = { x: clamp(point.x, 120, 600), y: clamp(point.y, 200, GROUND - 40) };
    path = arrival = undefined;
    wanted = false;
    attempts = 0;
    stage.status = stage.refusal = "";
    stage.cancelAlarm();
    stage.hold(ball, spot);
  }

  function shoot() {
    wanted = true;
    // #region truearc
    const forceEachStep = stage.wind;
    const shot = predictor.aim(ball, hoop, {
      bounces: 1,
      minBounces: 1,
      apex: stage.length(spot.y - 70), // a lob, to drop in from above
      ignore: [floor], // which leaves only the board to bounce off
      forceEachStep,
      budget: 100, // ms; a search that fails would hold the page up for far longer
    });
    if (shot.ok) {
      path = predictor.predict(ball, { ...shot, also: [hoop] });
      predictor.launch(ball, shot);
    }
    // #endregion
    if (!shot.ok && ++attempts < ATTEMPTS) {
      stage.status = "Looking for a shot…";
      return stage.after(PAUSE, shoot);
    }
    stage.status = shot.ok ? `Off the board and in, ${shot.time.toFixed(2)} s later.` : "";
    stage.report(shot);
    // The hoop moves on, so a shot may open up.
    if (!path) return stage.after(RETRY, touched ? shoot : next);
    stage.after((path.steps - 0.5) / stage.settings.rate, () => {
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
      if (path) pen.dots(path.points(stage.dotted));
      drawHoop(pen, stage.where(hoop), COLOURS.apex, "#e6f0ffb0");
    },
  };
}
