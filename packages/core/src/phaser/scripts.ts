import type { Script } from "../adapter/game-watch.js";
import { clone } from "../adapter/objects.js";
import type { Vec } from "../math/vector.js";
import { copyTween, forEachProperty, isPlaying, type Tween } from "./tween-copy.js";

/** A game object, or anything else with a position. */
interface Target extends Vec {
  rotation?: number;
  parentContainer?: Container | null;
  /** A container's children. */
  list?: unknown;
}

interface Container extends Target {
  scaleX: number;
  scaleY: number;
}

interface PathFollower extends Target {
  pathTween?: Tween | null;
  pathVector: Vec;
  pathDelta: Vec;
  pathUpdate(): void;
}

/** What is needed of a scene's `sys`. */
export interface ScriptSystems {
  tweens?: { tweens: unknown[]; paused: boolean; timeScale: number };
  updateList?: { _active?: unknown[] };
}

/** What an adapter knows of the things that tweens act on. */
export interface ScriptHost<B> {
  /** The seconds that one step simulates, and the real milliseconds that it takes. */
  readonly stepSeconds: number;
  readonly stepMilliseconds: number;
  /** False if a body's shape does not turn with its game object. */
  readonly turns: boolean;
  /** The bodies that move with a target's `x` and `y`: a game object's own, or those in a container. */
  movedBy(target: object): readonly B[];
  /** The bodies whose motion a property changes in any other way, as the `x` of a velocity does. */
  changedBy?(target: object, key: string): readonly B[];
}

const POSITION = /^[xy]$/;
const ANGLE = /^(angle|rotation)$/;
const SIZE = /^(scale[XY]?|display(Width|Height|Origin[XY]))$/;
/** What a path follower reads and never changes in place. */
const FOLLOWING = ["path", "pathOffset", "rotateToPath", "pathRotationOffset", "_prevDirection"];
const RADIANS = Math.PI / 180;
const NONE: ReadonlyMap<never, never> = new Map<never, never>();

/** Takes the place of a target while its tweens are played ahead. */
class Pose {
  x: number;
  y: number;
  rotation: number;
  value?: number;

  constructor(target: Target & { value?: number }) {
    this.x = target.x;
    this.y = target.y;
    this.rotation = target.rotation ?? 0;
    this.value = target.value;
  }

  get angle(): number {
    return this.rotation / RADIANS;
  }

  set angle(degrees: number) {
    this.rotation = degrees * RADIANS;
  }

  setPosition(x: number, y: number): void {
    this.x = x;
    this.y = y;
  }

  /** For a tween that also changes the texture. */
  setTexture(): void {}
}

/** True if no container turns or scales a target's moves. */
function isUpright({ parentContainer: parent }: Target): boolean {
  if (!parent) return true;
  return !parent.rotation && parent.scaleX === 1 && parent.scaleY === 1 && isUpright(parent);
}

/** Plays copies of a target's tweens, one frame for each step, as far as it is asked. */
function scriptOf<B>(
  target: Target,
  tweens: Set<Tween>,
  speed: number,
  host: ScriptHost<B>,
): Script {
  const start = new Pose(target);
  const pose = new Pose(target);
  const standIn = (each: object) => (each === target ? pose : new Pose(each as Target));
  const copies = new Map(
    [...tweens].map((tween) => [tween, copyTween(tween, { timeScale: speed }, standIn)]),
  );
  const follower = target as PathFollower;
  const pathTween = follower.pathTween && copies.get(follower.pathTween);
  if (pathTween) {
    for (const key of FOLLOWING) Reflect.set(pose, key, Reflect.get(follower, key));
    const { pathVector, pathDelta } = follower;
    Object.assign(pose, { pathTween, pathVector: clone(pathVector), pathDelta: clone(pathDelta) });
  }
  const steps: ReturnType<Script>[] = [{ x: 0, y: 0, angle: 0 }];
  return (seconds) => {
    const step = Math.max(0, Math.round(seconds / host.stepSeconds));
    while (steps.length <= step) {
      // Game objects are updated before tweens, so a follower is a frame behind its own.
      if (pathTween) follower.pathUpdate.call(pose);
      for (const [tween, copy] of copies)
        if (copy.update(host.stepMilliseconds)) copies.delete(tween);
      const angle = host.turns ? pose.rotation - start.rotation : 0;
      steps.push({ x: pose.x - start.x, y: pose.y - start.y, angle });
    }
    return steps[step];
  };
}

/**
 * The bodies that a scene's tweens, chains and path followers act on, each with where they will take it. A body
 * has no script if they change only its size or its motion, or if more than one target moves it.
 */
export function readScripts<B>(
  { tweens: manager, updateList }: ScriptSystems,
  host: ScriptHost<B>,
): ReadonlyMap<B, Script | undefined> {
  if (!manager?.tweens.length || manager.paused || !manager.timeScale) return NONE;
  const moving = new Map<Target, Set<Tween>>();
  const unreadable = new Set<B>();
  const add = (target: Target, tween: Tween) =>
    moving.set(target, (moving.get(target) ?? new Set<Tween>()).add(tween));
  let counters = false;
  for (const tween of (manager.tweens as Tween[]).filter(isPlaying)) {
    forEachProperty(tween, (target, key) => {
      const swings = ANGLE.test(key) && "list" in target;
      const changed =
        swings || SIZE.test(key) ? host.movedBy(target) : host.changedBy?.(target, key);
      for (const body of changed ?? []) unreadable.add(body);
      if (POSITION.test(key) || (host.turns && ANGLE.test(key))) add(target as Target, tween);
      counters ||= key === "value";
    });
  }
  for (const follower of (counters ? (updateList?._active ?? []) : []) as PathFollower[])
    if (follower.pathTween && isPlaying(follower.pathTween)) add(follower, follower.pathTween);

  const scripts = new Map<B, Script | undefined>();
  for (const [target, tweens] of moving) {
    const bodies = host.movedBy(target);
    const readable = bodies.length > 0 && isUpright(target);
    const script = readable ? scriptOf(target, tweens, manager.timeScale, host) : undefined;
    for (const body of bodies) scripts.set(body, scripts.has(body) ? undefined : script);
  }
  for (const body of unreadable) if (!scripts.has(body)) scripts.set(body, undefined);
  return scripts;
}
