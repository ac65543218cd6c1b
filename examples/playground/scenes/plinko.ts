import type { Path, Search, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { clamp } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { GROUND, type Stage } from "../stage/stage.ts";

const SLOTS = 9;
const SLOT_WIDTH = 80;
const LEFT = 90;
const SLOT_TOP = 480;
const TOP = { x: 450, y: 40 };
const TRIES = 400;

const slotAt = ({ x }: Vec) => clamp(Math.floor((x - LEFT) / SLOT_WIDTH), 0, SLOTS - 1);
const middleOf = (slot: number) => LEFT + (slot + 0.5) * SLOT_WIDTH;

export const plinko: Scene = {
  title: "Plinko",
  hint: "Pick a slot. A search finds a drop that gets there by physics alone.",
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  stage.ground();
  for (const x of [LEFT - 50, 950 - LEFT])
    stage.box({ x, y: 260 }, 100, 600, { colour: "#26345c" });
  for (let i = 1; i < SLOTS; i++)
    stage.box({ x: LEFT + i * SLOT_WIDTH, y: 520 }, 8, GROUND - SLOT_TOP);
  for (let row = 0; row < 6; row++) {
    for (let i = row % 2 ? 1 : 0.5; i < SLOTS; i++) {
      stage.circle({ x: LEFT + i * SLOT_WIDTH, y: 130 + 58 * row }, 9);
    }
  }
  const ball = stage.ball(TOP, 13, { bounce: 0.55, friction: 0.05 });
  let slot = 6;
  let search: Search<B> | undefined;
  let found: Path<B> | undefined;
  let tried: Vec[][] = [];

  function pick(chosen: number) {
    [slot, found, tried] = [chosen, undefined, []];
    stage.refusal = "";
    stage.hold(ball, TOP);
    const { gravity, damping } = stage.settings;
    // #region truearc
    search = predictor.startSearch(ball, {
      vary: (t) => ({
        from: view.toWorld([TOP.x + 240 * (t - 0.5), TOP.y]),
        velocity: stage.velocity({ x: 500 * (t - 0.5), y: 0 }),
      }),
      accept(path) {
        tried.push(path.points({ view })); // to draw the tries
        const end = view.toScreen(path.at(path.steps).position);
        return end.y > SLOT_TOP + 40 && slotAt(end) === slot;
      },
      forceEachStep: stage.wind,
      duration: 15 / Math.sqrt(gravity) + (25 * damping) / gravity, // time to settle
      tries: TRIES,
    });
    // #endregion
  }

  function update() {
    // #region truearc
    const result = search?.advance(1); // one try in each frame
    if (result?.ok) predictor.launch(ball, result);
    // #endregion
    if (search) stage.status = `Searching: try ${tried.length} of at most ${TRIES}.`;
    if (!result) return;
    search = undefined;
    stage.status = result.ok ? `Slot ${slot + 1}: found on try ${tried.length}.` : "";
    stage.report(result, `comes to rest in slot ${slot + 1}`);
    if (!result.ok) return;
    found = result.path;
    stage.check(found);
  }

  pick(slot);
  return {
    release: (point) => pick(slotAt(point)),
    retune: () => pick(slot),
    update,
    backdrop(pen) {
      pen.body({ width: SLOT_WIDTH, height: 80 }, { x: middleOf(slot), y: 520 }, 0, "#4be3ac40");
      for (const points of tried.slice(-12)) pen.line(points, "#b79bff30", 1.5);
    },
    draw(pen) {
      for (let i = 0; i < SLOTS; i++) {
        pen.label(`${i + 1}`, { x: middleOf(i), y: 580 }, i === slot ? COLOURS.good : COLOURS.path);
      }
      if (found) drawPath(pen, stage, found);
      if (!search) return;
      const bar = (share: number) =>
        [LEFT + 20, LEFT + 20 + 680 * share].map((x) => ({ x, y: 12 }));
      pen.line(bar(1), COLOURS.faint, 6);
      pen.line(bar(search.progress), COLOURS.good, 6);
    },
  };
}
