import { Caller } from "../../rules/caller.js";
import type { DataStore } from "../../rules/data.js";
import type { RuleEvent } from "../../rules/stage.js";
import { OFF_TAPE, type Tape, TapedStage } from "../../rules/tape.js";
import { boundaryOf } from "../conditions.js";
import type { Survey } from "../survey.js";
import type { RecordedIsland } from "./islands.js";
import type { RecordedBody } from "./recorded-body.js";

/**
 * Asks the rules again at the recorded states of steps `survey.now + 1` to `end`, since they may read
 * variables that the game has changed. An island whose rules now do something else goes to
 * `onChange`, which discards it. Gives the bodies' data as it is at `end`.
 */
export function replay<B>(
  survey: Survey<B>,
  tapes: ReadonlyMap<number, Tape>,
  end: number,
  onChange: (island: RecordedIsland<B>) => void,
): DataStore<B> {
  const { handle, rules } = survey;
  const boundary = boundaryOf(handle);
  const data = handle.world.data.fork(boundary.isBody);
  const stage = new TapedStage({ data });
  const caller = new Caller(stage, boundary, false);

  for (let step = survey.now + 1; step <= end; step++) {
    const tape = tapes.get(step);
    if (!tape) continue;
    const { numbers, objects } = tape;
    stage.tape = tape;
    for (let i = 0, j = 0; i < numbers.length; j = numbers[i + 2], i = numbers[i + 1]) {
      const { island } = objects[j] as RecordedBody<B>;
      if (island.discarded) continue;
      const slot = numbers[i];
      const event = objects[j + 2] as RuleEvent<B> | undefined;
      stage.number = i + 3;
      stage.object = j + 3;
      stage.differs = !rules[slot];
      caller.steps = event?.kind === "hit" ? step : step - 1;
      try {
        if (!stage.differs) caller.call(rules[slot], slot, objects[j + 1] as B, event);
      } catch (error) {
        if (error !== OFF_TAPE && !stage.differs) throw error;
      }
      if (stage.differs) onChange(island);
    }
  }
  return data;
}
