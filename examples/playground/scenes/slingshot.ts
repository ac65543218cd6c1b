import type { Launch, Path } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { drawParabola } from "../stage/parabola.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { Sling } from "../stage/sling.ts";
import type { Stage } from "../stage/stage.ts";

export const slingshot: Scene = {
  title: "Slingshot",
  hint: "Pull the ball back and let go. It runs through the dots, bounces included.",
  option: { label: "Show the tutorial parabola" },
  start,
};

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  const sling = new Sling({ x: -48, y: 88 });
  stage.ground();
  const ball = stage.ball(sling.pouch, 15);
  let loaded = true;
  let path: Path<B>;

  // #region truearc
  const shot = () => ({ velocity: stage.velocity(sling.velocity) });

  // With no launch, the ball goes on as it is.
  function preview(launch?: Launch) {
    path = predictor.predict(ball, {
      ...launch,
      forceEachStep: stage.wind,
      duration: 4,
      maxHits: 2,
      into: path,
    });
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
    stage.after(path.at(path.steps).time + 0.4, load);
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
      if (stage.settings.option === "on") drawParabola(pen, stage, path);
      // #region truearc
      // It draws path.points(), fainter from the first of path.doubts on.
      drawPath(pen, stage, path, { spacing: stage.length(15), view });
      if (path.apex) pen.apex(view.toScreen(path.apex.position));
      // #endregion
    },
  };
}
