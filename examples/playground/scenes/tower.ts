import type { Launch, Path } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { minus, plus, withLength } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { Sling } from "../stage/sling.ts";
import { GROUND, type Stage, type Traits } from "../stage/stage.ts";

const STOREY = 84;

export const tower: Scene = {
  title: "Tower",
  hint: "Pull back and let go. The first hit is marked, even while the tower is still falling.",
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  const sling = new Sling({ x: -96, y: 52 });
  const timber: Traits = { name: "block", type: "dynamic", colour: COLOURS.wood };
  stage.ground();
  for (let storey = 0; storey < 3; storey++) {
    const floor = GROUND - STOREY * storey;
    for (const x of [655, 745]) stage.box({ x, y: floor - 33 }, 24, 66, timber);
    stage.box({ x: 700, y: floor - 75 }, 140, 18, { ...timber, colour: "#e0ad78" });
  }
  stage.box({ x: 700, y: GROUND - 3 * STOREY - 18 }, 36, 36, { ...timber, colour: COLOURS.other });
  const ball = stage.ball(sling.pouch, 24, { bounce: 0.2 });
  let loaded = true;
  let path: Path<B>;

  // #region truearc
  const shot = () => ({ velocity: stage.velocity(sling.velocity) });

  function preview(launch?: Launch) {
    path = predictor.predict(ball, { ...launch, forceEachStep: stage.wind, maxHits: 1 });
  }

  const letGo = () => predictor.launch(ball, shot());
  // #endregion

  function load() {
    loaded = true;
    stage.cancelAlarm();
    stage.hold(ball, sling.pouch);
    preview(shot());
  }

  function fly() {
    loaded = false;
    stage.check(path);
    stage.after(path.at(path.steps).time + 1.5, load);
  }

  return {
    ...sling.gestures(load, () => {
      letGo();
      fly();
    }),
    retune(flying) {
      if (!flying) return load();
      preview();
      fly();
    },
    update: () => loaded && load(),
    backdrop: (pen) => sling.draw(pen, loaded, stage.time),
    draw(pen) {
      drawPath(pen, stage, path);
      // #region truearc
      const [hit] = path.hits;
      if (!hit) return;
      const point = view.toScreen(hit.point);
      pen.ring(point, 10, COLOURS.apex, 4);
      // #endregion
      const outward = withLength(minus(view.toScreen(plus(hit.point, hit.normal)), point), 42);
      pen.line([point, plus(point, outward)], COLOURS.apex, 3);
      pen.label(`first hit: step ${hit.step}`, plus(point, { x: -120, y: 40 }), COLOURS.apex);
    },
  };
}
