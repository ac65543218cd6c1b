import RAPIER from "@dimforge/rapier2d-compat";
import { createPredictor, type Vec, viewport } from "@truearc/rapier/lite";

const canvas = document.querySelector("canvas") as HTMLCanvasElement; // 900 by 600
const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
const view = viewport({ scale: 50, flipY: true, origin: [0, 600] }); // 50 px to the metre, y up
const sling = { x: 180, y: 400 };
const rocks = [450, 650, 850].map((x) => ({ x, y: 600, radius: x / 5 }));

await RAPIER.init();
const world = new RAPIER.World({ x: 0, y: -10 }); // its timestep is 1/60 s
for (const rock of rocks) {
  const { x, y } = view.toWorld(rock);
  world.createCollider(RAPIER.ColliderDesc.ball(rock.radius / 50).setTranslation(x, y));
}
const ball = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setEnabled(false));
world.createCollider(RAPIER.ColliderDesc.ball(0.3).setRestitution(1), ball); // averaged with a rock's 0
const predictor = createPredictor(world, { rapier: RAPIER });

let pull = { x: -60, y: 70 }; // in pixels, from the sling to its pouch
let pulling: number | undefined; // the id of the pointer that holds the pouch
let stepsLeft = 0; // until the ball comes back
let dots: Vec[] = [];

// The same launch goes to predict and to launch.
const pouch = () => ({ x: sling.x + pull.x, y: sling.y + pull.y });
const shot = () => ({ from: view.toWorld(pouch()), velocity: [-pull.x / 8, pull.y / 8] });
const preview = () => predictor.predict(ball, shot()).points({ every: 3, view });

function reload() {
  ball.setEnabled(false); // the launch puts it back
  stepsLeft = 0;
}

canvas.style.touchAction = "none";
canvas.onpointerdown = ({ pointerId, button }) => {
  if (pulling !== undefined || button !== 0) return;
  pulling = pointerId;
  canvas.setPointerCapture(pointerId);
  reload();
};
canvas.onpointermove = ({ pointerId, offsetX, offsetY }) => {
  if (pointerId !== pulling) return;
  const zoom = canvas.width / canvas.clientWidth;
  const [x, y] = [offsetX * zoom - sling.x, offsetY * zoom - sling.y];
  const share = Math.min(1, 125 / Math.hypot(x, y)); // the band is 125 px long
  pull = { x: share * x, y: share * y };
};
canvas.onpointerup = canvas.onpointercancel = ({ pointerId, type }) => {
  if (pointerId !== pulling) return;
  pulling = undefined;
  if (type === "pointercancel") return;
  dots = preview(); // the pull may have changed since the last frame
  predictor.launch(ball, shot());
  stepsLeft = 200; // a little longer than the 3 s of a preview
};

function disc({ x, y }: Vec, radius: number, colour: string) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function line(svgPath: string, width: number, colour: string) {
  pen.lineWidth = width;
  pen.strokeStyle = colour;
  pen.stroke(new Path2D(svgPath));
}

let clock = 0; // how far the world has been stepped, in ms
requestAnimationFrame(function frame(now) {
  // Every step has the same length. After a pause, at most 100 ms are made up.
  for (clock = Math.max(clock, now - 100); clock < now; clock += 1000 / 60) {
    world.step();
    if (stepsLeft && --stepsLeft === 0) reload();
  }
  if (!stepsLeft) dots = preview();
  const { x, y } = stepsLeft ? sling : pouch();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  line(`M${sling.x - 22} ${sling.y} l22 55 l22 -55 m-22 55 V600`, 9, "peru");
  line(`M${sling.x - 22} ${sling.y} L${x} ${y} L${sling.x + 22} ${sling.y}`, 4, "salmon");
  for (const rock of rocks) disc(rock, rock.radius, "slategray");
  for (const dot of dots) disc(dot, 2.5, "lightblue");
  disc(stepsLeft ? view.toScreen(ball.translation()) : pouch(), 15, "orange");
  requestAnimationFrame(frame);
});
