import type { Path, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { clamp, distance } from "../stage/geometry.ts";
import { COLOURS, type Pen } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { GROUND, type Stage } from "../stage/stage.ts";

const PALM = 34;
const BLOCK = 36;
const PAINTS = [COLOURS.ball, COLOURS.good, COLOURS.other, "#5cb8ff", "#ff7d8a"];

/** Pixels per second. */
const PACE = 420;

/** The tumbling pile makes each predicted step dear, so a long stroke is predicted this many at a time. */
const LOOK_AHEAD = 150;

/** A stroke to suggest until the user draws one. */
const SUGGESTION = Array.from({ length: 41 }, (_, i) => ({
  x: 150 + 15 * i,
  y: 250 + 260 * Math.sin((Math.PI * i) / 40),
}));

export const sweep: Scene = {
  title: "Sweep",
  hint: "Draw a stroke. The hand traces it by velocity, so it really shoves what is in its way.",
  without: ["wind"],
  start,
};

function drawHand(pen: Pen): void {
  const skin = "#ffd9b8";
  pen.disc({ x: -5, y: 0 }, 25, skin);
  for (const y of [-18, -6, 6, 18]) {
    pen.line(
      [
        { x: 0, y: 0.85 * y },
        { x: 36 - 0.5 * Math.abs(y), y: 1.15 * y },
      ],
      skin,
      11,
    );
  }
  pen.line(
    [
      { x: -14, y: -12 },
      { x: -3, y: -34 },
    ],
    skin,
    12,
  );
  pen.body({ width: 13, height: 42 }, { x: -31, y: 0 }, 0, "#5cb8ff");
}

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  stage.ground();
  stage.walls();
  for (let row = 0; row < 6; row++) {
    for (let i = row; i < 6; i++) {
      const at = { x: 450 + (BLOCK + 3) * (i - 2.5 - row / 2), y: GROUND - BLOCK * (row + 0.5) };
      stage.box(at, BLOCK, BLOCK, {
        name: "block",
        type: "dynamic",
        colour: PAINTS[(row + 2 * i) % 5],
      });
    }
  }
  const hand = stage.circle(SUGGESTION[0], PALM, { name: "hand", type: "kinematic", colour: null });
  let stroke: Vec[] = [];
  let path: Path<B> | undefined;
  /** The stage's time at which the hand ends its stroke. */
  let arrival = 0;

  function foresee() {
    const left = Math.ceil((arrival - stage.time) * stage.settings.rate);
    path = undefined;
    if (left < 1) return;
    // #region truearc
    // Predictions know where a followed body is going.
    path = predictor.predict(hand, { steps: Math.min(left, LOOK_AHEAD) });
    // #endregion
    stage.check(path);
    if (left > LOOK_AHEAD) stage.afterSteps(LOOK_AHEAD / 2, foresee);
    else stage.cancelAlarm();
  }

  function extend(point: Vec) {
    const next = { x: point.x, y: clamp(point.y, 0, GROUND - PALM - 2) };
    if (!stroke.length || distance(next, stroke[stroke.length - 1]) > 10) stroke.push(next);
  }

  return {
    press(point) {
      stroke = [];
      extend(point);
    },
    move: (point, pressed) => pressed && extend(point),
    release() {
      const corners = [stage.where(hand), ...stroke];
      const length = stroke.reduce((sum, point, i) => sum + distance(point, corners[i]), 0);
      const duration = Math.max(0.3, length / PACE);
      // #region truearc
      // The hand goes to the start of the stroke first, and then along it.
      predictor.follow(hand, stroke.map(view.toWorld), { duration, smooth: true, orient: true });
      // #endregion
      arrival = stage.time + duration;
      foresee();
    },
    cancel() {
      stroke = [];
    },
    retune: foresee,
    backdrop(pen) {
      pen.line(stroke, "#5cb8ff55", 12);
      if (stroke.length) return;
      const shown = Math.ceil(((stage.time / 2 + 0.6) % 1.3) * SUGGESTION.length);
      pen.line(SUGGESTION, "#ffffff14", 12);
      pen.line(SUGGESTION.slice(0, shown), "#5cb8ff55", 12);
      pen.label("draw through the pile", { x: 450, y: 250 });
    },
    draw(pen) {
      if (path) drawPath(pen, stage, path);
      pen.placed(stage.where(hand), stage.engine.turn(hand), () => drawHand(pen));
    },
  };
}
