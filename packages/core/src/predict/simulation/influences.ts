import type { Influence, Simulation } from "./simulation.js";
import { Steering } from "./steering.js";

type Maker<B> = (simulation: Simulation<B>) => Influence<B> | undefined;

/** Only a world that has a full predictor can have rules or follows. */
const ruleMakers = new WeakMap<object, unknown>();

export function simulateRules<B>(world: object, make: Maker<B>): void {
  ruleMakers.set(world, make);
}

/** What the game does in a simulation whatever the call asks: its habits, then its rules and follows. */
export function influencesOfGame<B>(simulation: Simulation<B>): Influence<B>[] {
  const make = ruleMakers.get(simulation.game.binding.world) as Maker<B> | undefined;
  const [steering, rules] = [new Steering(simulation), make?.(simulation)];
  return rules ? [steering, rules] : [steering];
}
