import { blankKinematics } from "../../flight/track.js";
import { carryOn, type Outlook, steers } from "../../habits/outlooks.js";
import type { GameView } from "../game-view.js";
import type { Influence, Simulation } from "./simulation.js";

const scratch = blankKinematics();

/** Does to a simulation's movers what the game is expected to do to them by hand. */
export class Steering<B> implements Influence<B> {
  private steered: { body: B; copy: B; outlook: Outlook }[] = [];
  /** The view and the number of movers for which those were listed. */
  private game?: GameView<B>;
  private movers = 0;

  constructor(private readonly simulation: Simulation<B>) {}

  get isIdle(): boolean {
    const { game, movers } = this.simulation;
    return ![...movers].some((body) => steers(game.habits.get(body)));
  }

  beforeStep(): void {
    const { game, movers, shadow, owner, steps } = this.simulation;
    const isNew = game !== this.game || movers.size !== this.movers;
    if (isNew) this.list();
    if (!this.steered.length) return;
    const { controls } = this.simulation;
    // A run keeps a doubt from where it was raised. A recording's first steps are soon past, so it needs each step's.
    const raises = isNew || !owner.subject;
    for (const { body, copy, outlook } of this.steered) {
      if (raises && outlook.reason) owner.doubt(outlook.reason, body);
      if (controls.membership(copy) === "in")
        carryOn(controls, copy, shadow.read(copy, scratch), outlook.laws, steps);
    }
  }

  private list(): void {
    const { simulation } = this;
    this.game = simulation.game;
    this.movers = simulation.movers.size;
    this.steered = [];
    for (const [body, outlook] of simulation.game.habits) {
      if (steers(outlook) && simulation.movers.has(body))
        this.steered.push({ body, copy: simulation.held(body), outlook });
    }
  }
}
