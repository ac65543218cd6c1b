// Which launch a search answers with. It asks for flights and is sent what came of them, so it can wait between any two.
import type { Binding } from "../../binding/binding.js";
import type { Launched } from "../../input/launch.js";
import { distance } from "../../math/vector.js";
import type { Raised } from "../../predict/doubts.js";
import type { PathBuffer } from "../../predict/path.js";
import { speedOf } from "../arcs/arc.js";
import { errorsOf, type Neighbour, SAMPLES, SPREAD_COST } from "../neighbours.js";
import type { Spread } from "../options.js";
import type { Refusal } from "../refuse.js";
import type { Closest, Shot } from "../shot.js";
import { approve, checksOf, mayAvoid, PREFERRING_FLIGHTS } from "../vouch.js";
import type { Tries, Values } from "./descent.js";

/** A flight that is asked for: a new try, or an earlier one or a neighbour of it. */
export interface Ask {
  values: Values;
  isNew?: boolean;
  neighbour?: Neighbour;
}

/** What came of it. */
export interface Tried<B> {
  values: Values;
  launch: Launched | undefined;
  path: PathBuffer<B>;
  score: number;
  accepted: boolean;
  doubts: Raised<B>[];
  /** The game's code that it would have to pass. */
  bar?: Raised<B>;
  /** Tells apart the states of the world in which flights were made. */
  moment: number;
}

export type Asks<B, Result> = Generator<Ask, Result, Tried<B>>;

/** What a choice needs of the search that makes its flights. */
export interface Flier<B> {
  readonly binding: Binding<B>;
  readonly moment: number;
  /** Keeps a path from being overwritten. */
  keep(tried: Tried<B>): Tried<B>;
  draft(tried: Tried<B>): Closest<B>;
}

/** After this many accepted launches have proved fragile, the rest would too. */
const MAX_FRAGILE = 8;

/** Under a spread, this many launches are weighed if there are as many, however soon the first is found. */
const WEIGHED = 3;

export class Choice<B> {
  tried = 0;
  /** The launches with the lowest scores, lowest first. There are several only under a spread. */
  lowest: Tried<B>[] = [];
  /** The best launch that has been accepted. */
  winner?: { tried: Tried<B>; shot: Shot<B> };
  /** Why launches that would have done are of no use. */
  readonly refusals: Refusal<B>[] = [];
  barred?: Tried<B>;
  private flights = 0;
  private readonly weighed: Tried<B>[] = [];

  constructor(
    private readonly flier: Flier<B>,
    private readonly order: Tries<never>,
    private readonly tries: number,
    private readonly accepts: boolean,
    private readonly spread?: Required<Spread>,
  ) {}

  /** Makes the tries. It goes on after the first that is accepted only while a better one may come. */
  *run(): Asks<B, void> {
    let last = Infinity;
    for (let values = this.order.next().value; this.tried < this.tries && this.flights < last; ) {
      const tried = yield { values, isNew: true };
      this.tried++;
      this.flights++;
      const { score, accepted, bar } = tried;
      values = this.order.next(score).value;
      if (bar && (accepted || !this.accepts)) {
        if (!this.barred || score < this.barred.score) this.barred = this.flier.keep(tried);
        // There is no way round code that acts from the first step.
        if (bar.step === 1 && accepted) break;
      } else if (accepted) {
        const more = Math.max((SPREAD_COST - 1) * this.flights, WEIGHED * SAMPLES);
        if (!this.winner) last = this.flights + (this.spread ? more : PREFERRING_FLIGHTS);
        yield* this.consider(this.flier.keep(tried));
        if (!this.winner) last = this.refusals.length < MAX_FRAGILE ? Infinity : 0;
        else if ((this.winner.shot.chance ?? 1) === 1 && !mayAvoid(this.winner.tried.doubts)) break;
      } else if (score < (this.lowest[this.spread ? WEIGHED - 1 : 0]?.score ?? Infinity)) {
        const ranked = [...this.lowest, this.flier.keep(tried)].sort((a, b) => a.score - b.score);
        const distinct = ranked.filter(
          (each, i) => !ranked.slice(0, i).some((other) => this.isLike(each, other)),
        );
        this.lowest = distinct.slice(0, this.spread ? WEIGHED : 1);
      }
    }
    yield* this.conclude(true);
  }

