// What the recipes take for granted. It goes in front of each example that imports nothing.
import { createPredictor } from "@truearc/planck";
import { Box, Circle, World } from "planck";

export const world = new World({ gravity: { x: 0, y: -10 } });
world.createBody({ position: { x: 0, y: -1.3 } }).createFixture(new Box(50, 1));
export const ball = world.createDynamicBody();
ball.createFixture(new Circle(0.3), { density: 1, restitution: 0.6 });
export const crate = world.createDynamicBody({ x: 10, y: 0.2 });
crate.createFixture(new Box(0.5, 0.5), { density: 1 });
export const platform = world.createKinematicBody({ x: -3, y: 2 });
platform.createFixture(new Box(1.5, 0.1));
export const sensor = world.createBody({ position: { x: 6, y: 0 } });
sensor.createFixture(new Box(0.2, 0.2, { x: 0, y: 0.2 }), { isSensor: true });
export const spare = world.createDynamicBody({ active: false });
spare.createFixture(new Circle(0.3), { density: 1 });

export const predictor = createPredictor(world, { timestep: 1 / 60 });
export const pointer = { x: 300, y: 400 };

export function draw(points: { x: number; y: number }[]): void {
  if (points.length < 2) throw new Error("There is nothing to draw.");
}

export function playCrash(): void {}
