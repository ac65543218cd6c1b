import type { Path, Search, Vec } from "truearc";
import { drawDots, drawPath } from "../stage/drawing.ts";
import { distance, minus } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";
import { addTable, drawTable, POCKETS, RADIUS, ROLLING_TIME, spotBall } from "./parts/table.ts";

const CUE = { name: "ball", colour: "#fbf7ea", x: 230, y: 330 };
const RACK = [
  { name: "red", colour: "#ff6b57", x: 520, y: 260 },
  { name: "yellow", colour: COLOURS.ball, x: 700, y: 400 },
  { name: "blue", colour: "#5cb8ff", x: 350, y: 180 },
  { name: "violet", colour: COLOURS.other, x: 720, y: 190 },
  { name: "orange", colour: "#ff9a3d", x: 400, y: 430 },
];
const TRIES = 500;

export const pot: Scene = {
  title: "Pot a ball",
  hint: "Pick a ball. A search over direction and power finds a stroke that pots it, and not the white.",
  without: ["gravity", "wind"],
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view, things } = stage;
  addTable(stage);
  const spot = (ball: typeof CUE) => spotBall(stage, ball);
  let cue = spot(CUE);
  let balls = RACK.map(spot);
  let picked: { ball: B; name: string; colour: string } | undefined;
  let search: Search<B> | undefined;
  let found: Path<B> | undefined;
  let tried: Vec[][] = [];

  // #region truearc
  const drops = (path: Path<B>) => path.hits.some((hit) => hit.sensor);
  const gap = (path: Path<B>, point: Vec) =>
    distance(view.toScreen(path.closestTo(view.toWorld(point)).position), point);
  // #endregion

  /** Brings back the white if it has dropped, and the rack once it is empty. */
  function respot() {
    balls = balls.filter((ball) => things.has(ball));
    if (!things.has(cue)) cue = spot(CUE);
    if (!balls.length) balls = RACK.map(spot);
  }

  /** The strokes at a point, from numbers between 0 and 1. Most are near the straight one. */
  function strokesAt(target: Vec) {
    const { x, y } = minus(target, stage.where(cue));
    const graze = Math.asin(Math.min(1, (2 * RADIUS) / Math.hypot(x, y)));
    return (turn: number, power: number) => {
      const side = 2 * turn - 1;
      const angle = Math.atan2(y, x) + 1.5 * graze * side + (Math.PI - 1.5 * graze) * side ** 9;
      // Any faster, and at 30 Hz a ball could get through a cushion.
      const speed = 600 + 1100 * power;
      return {
        velocity: stage.velocity({ x: speed * Math.cos(angle), y: speed * Math.sin(angle) }),
      };
    };
  }

  function pick(ball: B) {
    const { name = "", colour } = things.get(ball) ?? {};
    [picked, found, tried] = [{ ball, name, colour: colour ?? COLOURS.path }, undefined, []];
    stage.refusal = "";
    stage.meter.stop();
    // A try tells the search nothing if the table changes before the next.
    for (const each of [cue, ...balls]) stage.place(each, stage.where(each));
    const target = stage.where(ball);
    // #region truearc
    search = predictor.startSearch(cue, {
      dimensions: 2,
      vary: strokesAt(target), // (turn, power) => launch
      also: [ball],
      // It leads the white to the ball, and then the ball to a pocket.
      score(path) {
        tried.push(path.points({ view })); // to draw the tries
        const toPocket = Math.min(...POCKETS.map((pocket) => gap(path.others[0], pocket)));
        return toPocket + Math.max(0, gap(path, target) - 2 * RADIUS) + (drops(path) ? 100 : 0);
      },
      accept: (path) => drops(path.others[0]) && !drops(path),
      duration: ROLLING_TIME,
      tries: TRIES,
    });
    // #endregion
  }

  function update() {
    // A ball that was stopped on a pocket's lip may yet drop in.
    if (picked && !(things.has(cue) && things.has(picked.ball))) search = undefined;
    if (!stage.meter.body) respot();
    if (!search) return;
    // #region truearc
    const result = search.advance(1); // one try in each frame
    if (result?.ok) predictor.launch(cue, result);
    // #endregion
    stage.status = `Searching: try ${tried.length} of at most ${TRIES}.`;
    if (!result) return;
    search = undefined;
    stage.status = result.ok
      ? `A pot of the ${picked?.name} ball: found on try ${result.tries}.`
      : "";
    stage.refusal = result.ok ? "" : `None of ${TRIES} strokes pots the ${picked?.name} ball.`;
    if (!result.ok) return;
    found = result.path;
    stage.check(found);
  }

  return {
    release(point) {
      respot();
      const away = (ball: B) => distance(stage.where(ball), point);
      pick(balls.reduce((a, b) => (away(a) <= away(b) ? a : b)));
    },
    retune(flying) {
      if (!picked || !(flying || search)) return;
      respot();
      // The stroke was found for other settings, so a ball that is still up needs another.
      if (things.has(picked.ball)) return pick(picked.ball);
      found = predictor.predict(cue, { duration: ROLLING_TIME });
      stage.check(found);
    },
    update,
    backdrop(pen) {
      drawTable(pen);
      if (search) for (const points of tried.slice(-8)) pen.line(points, "#ffffff24", 1.5);
    },
    draw(pen) {
      if (!picked) return pen.label("pick a ball", { x: RACK[0].x, y: RACK[0].y - 38 });
      if (things.has(picked.ball)) pen.ring(stage.where(picked.ball), RADIUS + 7, picked.colour);
      if (!found || !stage.meter.body) return;
      drawPath(pen, stage, found);
      for (const path of found.others) drawDots(pen, path, stage.dotted, picked.colour);
    },
  };
}
