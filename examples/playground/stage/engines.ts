import type { Engine } from "./engine.ts";
import { matterEngine } from "./matter.ts";
import { p2Engine } from "./p2.ts";
import { planckEngine } from "./planck.ts";

export interface EngineChoice {
  title: string;
  /** The truearc package for this engine. */
  adapter: string;
  /** Gives the function that makes a world. */
  load(): Promise<() => Engine<unknown>>;
}

/** The page never looks inside a body, so it can forget which kind an engine has. */
function choice<B>(title: string, adapter: string, load: () => Promise<() => Engine<B>>) {
  return { title, adapter, load } as EngineChoice;
}

export const engines: Record<string, EngineChoice> = {
  planck: choice("planck", "@truearc/planck", async () => planckEngine),
  matter: choice("Matter", "@truearc/matter", async () => matterEngine),
  p2: choice("p2-es", "@truearc/p2", async () => p2Engine),
  // Its WebAssembly is larger than all the rest of the page, so it is fetched only when chosen.
  rapier: choice(
    "Rapier",
    "@truearc/rapier",
    async () => (await import("./rapier.ts")).rapierEngine,
  ),
};
