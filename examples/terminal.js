// Throws a ball in each engine, and prints where truearc said it would be beside where it was.
import { createPredictor as predictMatter } from "@truearc/matter";
import { createPredictor as predictP2 } from "@truearc/p2";
import { createPredictor as predictPlanck } from "@truearc/planck";
import Matter from "matter-js";
import * as p2 from "p2-es";
import { Circle, World } from "planck";

const STEPS = 144;
const PRINT_EVERY = 24;
const PIXELS_PER_METRE = 30;

// In each set-up y points down, and `perStep` is the velocity and gravity in units of one step.

function withPlanck() {
  const timestep = 1 / 60;
  const world = new World({ gravity: { x: 0, y: 10 } });
  const ball = world.createDynamicBody({ linearDamping: 0.1 });
  ball.createFixture(new Circle(0.5), { density: 1 });
  return {
    title: "planck, in metres, with linearDamping 0.1",
    predictor: predictPlanck(world, { timestep }),
    ball,
    velocity: { x: 10, y: -12 },
    perStep: { velocity: timestep, gravity: 10 * timestep ** 2 },
    pixels: PIXELS_PER_METRE,
    step: () => world.step(timestep),
    position: () => ball.getWorldCenter(),
  };
}

function withMatter() {
  const timestep = 1000 / 60;
  const engine = Matter.Engine.create();
  const ball = Matter.Bodies.circle(0, 0, 15);
  Matter.Composite.add(engine.world, ball);
  return {
    title: "Matter, in pixels, with its default frictionAir",
    predictor: predictMatter(engine, { timestep }),
    ball,
    velocity: { x: 5, y: -6 },
    perStep: { velocity: 1, gravity: engine.gravity.y * engine.gravity.scale * timestep ** 2 },
    pixels: 1,
    step: () => Matter.Engine.update(engine, timestep),
    position: () => ball.position,
  };
}

function withP2() {
  const timestep = 1 / 60;
  const world = new p2.World({ gravity: [0, 10] });
  const ball = new p2.Body({ mass: 1 });
  ball.addShape(new p2.Circle({ radius: 0.5 }));
  world.addBody(ball);
  return {
    title: "p2-es, in metres, with its default damping",
    predictor: predictP2(world, { timestep }),
    ball,
    velocity: { x: 10, y: -12 },
    perStep: { velocity: timestep, gravity: 10 * timestep ** 2 },
    pixels: PIXELS_PER_METRE,
    step: () => world.step(timestep),
    position: () => ({ x: ball.position[0], y: ball.position[1] }),
  };
}

/** The tutorials' formula for step n. It is right for a body with no damping. */
function parabola(velocity, perStep, n) {
  return {
    x: velocity.x * perStep.velocity * n,
    y: velocity.y * perStep.velocity * n + (perStep.gravity * n * (n + 1)) / 2,
  };
}

const point = ({ x, y }) => `${x.toFixed(3)}, ${y.toFixed(3).padStart(8)}`;
const row = (...cells) =>
  cells.map((cell, i) => `${cell}`.padStart([5, 21, 21, 14, 15][i])).join("");

for (const setUp of [withPlanck, withMatter, withP2]) {
  const { title, predictor, ball, velocity, perStep, pixels, step, position } = setUp();
  const path = predictor.predict(ball, { velocity, steps: STEPS });
  predictor.launch(ball, { velocity });

  console.log(`\n${title}`);
  console.log(row("step", "predicted", "real", "truearc miss", "parabola miss"));
  for (let n = 1; n <= STEPS; n++) {
    step();
    if (n % PRINT_EVERY) continue;
    const [predicted, real] = [path.at(n).position, position()];
    const miss = ({ x, y }) => pixels * Math.hypot(x - real.x, y - real.y);
    const guessed = miss(parabola(velocity, perStep, n)).toFixed(1);
    console.log(row(n, point(predicted), point(real), `${miss(predicted)} px`, `${guessed} px`));
  }
}
console.log(
  `\nMisses are in pixels, at ${PIXELS_PER_METRE} to the metre. truearc's are not rounded.`,
);
