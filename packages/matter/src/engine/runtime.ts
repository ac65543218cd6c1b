import type { Vec } from "truearc";
import type { Script } from "truearc/adapter";
import type { Body, Collision, Constraint, Engine, Pair } from "./internals.js";

/** The modules of one copy of Matter, as far as they are called or hold a setting that a step reads. */
export interface Modules {
  /** A Phaser scene gives no access to it, unless there is a global Phaser. */
  Engine?: { update(engine: Engine, delta: number): void };
  Body: {
    set(body: Body, key: "isSleeping", value: boolean): void;
    setStatic(body: Body, isStatic: boolean): void;
    setPosition(body: Body, position: Vec, asMotion?: boolean): void;
    setAngle(body: Body, angle: number, asMotion?: boolean): void;
    setVelocity(body: Body, velocity: Vec): void;
    setAngularVelocity(body: Body, spin: number): void;
    applyForce(body: Body, point: Vec, force: Vec): void;
    update(body: Body, delta: number): void;
    _timeCorrection: boolean;
    _baseDelta: number;
  };
  Collision: { create(bodyA: Body, bodyB: Body): Collision };
  Pair: { create(collision: Collision, timestamp: number): Pair };
  Resolver: {
    solveVelocity(pairs: Pair[], delta: number): void;
    _restingThresh: number;
    _restingThreshTangent: number;
    _positionDampen: number;
    _positionWarming: number;
    _frictionNormalMultiplier: number;
    _frictionMaxStatic: number;
  };
  Constraint: { _warming: number; _torqueDampen: number; _minLength: number };
  Sleeping: { _motionSleepThreshold: number; _minBias: number };
  Common: { _baseDelta: number };
}

/** Which of `ignoreGravity` and `gravityScale` a Matter honours. Upstream: neither. */
export type GravityControl = "shared" | "switch" | "scale";

/** The events by which Matter tells of contacts. */
export type ContactEvent = "collisionStart" | "collisionActive" | "collisionEnd";

/** A game framework's objects and events, as far as they stand for Matter's. */
interface Framework {
  /** Says so if the world is gone. */
  ended(): string | undefined;
  /** The body of a game object. */
  bodyOf(value: unknown): unknown;
  /** The game objects in a group. */
  childrenOf(value: unknown): readonly unknown[] | undefined;
  /** The bodies that tweens act on, in steps of `delta` ms. */
  scripts(delta: number): ReadonlyMap<Body, Script | undefined>;
  /** Whether the game listens to this event for every pair. */
  hearsAll(event: ContactEvent): boolean;
  /** Whether it does so for one part: against `other`, or without that against any. */
  hearsPart(event: ContactEvent, part: Body, other?: Body): boolean;
}

/** The copy of Matter that runs a live engine, be it matter-js or the fork inside Phaser. */
export interface Runtime {
  engine: Engine;
  matter: Modules;
  update(engine: Engine, delta: number): void;
  add(body: Body): void;
  remove(item: Body | Constraint): void;
  /** The milliseconds that the game steps by, if an option or a fixed runner tells. */
  delta(): number | undefined;
  /** What a runner with a varying delta is about to step by. */
  likelyDelta(): number | undefined;
  /** How to make the game's runner take fixed steps, if it does not. */
  timestepAdvice(): string | undefined;
  /** True if a plugin, an override or an attractor runs inside each update, where it may do anything. `model` is any body. */
  runsGameCode(model: Body): boolean;
  /** Any of the engine's bodies will do. */
  gravity(body: Body): GravityControl;
  /** What Phaser puts around its Matter. */
  framework?: Framework;
}
