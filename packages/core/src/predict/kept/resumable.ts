import type { Launched } from "../../input/launch.js";
import type { Stop } from "../conditions.js";
import type { Forecast } from "../forecast.js";
import type { PathBuffer } from "../path.js";
import type { Prediction } from "../prediction.js";
import { markApproximate, resume } from "./resume.js";
import { RunTape } from "./run-tape.js";
import { hashOfWorld } from "./world-state.js";

/** The flights of a search that is spread over calls. One that a budget cuts short goes on in the next call. */
export class Resumable<B> {
  private cut?: { prediction: Prediction<B>; hash: number; mixed: boolean };
  private tape = new RunTape<B>();

  /**
   * As `forecast.run`. If the last path ended by "budget", the same path and launch have to be given again. A flight
   * that is finished in a world that has changed is doubted, unless its delay keeps it for one and the same moment.
   */
  run(
    forecast: Forecast<B>,
    path: PathBuffer<B>,
    launch: Launched | undefined,
    steps: number,
    stop?: Stop<B>,
  ): void {
    const { binding, conditions, body } = forecast;
    const mayBeCut = conditions.deadline.limited || this.cut;
    if (!mayBeCut || !conditions.collide || binding.midStep() || !forecast.game.view.fingerprints) {
      this.close();
      forecast.run(path, launch, steps, stop);
      return;
    }
    const { cut } = this;
    const { game } = forecast;
    this.cut = undefined;
    let prediction = cut?.prediction;
    let mixed = false;
    if (cut) {
      const sameMoment =
        conditions.delay > 0 && cut.prediction.request.origin === game.now + conditions.delay;
      mixed = cut.mixed || (!sameMoment && hashOfWorld(game, [body]) !== cut.hash);
      const data = sameMoment ? undefined : binding.predicting(() => this.tape.replay(game));
      mixed ||= !sameMoment && !data;
      this.tape.handOver(game, data);
      resume(cut.prediction, forecast);
      if (mixed) markApproximate(path, 1);
    } else {
      conditions.persistent = true;
      this.tape = new RunTape();
      prediction = forecast.start(path, launch, steps, stop, { onOpen: this.tape.onOpen });
    }
    if (prediction && path.endedBy === "budget")
      this.cut = { prediction, hash: hashOfWorld(game, [body]), mixed };
  }

  /** Gives up the flight that was cut short, and its shadow. */
  close(): void {
    this.cut?.prediction.close();
    this.cut = undefined;
  }
}
