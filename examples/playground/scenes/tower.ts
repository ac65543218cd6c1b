import type { Launch, Path, PredictOptions, Vec } from "truearc";
import { drawGhost, drawPath } from "../stage/drawing.ts";
import { distance } from "../stage/geometry.ts";
import { COLOURS, type Pen } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import { Sling } from "../stage/sling.ts";
import { GROUND, type Stage, type Traits } from "../stage/stage.ts";

const STOREY = 84;
const TOP = { x: 600, y: GROUND - 3 * STOREY - 18 };

/** The gem breaks at a blow of this many pixels per second. */
const BREAKING_SPEED = 200;

export const tower: Scene = {
  title: "Tower",
  hint: "Pull back and rest: a preview of the whole collapse grows, by 4 ms of work a frame.",
  start,
};

/** Builds the tower, and gives each block with the place where it belongs. */
function build<B>(stage: Stage<B>): Map<B, Vec> {
  const homes = new Map<B, Vec>();
  const add = (at: Vec, width: number, height: number, colour: string) =>
    homes.set(stage.box(at, width, height, { name: "block", type: "dynamic", colour }), at);
  for (let storey = 0; storey < 3; storey++) {
    const floor = GROUND - STOREY * storey;
    for (const side of [-45, 45]) add({ x: TOP.x + side, y: floor - 33 }, 26, 66, COLOURS.wood);
    add({ x: TOP.x, y: floor - 75 }, 140, 18, "#e0ad78");
  }
  return homes;
}

function markBreak(pen: Pen, at: Vec): void {
  const note = { x: 790, y: 230 };
  pen.ring(at, 20, COLOURS.apex, 3);
  pen.line([at, note], COLOURS.faint, 1.5);
  pen.label("the gem breaks", note, COLOURS.apex);
}

function start<B>(stage: Stage<B>): Play {
  const { predictor, view, things } = stage;
  const sling = new Sling({ x: -96, y: 60 });
  const crystal: Traits = { name: "gem", type: "dynamic", colour: COLOURS.other };
  stage.ground();
  stage.walls();
  const homes = build(stage);
  let gem = stage.box(TOP, 36, 36, crystal);
  const ball = stage.ball(sling.pouch, 24, { bounce: 0.2, weight: 4 });
  let loaded = true;
  let path: Path<B>;

  // #region truearc
  predictor.addRule({
    bodies: (body) => body === gem,
    onHit({ self, approachSpeed }, world) {
      if (approachSpeed < stage.speed(BREAKING_SPEED)) return;
      self.remove();
      if (world.live) things.delete(gem);
    },
  });

  const shot = () => ({ velocity: stage.velocity(sling.velocity) });

  function preview(options?: PredictOptions<B>) {
    path = predictor.predict(ball, { ...options, forceEachStep: stage.wind, also: "moved" });
  }

  // Each frame goes on where the last left off, even though a tower that is awake trembles.
  const growPreview = () => preview({ ...shot(), budget: 4, approximate: true });

  // The shot itself is predicted whole, from the world as it is at that moment.
  function letGo(launch: Launch) {
    preview(launch);
    predictor.launch(ball, launch);
  }
  // #endregion

  function load() {
    if (!things.has(gem)) {
      for (const [block, home] of homes) stage.place(block, home);
      gem = stage.box(TOP, 36, 36, crystal);
    }
    loaded = true;
    stage.cancelAlarm();
    stage.hold(ball, sling.pouch);
  }

  function fly() {
    loaded = false;
    stage.status = "";
    stage.check(path);
    stage.after(path.at(path.steps).time + 0.6, load);
  }

  return {
    ...sling.gestures(load, () => {
      letGo(shot());
      fly();
    }),
    retune(flying) {
      if (!flying) return load();
      preview();
      fly();
    },
    update() {
      if (!loaded) return;
      // Holding the ball again would be a change to the world, and start the preview afresh.
      if (distance(stage.where(ball), sling.pouch) > 0.01) load();
      growPreview();
      const soFar = path.endedBy === "budget" ? " so far" : "";
      stage.status = `Foreseen${soFar}: ${path.steps} steps, in which ${path.others.length} bodies move.`;
    },
    backdrop: (pen) => sling.draw(pen, loaded, stage.time),
    draw(pen) {
      // #region truearc
      for (const other of path.others) {
        pen.line(other.points({ every: 3, last: true, view }), "#e0ad7838", 1.5);
        const broken = path.removed.find(({ body }) => body === other.body);
        const end = view.toScreen(other.at(other.steps).position);
        if (broken) markBreak(pen, end);
        else drawGhost(pen, stage, other);
      }
      // #endregion
      drawPath(pen, stage, path);
    },
  };
}
