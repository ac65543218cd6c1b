import type { AimOptions, Closest, Path, Shot, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { plus } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { GROUND, type Stage } from "../stage/stage.ts";

const TEE = { x: 110, y: 490 };
const RADIUS = 13;
const DEGREE = Math.PI / 180;
const PEAK = 350;

interface Constraint {
  options<B>(stage: Stage<B>): AimOptions<B>;
  /** Ends the sentence "No shot …". */
  sought: string;
  /** Why no shot of this kind can reach a target, if that is plain from where it is. */
  rulesOut?(target: Vec): string | false;
}

const CONSTRAINTS: Record<string, Constraint> = {
  "Least speed": { options: () => ({}), sought: "gets there at 15 m/s or less" },
  "Arrive in 1.5 s": { options: () => ({ duration: 1.5 }), sought: "gets there in 1.5 s" },
  "14 m/s, low arc": {
    options: (stage) => ({ speed: stage.speed(700), arc: "low" }),
    sought: "gets there on a low arc at 14 m/s",
  },
  "14 m/s, high arc": {
    options: (stage) => ({ speed: stage.speed(700), arc: "high" }),
    sought: "gets there on a high arc at 14 m/s",
  },
  "Leave at 60°": {
    options: () => ({ elevation: 60 * DEGREE }),
    sought: "leaves at 60° and gets there",
  },
  "Come down at 50°": {
    options: () => ({ arrival: 50 * DEGREE }),
    sought: "comes down there at 50°",
  },
  "Peak 7 m up": {
    options: (stage) => ({ apex: stage.length(PEAK) }),
    sought: "peaks 7 m up and gets there",
    rulesOut: ({ y }) => y < TEE.y - PEAK && "The target is higher than a peak of 7 m.",
  },
  "Peak at the target": {
    options: () => ({ apex: "target" }),
    sought: "has its peak there",
    rulesOut: ({ y }) => y > TEE.y && "A peak cannot lie below the tee.",
  },
};

export const aim: Scene = {
  title: "Aim",
  hint: "Click anywhere, and the ball is thrown to that very point. The arm gives out at 15 m/s.",
  option: { label: "Constraint", choices: Object.keys(CONSTRAINTS) },
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  stage.ground();
  const ball = stage.ball(TEE, RADIUS);
  let target = { x: 640, y: 330 };
  let state: "aiming" | "locked" | "flying" = "aiming";
  let shot: Shot<B> | Closest<B> | undefined;
  let path: Path<B> | undefined;
  let reached = false;

  function solve() {
    const constraint = CONSTRAINTS[stage.settings.option];
    // #region truearc
    const forceEachStep = stage.wind;
    const answer = predictor.aim(ball, view.toWorld(target), {
      ...constraint.options(stage), // such as { duration: 1.5 } or { apex: "target" }
      maxSpeed: stage.speed(750),
      forceEachStep,
    });
    shot = answer.ok ? answer : answer.closest;
    path = shot && predictor.predict(ball, shot);
    // #endregion
    reached = answer.ok;
    stage.status = answer.ok ? `Arrives in ${answer.time.toFixed(2)} s.` : "";
    stage.report(answer, constraint.sought);
    if (!answer.ok) stage.refusal = constraint.rulesOut?.(target) || stage.refusal;
  }

  function fire() {
    solve();
    if (!shot || !path) return load();
    // #region truearc
    predictor.launch(ball, shot);
    // #endregion
    state = "flying";
    stage.check(path);
    stage.after(shot.time + 0.5, load);
  }

  function load(point: Vec = target) {
    target = { x: point.x, y: Math.min(point.y, GROUND - RADIUS - 2) };
    state = "aiming";
    stage.cancelAlarm();
    stage.hold(ball, TEE);
    solve();
  }

  function lock() {
    state = "locked";
    stage.after(0.3, fire);
  }

  load();
  return {
    press: load,
    move: (point) => state === "aiming" && load(point),
    release: lock,
    retune(flying) {
      const again = flying || state === "locked";
      load();
      if (again) lock();
    },
    // A refusal can be dear, and nothing here moves that could change it.
    update: () => state !== "flying" && (reached || path?.doubts.length) && solve(),
    backdrop(pen) {
      pen.line([plus(TEE, { x: 0, y: 20 }), { x: TEE.x, y: GROUND }], COLOURS.scenery, 8);
      pen.line([plus(TEE, { x: -14, y: 17 }), plus(TEE, { x: 14, y: 17 })], COLOURS.scenery, 7);
    },
    draw(pen) {
      const colour = reached ? COLOURS.good : COLOURS.other;
      pen.ring(target, 19, colour);
      pen.disc(target, 3, colour);
      if (!path || !shot) return;
      drawPath(pen, stage, path);
      if (path.apex) pen.apex(view.toScreen(path.apex.position));
      if (reached) return;
      const end = view.toScreen(path.at(Math.min(shot.steps, path.steps)).position);
      pen.line([end, target], colour, 2, [4, 7]);
      pen.ring(end, RADIUS, COLOURS.path, 2);
      pen.label("closest shot", plus(end, { x: 0, y: 36 }), colour);
    },
  };
}
