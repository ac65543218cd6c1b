// Small readers and writers that hide where p2-es and p2 0.7 differ.
import type { Vec } from "truearc";
import { type ListenerTable, reject } from "truearc/adapter";
import {
  type Body,
  type Emitter,
  ISLAND_SLEEPING,
  type Link,
  type Pair,
  STATIC,
  type World,
} from "./internals.js";

export type Fields = Record<string, unknown>;

export const fieldsOf = (object: object) => object as Fields;

/** Refuses anything but a World of a supported p2. */
export function readWorld(value: unknown): World {
  const world = value as World | undefined;
  return world?.overlapKeeper ? world : reject("world", "a World of p2-es 1.x or p2 0.7", value);
}

export const isEs = (world: World): boolean => world.unionFind !== undefined;

export const sleepsByIsland = (world: World): boolean =>
  world.sleepMode === ISLAND_SLEEPING && world.islandSplit;

/** Whether a step moves a body by its velocity. p2 0.7 does so even for a static one. */
export const integrates = (body: Body): boolean =>
  body.type !== STATIC || body.islandId === undefined;

export const isVector = (value: unknown): value is Pair =>
  typeof value === "object" && typeof (value as Pair | null)?.[0] === "number";

export const holds = (link: Link, body: Body): boolean => endsOf(link).includes(body);

/** The two bodies of a link. In p2 0.7 a wheel knows them only through its vehicle. */
export function endsOf({ bodyA, bodyB, vehicle }: Link): [Body, Body] {
  return vehicle ? [vehicle.chassisBody, vehicle.groundBody] : [bodyA, bodyB];
}

export const toVec = (pair: Pair): Vec => ({ x: pair[0], y: pair[1] });

export function setPair(pair: Pair, x: number, y: number): void {
  pair[0] = x;
  pair[1] = y;
}

export const listenersOf = (emitter: Emitter): ListenerTable =>
  emitter.listeners ?? emitter._listeners ?? {};
