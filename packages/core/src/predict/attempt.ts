import type { Launched } from "../input/launch.js";
import type { Conditions } from "./conditions.js";
import type { FreeFlight } from "./free-flight.js";
import type { GameView } from "./game-view.js";
import type { PathWriter } from "./path-writer.js";
import type { LateJoin } from "./recordings/late-join.js";
import type { Recordings } from "./recordings/recordings.js";

/** What one try at a path starts from. */
export interface Attempt<B> {
  game: GameView<B>;
  conditions: Conditions<B>;
  writer: PathWriter<B>;
  launch: Launched | undefined;
  /** The bodies that are simulated from step 0. */
  movers: Set<B>;
  /** The future of the other bodies, if there are any that matter. */
  recordings: Recordings<B> | undefined;
  /** True if recordings account for every active body but the movers, even if that is none. */
  stillOnly: boolean;
  /** Given if the body is the only mover, so that the stepper can take over where nothing is near. */
  freeFlight: FreeFlight<B> | undefined;
  /** Given if all movers but the predicted body join later. */
  late: LateJoin<B> | undefined;
}
