import { deepClone } from "truearc/adapter";
import type { World } from "./internals.js";

type Methods = Record<string, (this: object, from?: object) => void>;

/**
 * While it calls a contact listener, planck holds values in module-level objects: the sweeps that
 * it restores if the listener disables the contact, and the old manifold. A shadow stepped from the
 * listener overwrites them. This notes each such object before its first write, and returns the
 * function that puts them all back.
 */
export function guardScratch({ m_contactList: contact }: World): () => void {
  if (!contact) return () => {};
  const undo = [
    guard(contact.m_fixtureA.m_body.m_sweep, ["set"]),
    guard(contact.m_manifold, ["recycle", "set"]),
  ];
  return () => {
    for (const each of undo) each();
  };
}

function guard(sample: object, writers: string[]): () => void {
  const methods: Methods = Object.getPrototypeOf(sample);
  const originals = writers.map((name) => methods[name]);
  const saved = new Map<object, object>();
  writers.forEach((name, i) => {
    methods[name] = function (from) {
      if (!saved.has(this)) saved.set(this, deepClone(this));
      originals[i].call(this, from);
    };
  });
  return () => {
    for (const [i, name] of writers.entries()) methods[name] = originals[i];
    for (const [object, value] of saved) methods.set.call(object, value);
  };
}
