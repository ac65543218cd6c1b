import type { Launched } from "../input/launch.js";
import type { Conditions, Stop } from "./conditions.js";
import type { GameView } from "./game-view.js";
import type { PathBuffer } from "./path.js";

/** What a path is asked for. A later call that goes on with the work puts in its own view and conditions. */
export interface Request<B> {
  game: GameView<B>;
  conditions: Conditions<B>;
  /** The world's step count at the launch, which is step 0 of the path. */
  origin: number;
  readonly path: PathBuffer<B>;
  readonly launch: Launched | undefined;
  readonly steps: number;
  readonly stop: Stop<B> | undefined;
}

/** Whether its path has all its steps unless time runs out. */
export function runsFullLength<B>({ stop, conditions }: Request<B>): boolean {
  return !stop && !conditions.until;
}
