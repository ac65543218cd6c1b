import {
  type Adapter,
  type Controls,
  fail,
  type Launched,
  type Motion,
  type Stepper,
  ZERO,
} from "truearc/adapter";
import { bodyControls, read } from "./controls.js";
import { blankBody, copyMover, copySettings, privateWorld } from "./copy.js";
import {
  type Body,
  isBody,
  isMover,
  isTile,
  type Part,
  type Sprite,
  type World,
} from "./internals.js";
import { applyLaunch, checkLaunch, disable, launchVelocity, repositions } from "./launch.js";
import { isDestroyed, membershipIn } from "./membership.js";
import type { Observer } from "./observer.js";
import { names } from "./pairs.js";
import { ArcadeScene, bodiesOf } from "./scene.js";
import type { Bounds } from "./scenery.js";
import { ArcadeShadow } from "./shadow.js";
import { outlineOf, wallsOf } from "./shapes.js";
import { isPlain } from "./sprite.js";
import { ArcadeStepper } from "./stepper.js";
import { whyBodyIsUnforeseeable, whyWorldIsUnforeseeable } from "./unforeseeable.js";

function standingStill(part: Part, timestep: number): Motion {
  const scheme = { timestep, a: 1, b: 0, c: 0, d: 0, maxSpeed: Infinity };
  return { start: read(part), scheme, gravity: ZERO, mass: Infinity };
}

/** `given` is the timestep that the game has named, if it has. */
export function arcadeAdapter(observer: Observer, given: number | undefined): Adapter<Part> {
  const { world, systems, hand } = observer;
  const timestep = () =>
    world.fixedStep ? world._frameTime : (observer.lastTimestep ?? world._frameTime);
  /** A copy on which a launch is tried, so that it is described with the very bits that it would have. */
  let scratch: Body | undefined;

  const controls: Controls<Part> = {
    ...bodyControls(world, timestep, () => observer.phase),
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

  function describe(part: Part, launch: Launched | undefined, h: number): Motion | Stepper {
    if (!isMover(part)) return standingStill(part, h);
    const home = part.world as World;
    const constrained =
      !isPlain(part) ||
      (home === world &&
        (observer.phase === "by hand" ||
          !!(whyWorldIsUnforeseeable(observer) ?? whyBodyIsUnforeseeable(systems, part)) ||
          hand.expected().some((pair) => pair.ofTiles && names(pair.object1, part))));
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
    describe,
    launch: controls.launch,
    membership: controls.membership,
    check: (part, launch) => checkLaunch(world, part, launch),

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
      createShadow: () => new ArcadeShadow(observer),
    },

    islands: { view: (h) => new ArcadeScene(world, hand.expected(), h) },

    live: {
      controls,
      speedUnit: 1,
      lastTimestep: timestep,
      timestepAdvice: "In Arcade, leave fixedStep on.",
      midStep: observer.midStep,
      doubtAhead() {
        const steps = observer.foreseeable();
        const message =
          "The outcome turns on how steps fall into frames. Pass syncEachStep: true to createPredictor.";
        return steps < Infinity
          ? { step: steps + 1, reason: { cause: "timestep", message } }
          : undefined;
      },
      hook: (hooks) => observer.hook(hooks),
      listen(listener) {
        observer.contacts.listener = listener;
        return () => {
          observer.contacts.listener = undefined;
        };
      },
      drivable(part) {
        if (isMover(part) && part.moves && !part.directControl) return true;
        return fail(
          "unsupported",
          "No velocity moves this body. Follow needs a dynamic body with moves on and directControl off; make a platform immovable.",
        );
      },
      touching: (part) =>
        observer.contacts.now
          .of(part)
          .flatMap(({ a, b, kind, change }) =>
            kind === "sensor" || change?.pass ? [] : a === part ? b : a,
          ),
    },
  };
}
