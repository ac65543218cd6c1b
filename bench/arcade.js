// Arcade's own targets. The baselines are bare scenes of Phaser's classes, which no predictor has hooked.
import { once } from "node:events";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { createPredictor } from "@truearc/arcade";
import { arcadeScene } from "../test/support/arcade-scene.js";
import { drag } from "../test/support/busy-scenes.js";
import { newest } from "../test/support/engines.js";
import { mean, time, timeOnce } from "./measure.js";
import { note, report, reportAtMost, reportFrames, reportTime } from "./report.js";

const STEPS = 180;
const WARM_UP = 5000;
const FRAMES = 2000;
const START = { x: 403, y: 20 };
const VELOCITY = { x: 130, y: -40 };

function openAir(engine) {
  const scene = arcadeScene(engine.module, { gravity: { y: 300 } });
  return { scene, ball: scene.box(START.x, START.y, 12, 12) };
}

/** 1,000 static boxes in rows, and `movers` that bounce about in a group of their own. */
function field(engine, movers = 0) {
  const { scene, ball } = openAir(engine);
  const { add } = scene.physics;
  const boxes = add.staticGroup();
  for (let i = 0; i < 1000; i++) {
    const row = Math.floor(i / 40);
    boxes.add(scene.box((i % 40) * 60 + (row % 2) * 30 - 800, 150 + row * 60, 20, 20, true));
  }
  ball.body.setBounce(0.8);
  add.collider(ball, boxes);
  const others = add.group({ bounceX: 1, bounceY: 1, velocityX: 50 });
  for (let i = 0; i < movers; i++)
    others.add(scene.box((i % 40) * 50 - 700, 100 - 20 * Math.floor(i / 40), 8, 8));
  if (movers) for (const side of [boxes, others]) add.collider(others, side);
  return { scene, ball };
}

function stepAllTheWay({ scene, ball }) {
  const { world } = scene.physics;
  return time(() => {
    ball.setPosition(START.x, START.y).body.setVelocity(VELOCITY.x, VELOCITY.y);
    for (let step = 0; step < STEPS; step++) world.singleStep();
  });
}

/** What a game does without truearc: a World of its own with a copy of the ball, which searches the live static tree. */
function privateWorld({ scene, ball }) {
  const live = scene.physics.world;
  const [{ object2: boxes }] = live.colliders.update();
  const copyOf = (body, world) => {
    const copy = Object.assign(Object.create(Object.getPrototypeOf(body)), body, { world });
    for (const [key, value] of Object.entries(body)) {
      if (value?.clone && key !== "gameObject") copy[key] = value.clone();
      else if (value?.constructor === Object) copy[key] = { ...value };
    }
    return copy;
  };
  return time(() => {
    const world = new live.constructor(scene, { gravity: live.gravity });
    const body = copyOf(ball.body, world);
    const { scaleX, scaleY, displayOriginX, displayOriginY } = ball;
    body.gameObject = { ...START, scaleX, scaleY, displayOriginX, displayOriginY, angle: 0, body };
    const copies = new Map();
    const held = (box) => copies.get(box) ?? copies.set(box, copyOf(box, world)).get(box);
    world.staticTree = { search: (box) => live.staticTree.search(box).map(held) };
    world.add(body.setVelocity(VELOCITY.x, VELOCITY.y));
    world.addCollider(body.gameObject, boxes);
    return Array.from({ length: STEPS }, () => world.singleStep() ?? body.center.clone());
  });
}

/** Free flight is too short to time singly. */
function freeFlight({ scene, ball }) {
  const predictor = createPredictor(scene);
  const options = { velocity: VELOCITY, steps: STEPS, collide: false };
  options.into = predictor.predict(ball, options);
  return time(() => predictor.predict(ball, options));
}

/** The times of a preview in each frame of a running scene, whose ball is held in the sling. `beside` runs too. */
function previews({ scene, ball }, beside) {
  const predictor = createPredictor(scene);
  ball.body.moves = false;
  let into;
  const preview = (frame) => {
    const velocity = { x: VELOCITY.x + 10 * drag(frame), y: VELOCITY.y };
    into = predictor.predict(ball, { velocity, steps: STEPS, into });
    return into.hits.length;
  };

  let hits = 0;
  const times = Array.from({ length: WARM_UP + FRAMES }, (_, frame) => {
    scene.frame();
    beside?.frame();
    return timeOnce(() => {
      hits += preview(frame);
    });
  });
  if (hits < 3 * times.length) throw new Error("The shot does not bounce.");
  return times.slice(WARM_UP);
}

const rows = [
  {
    name: "Arcade, free flight",
    baseline: (engine) => stepAllTheWay(openAir(engine)),
    async run(engine, baseline) {
      report(this.name, await freeFlight(openAir(engine)), baseline, 30);
    },
  },
  {
    name: "Arcade, a shot among 1,000 static bodies",
    baseline: async (engine) => [
      await stepAllTheWay(field(engine)),
      (await once(new Worker(import.meta.filename, { execArgv: [] }), "message"))[0],
    ],
    run(engine, [live, copied]) {
      const times = previews(field(engine));
      reportFrames(this.name, times, copied, { target: 3 });
      report("  against the live world's own steps", mean(times), live);
    },
  },
  {
    name: "Arcade, the same with 1,000 untied movers",
    run(engine) {
      const [alone, among] = [0, 1000].map((movers) => mean(previews(field(engine, movers))));
      reportTime(this.name, among);
      note("  times the cost without them", (among / alone).toFixed(2).padStart(10));
      // A large step pushes a preview's code and data out of the processor's caches, whichever world takes it.
      const apart = mean(previews(field(engine), field(engine, 1000).scene));
      reportTime("  with them in a scene that has no predictor", apart);
      reportAtMost("  times that cost", among / apart, 1.2);
    },
  },
];

// The private World's copies would slow Phaser's code for the previews too, so it is timed in a thread of its own.
if (!isMainThread)
  parentPort.postMessage(
    await privateWorld(field(newest.find(({ family }) => family === "arcade"))),
  );

export default rows;
