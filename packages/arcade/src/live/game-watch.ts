import { type GameWatch, type Kinematics, readScripts, type Script } from "truearc/adapter";
import {
  type Body,
  bodyOf,
  type Collidable,
  isBody,
  isLayer,
  isMover,
  listed,
  type Part,
  slowness,
  type World,
} from "../engine/internals.js";
import { placementOf } from "../engine/sprite.js";
import { readStepped } from "../world/controls.js";
import { collidersOf, layersOf, Members, secondOf } from "../world/pairs.js";
import { settingsDigest } from "./edits.js";
import type { Hook } from "./hook.js";

/** Arcade has no forces. A game pushes a body by its velocity or its acceleration. */
const NO_FORCE = { x: 0, y: 0, torque: 0 };

/** A static body that is further than this from its sprite, in px, has been left behind by it. */
const LEFT_BEHIND = 1e-6;

function worldDigest({ world, hand }: Hook): number {
  const { gravity, bounds } = world;
  let sum = gravity.x + 1.6181 * gravity.y + 0.1327 * bounds.x + 0.2459 * bounds.y;
  sum += 0.5791 * bounds.right + 0.6827 * bounds.bottom;
  for (const pairs of [world.colliders._active, hand.callsAfterStep.last, hand.beforeStep]) {
    for (const layer of layersOf(pairs)) {
      const { x, y } = layer.tileToWorldXY(1, 1);
      sum += 0.3719 * x + 0.4583 * y;
    }
  }
  return sum;
}

/** A tween moves a static body only if the game refreshes it. Until the sprite has moved, it is taken to. */
function keepsUp({ edits }: Hook, body: Body): boolean {
  const { gameObject: sprite, position, offset } = body;
  if (isMover(body) || !sprite || edits.isMoving(body)) return true;
  const x = position.x - (sprite.x - sprite.displayOriginX * sprite.scaleX);
  const y = position.y - (sprite.y - sprite.displayOriginY * sprite.scaleY);
  return Math.min(Math.hypot(x, y), Math.hypot(x - offset.x, y - offset.y)) < LEFT_BEHIND;
}

/** A game object's own body, and the movers in it if it is a container. */
function bodiesUnder(target: object): Body[] {
  const body = bodyOf(target as Collidable);
  const inside = (target as { list?: object[] }).list?.flatMap(bodiesUnder).filter(isMover) ?? [];
  return body?.enable ? [body, ...inside] : inside;
}

/** The movers that a tween of anything but a sprite acts on: of a body, one of its vectors, a layer or the world's gravity. */
function changedBy(world: World, target: object, key: string): readonly Body[] {
  if (isBody(target)) return isMover(target) ? [target] : [];
  if (isLayer(target)) {
    const pairs = /^([xy]|scale[XY]?)$/.test(key) ? collidersOf(world) : [];
    return pairs.flatMap((pair) => {
      const { layers, movers } = new Members().add(pair.object1).add(secondOf(pair));
      return layers.includes(target) ? movers : [];
    });
  }
  if ("scene" in target || (key !== "x" && key !== "y")) return [];
  return listed(world.bodies).filter(
    (body) =>
      [body.velocity, body.acceleration, body.gravity, body.drag].includes(target as never) ||
      (target === world.gravity && body.allowGravity),
  );
}

function scriptsOf(hook: Hook, timestep: number): ReadonlyMap<Part, Script | undefined> {
  const { world, systems, edits } = hook;
  const seconds = timestep * slowness(world);
  const scripts = readScripts<Part>(systems, {
    stepSeconds: seconds,
    stepMilliseconds: 1000 * seconds,
    turns: false,
    // A mover takes its position from its sprite, whatever a tween does to the body itself.
    movedBy: (target) =>
      bodiesUnder(target).filter((body) =>
        body === target ? !(isMover(body) && body.gameObject) : keepsUp(hook, body),
      ),
    changedBy: (target, key) => changedBy(world, target, key),
  });
  const steered = edits.steeredInStep();
  if (!steered.length) return scripts;
  return new Map([...steered.map((body) => [body, undefined] as const), ...scripts]);
}

/**
 * A part as its next step will find it. Phaser leaves `center` behind when a platform carries a rider, so that will
 * not do. The angle is left out: it turns the sprite alone, so a game that sets it steers nothing.
 */
function readComing(part: Part): Kinematics {
  const state = readStepped(part);
  if (!isMover(part)) return state;
  const { x, y, shiftX, shiftY, halfWidth, halfHeight } = placementOf(part);
  return { ...state, x: x + shiftX + halfWidth, y: y + shiftY + halfHeight, angle: 0 };
}

/** What the game's own code does to the live world. */
export function gameWatch(hook: Hook, timestep: () => number): GameWatch<Part> {
  return {
    edits: hook.edits,
    read: readComing,
    forceOn: () => NO_FORCE,
    settings: () => worldDigest(hook),
    settingsOf(part) {
      if (isMover(part)) return settingsDigest(part);
      return isBody(part) ? part.width + 1.6181 * part.height : 0;
    },
    scripts: () => scriptsOf(hook, timestep()),
    watchListeners(watch) {
      hook.listenerWatch = watch;
      return () => {
        hook.listenerWatch = undefined;
      };
    },
  };
}
