import type { Path, Shot, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { clamp, distance, minus, plus, withLength } from "../stage/geometry.ts";
import { COLOURS, type Pen } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";

const bump = (x: number, middle: number, width: number) => Math.exp(-(((x - middle) / width) ** 2));

/** The hills are a row of overlapping static circles with these centres. */
const RIDGE = Array.from({ length: 65 }, (_, i) => {
  const x = 15 * i - 30;
  const height =
    90 * bump(x, 20, 90) + 110 * bump(x, 290, 75) + 250 * bump(x, 570, 90) + 85 * bump(x, 850, 110);
  return { x, y: 590 - height };
});
const RIDGE_RADIUS = 40;
const TANK_RADIUS = 18;
const MUZZLE = standing(845);

export const artillery: Scene = {
  title: "Artillery",
  hint: "Click to hide your tank anywhere. The wind shifts after each shot. The computer never misses.",
  start,
};

/** Where a tank stands on the hills at this x. */
function standing(x: number): Vec {
  const tops = RIDGE.map((hill) => {
    const reach = (RIDGE_RADIUS + TANK_RADIUS) ** 2 - (x - hill.x) ** 2;
    return reach > 0 ? hill.y - Math.sqrt(reach) : Infinity;
  });
  return { x, y: Math.min(...tops) };
}

function drawTank(pen: Pen, at: Vec, colour: string, barrel: Vec): void {
  pen.line([at, plus(at, withLength(barrel, 28))], colour, 6);
  pen.disc(at, 14, colour);
  pen.line([plus(at, { x: -15, y: 11 }), plus(at, { x: 15, y: 11 })], COLOURS.ink, 17);
  pen.line([plus(at, { x: -15, y: 11 }), plus(at, { x: 15, y: 11 })], colour, 12);
}

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  for (const centre of RIDGE) stage.circle(centre, RIDGE_RADIUS, { colour: null });
  const tank = stage.circle(standing(150), TANK_RADIUS, {
    type: "kinematic",
    name: "target",
    colour: null,
  });
  const shell = stage.ball(MUZZLE, 8, { bounce: 0 });
  let shot: Shot<B> | undefined;
  let path: Path<B> | undefined;
  let [rounds, hits] = [0, 0];
  let state: "aiming" | "flying" | "burst" = "aiming";

  function solve() {
    // #region truearc
    // The target is a body. If a hill blocks the easiest arc, aim finds one that is clear.
    const forceEachStep = stage.wind;
    const answer = predictor.aim(shell, tank, { forceEachStep });
    shot = answer.ok ? answer : undefined;
    path = shot && predictor.predict(shell, { ...shot, steps: shot.hit?.step });
    // #endregion
    stage.report(answer, "hits your tank");
  }

  function load(point: Vec = stage.where(tank)) {
    state = "aiming";
    stage.cancelAlarm();
    stage.gust = 2.2 * Math.cos(2.4 * rounds + 0.5);
    stage.hold(tank, standing(clamp(point.x, 25, 730)));
    stage.hold(shell, MUZZLE);
    solve();
  }

  function fire() {
    if (!shot || !path) return;
    // #region truearc
    predictor.launch(shell, shot);
    // #endregion
    state = "flying";
    stage.check(path);
    stage.after((path.steps - 0.5) / stage.settings.rate, burst);
  }

  /** Scored by where the real shell is when its time is up. One that was called back is no shot. */
  function burst() {
    rounds++;
    if (distance(stage.where(shell), stage.where(tank)) < 2 * TANK_RADIUS + 8) hits++;
    state = "burst";
    stage.hold(shell, stage.where(shell));
    stage.after(0.6, load);
  }

  load();
  return {
    press: load,
    move: (point, pressed) => pressed && load(point),
    release: fire,
    retune(flying) {
      load();
      if (flying) fire();
    },
    update() {
      if (state === "aiming") solve();
      stage.status = `Shots: ${rounds}. Hits: ${hits}.`;
    },
    backdrop(pen) {
      pen.fill([...RIDGE, { x: 930, y: 700 }, { x: -30, y: 700 }], COLOURS.ground);
      pen.line(RIDGE, COLOURS.ground, 2 * RIDGE_RADIUS);
    },
    draw(pen) {
      const [from, to] = path?.points({ view }) ?? [];
      const wind = stage.settings.wind + stage.gust;
      drawTank(pen, stage.where(tank), COLOURS.good, { x: 2, y: -1 });
      drawTank(pen, MUZZLE, COLOURS.other, to ? minus(to, from) : { x: -1, y: -1 });
      if (path) drawPath(pen, stage, path);
      pen.label("you", plus(stage.where(tank), { x: 0, y: 42 }), COLOURS.good);
      pen.label(`wind ${wind < 0 ? "←" : "→"} ${Math.abs(wind).toFixed(1)} m/s²`, { x: 0, y: 28 });
      if (state !== "burst") return;
      pen.disc(stage.where(shell), 44, "#ff4d5e66");
      pen.disc(stage.where(shell), 26, "#ffc247cc");
    },
  };
}
