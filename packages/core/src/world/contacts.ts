import type { Spot } from "../engine.js";
import type { State } from "../flight/track.js";
import { readChoice } from "../input.js";
import type { Hit, Recording } from "../path.js";
import { type Vec, withLength } from "../vector.js";
import type { Stop } from "./forecast.js";

/** A solid contact of the predicted body, as a contact rule sees it. */
export interface Contact<B = unknown> {
  /** The step that is being taken. */
  step: number;
  /** The live body that is touched. */
  body: B;
  /** Where they touch. */
  point: Vec;
  /** The unit normal, pointing out of `body`. */
  normal: Vec;
  /** The predicted body as this step began. */
  state: State;
  /** True in the step in which the contact begins. */
  first: boolean;
  /** True if the rule let this contact pass when it was last asked. */
  passing: boolean;
}

/**
 * Stands in for the game's collision listeners, which never run in a prediction. It is asked in
 * each step for each solid contact. "pass" switches the contact off for this step; "remove" lets it
 * happen and takes the other body out of the world when the step ends; no answer leaves it be. It
 * may be asked about a step more than once, so it should keep no state of its own.
 */
export type ContactRule<B = unknown> = (
  contact: Contact<B>,
) => "pass" | "remove" | undefined | null | false;

/** Turns a shadow's contact events into the hits of some paths, and applies a contact rule. */
export class ContactLog<B> {
  /** The step that is being taken. */
  step = 0;
  /** Hits of the first path in this step. */
  private readonly fresh: Hit<B>[] = [];
  /** Bodies that the rule has asked to remove. */
  readonly doomed = new Set<B>();
  private readonly passing = new Set<B>();
  private readonly unfinished: [Recording<B>, Hit<B>][] = [];

  constructor(
    private readonly paths: Recording<B>[],
    private readonly rule?: ContactRule<B>,
  ) {
    for (const path of paths) path.hits = [];
  }

  began(a: B, b: B, sensor: boolean, spot: () => Spot | undefined): void {
    for (const path of this.paths) {
      if (path.body !== a && path.body !== b) continue;
      const { step, body, point, normal, state } = this.describe(path, a, b, spot());
      const hit = { step, body, point, normal, sensor, solid: !sensor, state };
      path.hits.push(hit);
      this.unfinished.push([path, hit]);
      if (path === this.paths[0]) this.fresh.push(hit);
    }
  }

  passes(a: B, b: B, spot: () => Spot | undefined): boolean {
    const path = this.paths[0];
    if (path.body !== a && path.body !== b) return false;
    const contact = this.describe(path, a, b, spot());
    const { body } = contact;
    const hits = this.fresh.filter((hit) => hit.body === body);
    const first = hits.length > 0;
    const answer = this.rule?.({ ...contact, first, passing: !first && this.passing.has(body) });
    if (answer) readChoice("contactRule()", answer, ["pass", "remove"]);
    if (answer === "remove") this.doomed.add(body);
    if (answer !== "pass") {
      this.passing.delete(body);
      return false;
    }
    this.passing.add(body);
    for (const hit of hits) hit.solid = false;
    return true;
  }

  /** Gives this step's hits their state, now that the paths hold it. True if one of them ends the path. */
  endStep(stop?: Stop<B>): boolean {
    if (!this.unfinished.length) return false;
    for (const [path, hit] of this.unfinished.splice(0)) hit.state = path.state(this.step);
    const { hits } = this.paths[0];
    const ending = this.fresh.splice(0).find((hit) => stop?.(hit, hits));
    if (ending) hits.length = hits.indexOf(ending) + 1;
    return !!ending;
  }

  /** A contact from the side of a path's body. Sensors give no geometry, so its motion stands in. */
  private describe(path: Recording<B>, a: B, b: B, spot?: Spot) {
    const state = path.state(this.step - 1);
    const first = path.body === a;
    return {
      step: this.step,
      body: first ? b : a,
      point: spot ? spot.point : state.position,
      normal: spot ? withLength(spot.normal, first ? -1 : 1) : withLength(state.velocity, -1),
      state,
    };
  }
}
