import RAPIER from "@dimforge/rapier2d-compat";
import { createPredictor, type Vec, viewport } from "@truearc/rapier";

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

let pull = { x: -60, y: 70 }; // in pixels, from the sling to the pointer
let state: "ready" | "pulling" | "flying" = "ready";
let dots: Vec[] = [];

// The same launch goes to predict and to launch.
const shot = () => ({ from: view.toWorld(sling), velocity: [-pull.x / 8, pull.y / 8] });
const preview = () => predictor.predict(ball, shot()).points({ every: 3, view });

canvas.style.touchAction = "none";
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  ball.setEnabled(false); // the launch puts it back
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
  for (clock = Math.max(clock, now - 100); clock < now; clock += 1000 / 60) world.step();
  if (state !== "flying") dots = preview();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  for (const rock of rocks) disc(rock, rock.radius, "slategray");
  for (const dot of dots) disc(dot, 2.5, "lightblue");
  if (state !== "flying") disc({ x: sling.x + pull.x, y: sling.y + pull.y }, 6, "salmon");
  disc(state === "flying" ? view.toScreen(ball.translation()) : sling, 15, "orange");
  requestAnimationFrame(frame);
});
