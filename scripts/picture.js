// Draws docs/drift.svg from real engine runs.
import { writeFileSync } from "node:fs";
import { createPredictor as onMatter } from "@truearc/matter";
import { createPredictor as onP2 } from "@truearc/p2";
import Matter from "matter-js";
import { Body, Circle, World } from "p2-es";
import { viewport } from "truearc";

const [WIDTH, HEIGHT] = [440, 330];

/** Each throws a default body. `fall` is the gravity per step², and `rate` the steps per velocity unit. */
function matterThrow() {
  const engine = Matter.Engine.create();
  const ball = Matter.Bodies.circle(0, 0, 10);
  Matter.Composite.add(engine.world, ball);
  const step = () => Matter.Engine.update(engine, 1000 / 60);
  const predictor = onMatter(engine, { timestep: 1000 / 60 });
  const where = () => ({ ...ball.position });
  return {
    name: "matter-js",
    ball,
    predictor,
    step,
    where,
    velocity: [8, -13],
    steps: 80,
    rate: 1,
    fall: 0.001 * (1000 / 60) ** 2,
    pixels: 1,
  };
}

function p2Throw() {
  const world = new World({ gravity: [0, 10] });
  const ball = new Body({ mass: 1 });
  ball.addShape(new Circle({ radius: 0.3 }));
  world.addBody(ball);
  const predictor = onP2(world, { timestep: 1 / 60 });
  const where = () => ({ x: ball.position[0], y: ball.position[1] });
  return {
    name: "p2-es",
    ball,
    predictor,
    step: () => world.step(1 / 60),
    where,
    velocity: [10, -12],
    steps: 144,
    rate: 60,
    fall: 10 / 3600,
    pixels: 30,
  };
}

function panel({ name, ball, predictor, step, where, velocity, steps, rate, fall, pixels }, index) {
  const view = viewport({ scale: 0.52 * pixels, origin: [index * WIDTH + 28, 215] });
  const path = predictor.predict(ball, { velocity, steps });
  predictor.launch(ball, { velocity });
  const real = [where()];
  while (real.length <= steps) {
    step();
    real.push(where());
  }
  const tutorial = real.map((_, n) => ({
    x: (velocity[0] * n) / rate,
    y: (velocity[1] * n) / rate + (fall * n * (n + 1)) / 2,
  }));
  const miss = (end) =>
    Math.round(pixels * Math.hypot(end.x - real[steps].x, end.y - real[steps].y));
  const onScreen = (points) =>
    points.map((point) => view.toScreen(point)).map(({ x, y }) => [x.toFixed(1), y.toFixed(1)]);
  const line = (points, style) =>
    `<polyline points="${onScreen(points).join(" ")}" fill="none" ${style}/>`;
  const text = (y, colour, words) =>
    `<text x="${index * WIDTH + 24}" y="${y}" fill="${colour}">${words}</text>`;
  return [
    text(34, "#1f2937", `<tspan font-weight="bold">${name}</tspan>, default settings, y down`),
    line(tutorial, 'stroke="#d9480f" stroke-width="2" stroke-dasharray="7 5"'),
    line(real, 'stroke="#cbd5e1" stroke-width="11" stroke-linecap="round"'),
    ...onScreen(path.points({ every: 4 })).map(
      ([x, y]) => `<circle cx="${x}" cy="${y}" r="2.8" fill="#1d4ed8"/>`,
    ),
    text(274, "#64748b", "Grey: where the ball really goes"),
    text(294, "#d9480f", `Dashed: the tutorial parabola, ${miss(tutorial[steps])} px off`),
    text(314, "#1d4ed8", `Dots: truearc, ${miss(path.at(steps).position)} px off`),
  ];
}

const lines = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${2 * WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="15">`,
  "<title>The tutorial parabola and truearc against the real flight</title>",
  '<rect width="100%" height="100%" rx="10" fill="#fff"/>',
  ...[matterThrow(), p2Throw()].flatMap(panel),
  "</svg>\n",
];
writeFileSync(new URL("../docs/drift.svg", import.meta.url), lines.join("\n"));
