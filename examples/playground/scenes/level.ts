import type { Launch, Path } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { PIXELS_PER_METRE } from "../stage/engine.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { SecondWorld } from "../stage/second-world.ts";
import { Sling } from "../stage/sling.ts";
import type { Stage } from "../stage/stage.ts";
import {
  addBlock,
  drawScenery,
  EXIT,
  HOMES,
  type Layout,
  layOut,
  sailAt,
} from "./parts/level-layout.ts";

/** A block breaks at a blow of this many pixels per second. */
const BREAKING_SPEED = 150;

/** A rope's weight is pushed on at this many m/s² while it is slower than this many pixels per second. */
const SWING = { push: 1, speed: 70 };

export const level: Scene = {
  title: "Level",
  hint: "Pull back and let go. The preview knows the ropes, the windmill and the portal. A red ring is a block that will break.",
  start,
};

/** Lays the level out and sets it going. */
function build<B>(stage: Stage<B>): Layout<B> {
  const { predictor, view } = stage;
  const layout = layOut(stage);
  const { ropes, sails, portal, blocks } = layout;
  const push = SWING.push * PIXELS_PER_METRE * stage.engine.units.acceleration;

  // #region truearc
  // Each rule runs in the live world and in every preview.
  predictor.addRule({
    bodies: [portal],
    onHit: ({ other }) => other.launch({ from: view.toWorld(EXIT) }),
  });

  predictor.addRule({
    bodies: blocks,
    onHit({ self, approachSpeed }, world) {
      if (approachSpeed < stage.speed(BREAKING_SPEED)) return;
      self.remove();
      if (world.live) stage.things.delete(self.body);
    },
  });

  // The ropes' weights are kept swinging.
  predictor.addRule({
    bodies: ropes.map((rope) => rope[rope.length - 1]),
    beforeStep(self) {
      const { x } = self.velocity;
      if (Math.abs(x) < stage.speed(SWING.speed))
        self.applyForce([Math.sign(x) * push * self.mass, 0]);
    },
  });

  sails.forEach((sail, i) => {
    const circle = (lap: number) => view.toWorld(sailAt(lap + i / sails.length));
    predictor.follow(sail, circle, { duration: 6, loop: true, orient: true });
  });
  // #endregion
  return layout;
}

/** The level without truearc, for the second world. Its mill stands still, and a breeze keeps its ropes awake. */
function buildPlain<B>(stage: Stage<B>): void {
  const { engine } = stage;
  const weights = layOut(stage).ropes.map((rope) => rope[rope.length - 1]);
  const push = SWING.push * PIXELS_PER_METRE * engine.units.acceleration * engine.mass(weights[0]);
  stage.beforeStep = () => {
    for (const weight of weights)
      engine.applyForce(weight, { x: push * Math.sin(stage.time), y: 0 });
  };
}

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  const sling = new Sling({ x: -66, y: 76 });
  const layout = build(stage);
  const { blocks } = layout;
  const second = new SecondWorld(stage, buildPlain);
  const ball = stage.ball(sling.pouch, 15, { bounce: 0.6 });
  const shot = () => ({ velocity: stage.velocity(sling.velocity) });
  let loaded = true;
  let path: Path<B>;

  // #region truearc
  function preview(launch?: Launch) {
    return predictor.predict(ball, {
      ...launch,
      forceEachStep: stage.wind,
      duration: 2.5,
      maxHits: 4,
      into: path,
    });
  }
  // #endregion

  /** Every shot meets whole walls, as the second world has them. */
  function rebuild() {
    HOMES.forEach((home, i) => {
      if (!stage.things.has(blocks[i])) blocks[i] = addBlock(stage, home);
    });
  }

  function load() {
    if (!loaded) rebuild();
    loaded = true;
    stage.cancelAlarm();
    stage.hold(ball, sling.pouch);
  }

  /** The shot ends with its dots, so that it breaks nothing that the preview did not show. */
  function fly() {
    loaded = false;
    stage.check(path);
    stage.afterSteps(path.steps, () => {
      stage.hold(ball, sling.pouch);
      stage.after(0.6, load);
    });
  }

  return {
    ...sling.gestures(load, () => {
      path = preview(shot());
      predictor.launch(ball, shot());
      fly();
    }),
    retune(flying) {
      second.stage.tune(stage.settings);
      if (!flying) return load();
      path = preview();
      fly();
    },
    update() {
      if (!loaded) return;
      load();
      path = second.time(() => preview(shot()));
      stage.status = second.verdict;
      stage.warns = second.isCheaper;
    },
    backdrop(pen) {
      drawScenery(pen, stage, layout);
      sling.draw(pen, loaded, stage.time);
    },
    draw(pen) {
      // Dots by time, since evenly spaced ones would also line the jump through the portal.
      drawPath(pen, stage, path, { every: Math.round(stage.settings.rate / 30), last: true, view });
      // #region truearc
      for (const { body } of path.removed)
        pen.ring(HOMES[blocks.indexOf(body)], 27, COLOURS.apex, 4);
      for (const { body, point, solid } of path.hits)
        if (solid && !blocks.includes(body)) pen.ring(view.toScreen(point), 9, COLOURS.path, 3);
      // #endregion
    },
    dispose: () => second.stage.dispose(),
  };
}
