import { type Box, emptyBox, type Kinematics } from "truearc/adapter";
import {
  type Body,
  type Collider,
  FIXED,
  isRigidBody,
  type RigidBody,
  type World,
} from "../engine/internals.js";
import type { Build } from "../engine/version.js";
import type { Load, Mass } from "../flight/free-body.js";
import type { ForcedSleep } from "./forced-sleep.js";
import { clear, enclose, type Geometry, geometryOf } from "./geometry.js";

/** What is needed of the world that a body is in. */
export interface Home {
  readonly build: Build;
  readonly world: World;
  readonly steps: number;
  readonly reporting: boolean;
  hasComposite: boolean;
  readonly forcedSleep: ForcedSleep;
  jointsOf(ref: BodyRef, visit: (other: BodyRef, joint: number) => void): void;
  countJoints(ref: BodyRef): number;
  loadOf(ref: BodyRef): Load;
}

/** A collider of a fixed live body. */
export interface Fixture {
  readonly ref: BodyRef;
  readonly collider: Collider;
  readonly box: Box;
}

/** From 0.20 the engine's getters fill a vector that they are given. */
const vector = { x: 0, y: 0 };

/**
 * What is known about one body of the live world or of a copy. Any call on a removed body traps in WASM
 * and breaks its world for good, so bodies are reached through this, which remembers the removed.
 */
export class BodyRef {
  /** Undefined for a collider with no body, and once the body has been removed. */
  rigid?: RigidBody;
  removed = false;
  /** Each changes when the game edits the live body: its force, anything else, and anything but its motion. */
  forceRevision = 0;
  revision = 0;
  settingsRevision = 0;
  /** As of the last `read`. */
  readonly state: Kinematics = { x: 0, y: 0, vx: 0, vy: 0, angle: 0, spin: 0 };
  /** As of the last `measure`. */
  readonly box = emptyBox();
  /** What acts in the coming step only. The engine's own forces stay until they are reset. */
  load?: Load;
  /** The API neither tells nor changes this, so it is looked up once. */
  canSleep?: boolean;
  /** The colliders in its own world of the parts of this geometry. */
  colliders?: { geometry: Geometry; list: readonly Collider[] };
  /** For a live body: true if the game last moved it by `setTranslation`, and not by its next kinematic position. */
  teleports = false;
  /** Caches, which an edit clears. The mass is the one that it would fly with, where that is costly to find. */
  mass?: Mass;
  extent?: number;
  knownType?: number;
  knownGeometry?: Geometry;
  fixtures?: Fixture[];
  /** The same for the live body, which may be this. */
  source: BodyRef = this;

  constructor(
    readonly worldRef: Home,
    readonly body: Body,
  ) {
    this.rigid = isRigidBody(body) ? body : undefined;
  }

  /** The live body. */
  get original(): Body {
    return this.source.body;
  }

  get type(): number {
    this.knownType ??= this.rigid?.bodyType() ?? FIXED;
    return this.knownType;
  }

  get enabled(): boolean {
    return this.rigid ? this.rigid.isEnabled() : !this.removed;
  }

  /** Whether it is in the world and of a kind that can move. */
  get movable(): boolean {
    return this.type !== FIXED && this.enabled;
  }

  /** Whether the engine moves it. */
  get awake(): boolean {
    const { rigid } = this;
    if (!rigid || this.type === FIXED) return false;
    const { active } = this.worldRef.forcedSleep;
    return (!rigid.isSleeping() || active.has(rigid.handle)) && rigid.isEnabled();
  }

  get geometry(): Geometry {
    return this.knownGeometry ?? this.readGeometry();
  }

  readGeometry(): Geometry {
    const { worldRef, removed, body } = this;
    this.knownGeometry = geometryOf(worldRef.build.rapier, worldRef.world, !removed && body);
    worldRef.hasComposite ||= this.knownGeometry.composite;
    return this.knownGeometry;
  }

  read(): Kinematics {
    const { state, rigid, body } = this;
    if (this.removed || (this.worldRef.reporting && this.type !== FIXED)) return state;
    const { x, y } = rigid ? rigid.worldCom(vector) : body.translation(vector);
    state.x = x;
    state.y = y;
    state.angle = body.rotation();
    if (!rigid) return state;
    const velocity = rigid.linvel(vector);
    state.vx = velocity.x;
    state.vy = velocity.y;
    state.spin = rigid.angvel();
    return state;
  }

  /** Updates `box` to hold the body's shapes. */
  measure(angle?: number): Box {
    const { body, box, geometry } = this;
    clear(box);
    if (this.removed) return box;
    return enclose(box, geometry, body.translation(vector), angle ?? body.rotation());
  }

  /** Says that its velocity has changed, or with `placed` its pose. A live body is read afresh anyway. */
  outdate(_placed?: boolean): void {}

  /** Marks the body as removed. It keeps the state of its last `read`. */
  retire(): void {
    this.removed = true;
    this.rigid = this.load = undefined;
    this.knownType = FIXED;
  }
}
