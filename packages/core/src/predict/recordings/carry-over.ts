// What only a simulation that outlasts its call, or shares its bodies with a recording, has to do.
import type { Checkpoint } from "../../adapter/shadow.js";
import type { GameView } from "../game-view.js";
import type { Simulation } from "../simulation/simulation.js";

/** Has it go on in a later frame. `changed` are fixed bodies that it has to copy anew. */
export function carryOver<B>(
  simulation: Simulation<B>,
  game: GameView<B>,
  changed: readonly B[],
): void {
  const { movers, copies, owner, shadow } = simulation;
  const others = changed.filter((body) => !movers.has(body));
  simulation.game = game;
  for (const body of others) copies.delete(body);
  if (owner.persistent) shadow.recorder?.resume(game.view, others);
}

/** Takes all its steps to be some steps later than they were, as when the world has stood still meanwhile. */
export function postpone<B>(simulation: Simulation<B>, by: number): void {
  simulation.steps += by;
  simulation.openedAt += by;
  for (const removal of simulation.removed) removal.step += by;
}

/** Takes in recorded bodies as they are at this step. False if the shadow cannot. */
export function adopt<B>(
  simulation: Simulation<B>,
  checkpoint: Checkpoint,
  bodies: readonly B[],
): boolean {
  const { shadow, movers, copies } = simulation;
  if (!shadow.recorder?.adopt?.(checkpoint, bodies)) return false;
  for (const body of bodies) {
    movers.add(body);
    copies.set(body, shadow.copyOf(body));
  }
  return true;
}

/** Stops simulating some movers that nothing else in it depends on. */
export function drop<B>(simulation: Simulation<B>, bodies: readonly B[]): void {
  const { shadow, movers, copies, influences } = simulation;
  shadow.recorder?.drop(bodies.map((body) => simulation.held(body)));
  for (const body of bodies) {
    movers.delete(body);
    copies.delete(body);
    for (const each of influences) each.letGo?.(body);
  }
}
