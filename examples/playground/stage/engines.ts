import type { Engine } from "./engine.ts";
import { matterEngine } from "./matter.ts";
import { p2Engine } from "./p2.ts";
import { planckEngine } from "./planck.ts";

export interface EngineChoice {
  title: string;
  /** The truearc package for this engine. */
  adapter: string;
  create(): Engine<unknown>;
}

/** The page never looks inside a body, so it can forget which kind an engine has. */
function choice<B>(title: string, adapter: string, create: () => Engine<B>) {
  return { title, adapter, create } as EngineChoice;
}

export const engines: Record<string, EngineChoice> = {
  planck: choice("planck", "@truearc/planck", planckEngine),
  matter: choice("Matter", "@truearc/matter", matterEngine),
  p2: choice("p2-es", "@truearc/p2", p2Engine),
};
