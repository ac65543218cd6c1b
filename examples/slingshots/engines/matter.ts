import { createPredictor, type Vec } from "@truearc/matter";
import Matter from "matter-js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement; // 900 by 600
const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
const sling = { x: 180, y: 400 };
const rocks = [450, 650, 850].map((x) => ({ x, y: 600, radius: x / 5 }));

const { Bodies, Composite, Engine } = Matter;
const engine = Engine.create();
for (const { x, y, radius } of rocks) {
  Composite.add(engine.world, Bodies.circle(x, y, radius, { isStatic: true }));
}
const ball = Bodies.circle(sling.x, sling.y, 15, { restitution: 0.6 });
const predictor = createPredictor(engine, { timestep: 1000 / 60 });

let pull = { x: -60, y: 70 }; // in pixels, from the sling to the pointer
let state: "ready" | "pulling" | "flying" = "ready";
let dots: Vec[] = [];

// The same launch goes to predict and to launch.
const shot = () => ({ from: sling, velocity: [-pull.x / 6, -pull.y / 6] });
const preview = () => predictor.predict(ball, shot()).points({ every: 3 });

canvas.style.touchAction = "none";
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  Composite.remove(engine.world, ball); // the launch puts it back
  state = "pulling";
};
canvas.onpointermove = ({ offsetX, offsetY }) => {
  const zoom = canvas.width / canvas.clientWidth;
  if (state === "pulling") pull = { x: offsetX * zoom - sling.x, y: offsetY * zoom - sling.y };
};
canvas.onpointerup = () => {
  if (state !== "pulling") return;
  dots = preview(); // the pull may have changed since the last frame
  predictor.launch(ball, shot());
  state = "flying";
};

function disc({ x, y }: Vec, radius: number, colour: string) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

let clock = 0; // how far the world has been stepped, in ms
requestAnimationFrame(function frame(now) {
  // Every step has the same length. After a pause, at most 100 ms are made up.
  for (clock = Math.max(clock, now - 100); clock < now; clock += 1000 / 60)
    Engine.update(engine, 1000 / 60);
  if (state !== "flying") dots = preview();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  for (const rock of rocks) disc(rock, rock.radius, "slategray");
  for (const dot of dots) disc(dot, 2.5, "lightblue");
  if (state !== "flying") disc({ x: sling.x + pull.x, y: sling.y + pull.y }, 6, "salmon");
  disc(state === "flying" ? ball.position : sling, 15, "orange");
  requestAnimationFrame(frame);
});
