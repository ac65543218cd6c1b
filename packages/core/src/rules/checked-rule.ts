import type { Reason } from "../flight/doubt.js";
import { fail, reject } from "../input/error.js";
import type { Launch, Launched } from "../input/launch.js";
import { checkOptions, type Keys, optional, readFunction } from "../input/read.js";
import type { BodyAccess } from "./body-access.js";
import { PairFlags } from "./pair-flags.js";
import type { Rule } from "./rule.js";

/** What is running on one world that may call the game's code. */
export interface Running<B> {
  /** Counts the paths that are being predicted, one inside another. */
  paths: number;
  /** Counts the callbacks that are running in predictions, one inside another. */
  depth: number;
  /** How the innermost of those reaches bodies. */
  access: BodyAccess<B> | undefined;
  /** True while a rule's `bodies` test is being asked. */
  testing: boolean;
}

/** Checks the bodies and launches that rules name. */
export interface Boundary<B> {
  readonly running: Running<B>;
  body(name: string, value: unknown): B;
  launch(body: B, launch: Launch): Launched | undefined;
  isBody(value: unknown): boolean;
}

const KEYS: Keys<Rule> = { bodies: true, beforeStep: true, onContact: true, onHit: true };

/** A rule that has been checked, and knows which bodies it covers. */
export class CheckedRule<B> {
  readonly beforeStep: Rule<B, unknown>["beforeStep"];
  readonly onContact: Rule<B, unknown>["onContact"];
  readonly onHit: Rule<B, unknown>["onHit"];
  /** The contacts that it is letting pass in the live world. */
  readonly passing = new PairFlags<B>();
  /** Its bodies, if it has a list of them. */
  listed?: ReadonlySet<B>;
  /** The bodies that are in doubt wherever it acts, as when it stands for what the game does by hand. */
  doubts?: ReadonlyMap<B, Reason>;
  private readonly given?: readonly unknown[];
  private seen: readonly unknown[] = [];
  private readonly test?: (body: B) => boolean;

  constructor(
    readonly source: Rule<B, unknown>,
    private readonly boundary: Boundary<B>,
    /** The world's step count from which the rule's own counts. */
    readonly origin: number,
    /** True if `beforeStep` is for sleeping bodies too. */
    readonly evenAsleep = false,
  ) {
    checkOptions("A rule", source, KEYS);
    this.beforeStep = optional(readFunction, "beforeStep", source.beforeStep);
    this.onContact = optional(readFunction, "onContact", source.onContact);
    this.onHit = optional(readFunction, "onHit", source.onHit);
    if (!this.beforeStep && !this.onContact && !this.onHit) {
      fail("bad-input", "A rule needs beforeStep, onContact or onHit.");
    }
    const { bodies } = source;
    if (typeof bodies === "function") this.test = bodies;
    else if (Array.isArray(bodies)) this.given = bodies;
    else if (bodies !== undefined) reject("bodies", "a list of bodies or a function", bodies);
    this.refresh();
  }

  /** Takes in any change that the game has made to its list. */
  refresh(): void {
    const { given, seen } = this;
    if (!given) return;
    if (this.listed && given.length === seen.length && given.every((each, i) => each === seen[i])) {
      return;
    }
    this.listed = new Set(given.map((each, i) => this.boundary.body(`bodies[${i}]`, each)));
    this.seen = [...given];
  }

  /** True if it names no bodies, and so covers the dynamic ones. */
  get byDefault(): boolean {
    return !this.listed && !this.test;
  }

  covers(body: B, dynamic: boolean): boolean {
    if (!this.test) return this.listed ? this.listed.has(body) : dynamic;
    const { running } = this.boundary;
    const { testing } = running;
    running.testing = true;
    try {
      return !!this.test(body);
    } finally {
      running.testing = testing;
    }
  }
}
