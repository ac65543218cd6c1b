import type { RuleEvent } from "../../rules/body-access.js";
import { Caller } from "../../rules/caller.js";
import type { DataStore } from "../../rules/data.js";
import { OFF_TAPE, type Tape, TapedAccess } from "../../rules/tape.js";
import { boundaryOf } from "../conditions.js";
import type { Deadline } from "../deadline.js";
import type { GameView } from "../game-view.js";
import type { RecordedIsland } from "./islands.js";
import type { RecordedBody } from "./recorded-body.js";

/**
 * Asks the rules again at the recorded states of steps `game.now + 1` to `end`, since they may read
 * variables that the game has changed. An island whose rules now do something else goes to
 * `onChange`, which discards it. Gives the last step that the deadline let it reach, and the
 * bodies' data as it is then.
 */
export function replay<B>(
  game: GameView<B>,
  tapes: ReadonlyMap<number, Tape>,
  end: number,
  deadline: Deadline,
  onChange: (island: RecordedIsland<B>) => void,
): { reached: number; data: DataStore<B> } {
  const { binding, rules } = game;
  const boundary = boundaryOf(binding);
  const data = binding.world.data.fork(boundary.isBody);
  const access = new TapedAccess({ data });
  const caller = new Caller(access, boundary, false);

  for (let step = game.now + 1; step <= end; step++) {
    const tape = tapes.get(step);
    if (!tape) continue;
    if (step > game.now + 1 && deadline.passed()) return { reached: step - 1, data };
    const { numbers, objects } = tape;
    access.tape = tape;
    for (let i = 0, j = 0; i < numbers.length; j = numbers[i + 2], i = numbers[i + 1]) {
      const { island } = objects[j] as RecordedBody<B>;
      if (island.discarded) continue;
      const slot = numbers[i];
      const event = objects[j + 2] as RuleEvent<B> | undefined;
      access.number = i + 3;
      access.object = j + 3;
      access.differs = !rules[slot];
      caller.steps = event?.kind === "hit" ? step : step - 1;
      try {
        if (!access.differs) caller.call(rules[slot], slot, objects[j + 1] as B, event);
      } catch (error) {
        if (error !== OFF_TAPE && !access.differs) throw error;
      }
      if (access.differs) onChange(island);
    }
  }
  return { reached: end, data };
}
