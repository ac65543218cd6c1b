import { deepClone, wrapMethods } from "truearc/adapter";
import type { StepArguments, World } from "./internals.js";

type Methods = Record<string, (this: object, from?: object) => void>;

/** The shadow that is in mid-step, if a user's callback is predicting from inside it. */
let stepping: World | undefined;

export function stepShadow(world: World, args: StepArguments): void {
  const outer = stepping;
  stepping = world;
  try {
    world.step(args.dt, args.velocityIterations, args.positionIterations);
  } finally {
    stepping = outer;
  }
}

/**
 * While it calls a contact listener, planck holds values in module-level objects: the sweeps that
 * it restores if the listener disables the contact, and the old manifold. A shadow stepped from the
 * listener overwrites them. This notes each such object before its first write, and returns the
 * function that puts them all back. Outside a step there is nothing to guard.
 */
export function guardScratch(live: World): (() => void) | undefined {
  const contact = (stepping ?? (live.m_locked ? live : undefined))?.m_contactList;
  if (!contact) return undefined;
  const undo = [
    guard(contact.m_fixtureA.m_body.m_sweep, ["set"]),
    guard(contact.m_manifold, ["recycle", "set"]),
  ];
  return () => {
    for (const each of undo) each();
  };
}

/** Wraps the methods of a class that overwrite their object. */
function guard(sample: object, writers: string[]): () => void {
  const methods: Methods = Object.getPrototypeOf(sample);
  const saved = new Map<object, object>();
  const saveFirst = (write: Methods[string]): Methods[string] =>
    function (from) {
      if (!saved.has(this)) saved.set(this, deepClone(this));
      write.call(this, from);
    };
  const unwrap = wrapMethods(methods, Object.fromEntries(writers.map((name) => [name, saveFirst])));
  return () => {
    unwrap();
    for (const [object, value] of saved) methods.set.call(object, value);
  };
}