  /** Brings the answer up to date if the world has moved on. With only a score, it now `weighs` the best launches. */
  *conclude(weighs: boolean): Asks<B, void> {
    const { winner, flier, spread } = this;
    if (winner && winner.tried.moment !== flier.moment) {
      const again = flier.keep(yield { values: winner.tried.values });
      const shot = again.accepted && !again.bar ? yield* this.vouch(again) : undefined;
      if (shot && spread) shot.chance = winner.shot.chance;
      this.winner = shot && { tried: again, shot };
    }
    if (this.winner) return;

    let least = Infinity;
    for (const tried of spread && weighs && !this.accepts ? this.lowest : []) {
      let sum = 0;
      for (const neighbour of spread ? errorsOf(spread) : [])
        sum += (yield { values: tried.values, neighbour }).score;
      if (sum < least) [least, this.lowest] = [sum, [tried]];
    }
    const [best] = this.lowest;
    if (!best || best.moment === flier.moment) return;
    const again = flier.keep(yield { values: best.values });
    if (again.bar) this.barred = again;
    this.lowest = again.score < Infinity && !again.bar ? [again] : [];
  }

  /** Makes an accepted launch the winner, if it has fewer doubts, or as few and a better chance. */
  private *consider(tried: Tried<B>): Asks<B, void> {
    const { winner, spread } = this;
    const fewer = (winner?.tried.doubts.length ?? Infinity) - tried.doubts.length;
    if (fewer < 0 || (!fewer && (!spread || this.weighed.some((each) => this.isLike(each, tried)))))
      return;
    const shot = yield* this.vouch(tried);
    if (!shot) return;
    if (spread) {
      const needed = fewer ? 0 : Math.round(SAMPLES * (winner?.shot.chance ?? 0)) + 1;
      const held = yield* this.survivors(tried, errorsOf(spread), needed);
      this.weighed.push(tried);
      if (held < needed) return;
      shot.chance = held / SAMPLES;
    }
    this.winner = { tried, shot };
  }

  /** The Shot of an accepted launch, if it passes its checks. */
  private *vouch(tried: Tried<B>): Asks<B, Shot<B> | undefined> {
    const closest = this.flier.draft(tried);
    const checks = checksOf(this.flier.binding, closest, tried.path.stepper.precision);
    const needed = checks?.neighbours.length || 1;
    if (!checks || (yield* this.survivors(tried, checks.neighbours, needed)) === needed)
      return approve(closest);
    this.refusals.push(checks.otherwise);
    return undefined;
  }

  /** How many neighbours of a launch are accepted too. It stops once they cannot be as many as are `needed`. */
  private *survivors(
    { values }: Tried<B>,
    neighbours: Neighbour[],
    needed: number,
  ): Asks<B, number> {
    let left = neighbours.length;
    for (let i = 0; i < neighbours.length && left >= needed; i++, this.flights++) {
      const { accepted, bar } = yield { values, neighbour: neighbours[i] };
      if (!accepted || bar) left--;
    }
    return left;
  }

  /** Whether two launches differ by so little of the spread that they would fare alike. */
  private isLike({ launch: a }: Tried<B>, { launch: b }: Tried<B>): boolean {
    const [one, other] = [a, b].map((each) => each?.velocity ?? each?.impulse ?? each?.force);
    if (!this.spread || !one || !other || (a?.from && b?.from && distance(a.from, b.from)))
      return false;
    return (
      distance(one, other) <= (Math.max(this.spread.angle, this.spread.speed) * speedOf(one)) / 4
    );
  }
}
