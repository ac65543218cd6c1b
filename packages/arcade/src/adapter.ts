import {
  type Adapter,
  type Controls,
  fail,
  type Launched,
  type Motion,
  type Stepper,
  ZERO,
} from "truearc/adapter";
import { blankBody, copyMover, copySettings, privateWorld } from "./engine/copy.js";
import {
  type Body,
  type Bounds,
  bodyOf,
  isBody,
  isGroup,
  isMover,
  isTile,
  type Part,
  type Sprite,
  slowness,
  type World,
} from "./engine/internals.js";
import { isPlain } from "./engine/sprite.js";
import { ArcadeStepper } from "./flight/stepper.js";
import { doubtOfBody, doubtOfWorld, whyFramesMatter } from "./live/doubts.js";
import { gameWatch } from "./live/game-watch.js";
import type { Hook } from "./live/hook.js";
import { ArcadeShadow, type ShadowRecorder } from "./shadow/shadow.js";
import { bodyControls, read } from "./world/controls.js";
import { applyLaunch, checkLaunch, disable, launchVelocity, repositions } from "./world/launch.js";
import { isDestroyed, membershipIn } from "./world/membership.js";
import { outlineOf, wallsOf } from "./world/outlines.js";
import { childrenOf, names } from "./world/pairs.js";
import { ArcadeView, bodiesOf } from "./world/view.js";

/** What the full entry adds. */
export interface RecordingParts {
  /** Gives a view its fingerprints, and chooses its coupling for a prediction of `subject`. */
  prepare(view: ArcadeView, hook: Hook, subject: Part): void;
  Recorder: new (shadow: ArcadeShadow) => ShadowRecorder;
}

function standingStill(part: Part, timestep: number): Motion {
  const scheme = { timestep, a: 1, b: 0, c: 0, d: 0, maxSpeed: Infinity };
  return { start: read(part), scheme, gravity: ZERO, mass: Infinity };
}

/** `given` is the timestep that the game has named, if it has. */
export function arcadeAdapter(
  hook: Hook,
  given: number | undefined,
  recording?: RecordingParts,
): Adapter<Part> {
  const { world, hand } = hook;
  const timestep = () =>
    world.fixedStep ? world._frameTime : (hook.lastTimestep ?? world._frameTime);
  /** A copy on which a launch is tried, so that it is described with the very bits that it would have. */
  let scratch: Body | undefined;

  const controls: Controls<Part> = {
    ...bodyControls(hook, timestep),
    bodies: () => bodiesOf(world),
    membership: (part) => membershipIn(world, part),
    launch(part, launch) {
      const out = membershipIn(world, part) === "out";
      applyLaunch(part as Body, launch, given ?? timestep());
      if (out) world.add(part as Body);
    },
    remove(part) {
      if (isBody(part)) disable(part);
      else if (isTile(part)) part.tilemapLayer.removeTileAt(part.x, part.y);
    },
  };

  /** Whether only a shadow can fly a live body, even in open air. */
  const needsShadow = (body: Body) =>
    hook.phase === "by hand" ||
    !!(doubtOfWorld(hook, body) ?? doubtOfBody(body)) ||
    [...hand.afterStep, ...hand.beforeStep].some((pair) => pair.tiles && names(pair.object1, body));

  function describe(part: Part, launch: Launched | undefined, h: number): Motion | Stepper {
    if (!isMover(part)) return standingStill(part, h * slowness(world));
    const home = part.world as World;
    const constrained = !isPlain(part) || (home === world && needsShadow(part));
    if (!launch || !repositions(part, launch))
      return new ArcadeStepper(home, part, launchVelocity(part, launch, h), h, constrained);
    scratch ??= blankBody(part, privateWorld(world));
    copySettings(scratch.world as World, home);
    applyLaunch(copyMover(scratch, part), launch, h);
    return new ArcadeStepper(home, scratch, scratch.velocity, h, constrained);
  }

  /** The rectangles that bodies have in place of the world's. */
  const isBounds = (value: object) =>
    value === world.bounds ||
    ((value as Bounds).right !== undefined &&
      bodiesOf(world).some((body) => body.customBoundsRectangle === value));

  return {
    world,
    timestep: () => given ?? (world.fixedStep ? world._frameTime : undefined),
    get unitsPerSecond() {
      return 1 / slowness(world);
    },
    ended: () =>
      world.scene
        ? undefined
        : "This predictor's scene has shut down. A scene that restarts gets a new world, so call createPredictor in its create.",
    describe,
    launch: controls.launch,
    membership: controls.membership,
    check: (part, launch) => checkLaunch(world, part, launch),
    gameObjectOf: (part) => (isBody(part) ? part.gameObject : undefined),
    membersOf: (value) =>
      value && isGroup(value)
        ? childrenOf(value).flatMap((child) => bodyOf(child) ?? [])
        : undefined,

    toBody(value) {
      if (typeof value !== "object" || !value) return undefined;
      const part = ((value as Sprite).body ?? value) as Part;
      const known = isBody(part) || (isTile(part) && "faceTop" in part) || isBounds(part);
      return known || isDestroyed(part) ? part : undefined;
    },

    copy: {
      bodies: controls.bodies,
      read,
      outlines(part, sensors) {
        if (isBody(part)) return [outlineOf(part)];
        if (!isTile(part)) return wallsOf(part, world.checkCollision);
        return sensors || part.collides ? [outlineOf(part)] : [];
      },
      createShadow() {
        const shadow = new ArcadeShadow(hook);
        shadow.recorder = recording && new recording.Recorder(shadow);
        return shadow;
      },
    },

    islands: {
      view(h, subject) {
        const view = new ArcadeView(world, hand.lists(), h);
        recording?.prepare(view, hook, subject);
        return view;
      },
    },

    live: {
      controls,
      speedUnit: 1,
      lastTimestep: timestep,
      timestepAdvice: "In Arcade, leave fixedStep on.",
      midStep: hook.midStep,
      doubtAhead() {
        const steps = hook.foreseeable();
        return steps < Infinity ? { step: steps + 1, reason: whyFramesMatter(hook) } : undefined;
      },
      game: gameWatch(hook, timestep),
      hook: (hooks) => hook.attach(hooks),
      listen(listener) {
        hook.contacts.listener = listener;
        return () => {
          hook.contacts.listener = undefined;
        };
      },
      drivable(part) {
        if (isMover(part) && part.moves) return true;
        return fail(
          "unsupported",
          "Nothing moves this body. Follow needs a dynamic body with moves on; make a platform immovable.",
        );
      },
      touching: (part) =>
        (isMover(part) ? hook.contacts.book.of(part) : []).flatMap(({ a, b, kind, change }) =>
          kind === "sensor" || change?.pass ? [] : a === part ? b : a,
        ),
    },
  };
}
