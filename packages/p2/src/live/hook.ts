import {
  type ContactListener,
  isGameListener,
  listen,
  oneForEach,
  type Reason,
  type StepHooks,
  wrapMethods,
} from "truearc/adapter";
import type { Body, World } from "../engine/internals.js";
import { listenersOf } from "../engine/version.js";
import { ContactReporter } from "../world/contacts.js";
import { type Entries, watchMidStep } from "./edits.js";

const WRAPPED_STEP: Reason = {
  cause: "game-code",
  message:
    "The game has given the world an internalStep of its own, and a prediction does not run it. Move its code to a postStep listener.",
};

const STEERED_IN_MID_STEP: Reason = {
  cause: "steered",
  message:
    "A preSolve or postBroadphase listener changes bodies in the middle of each step, where a prediction cannot follow it. Move that code to a postStep listener, or write it as a rule.",
};

/** The hook in one live world's steps, which all of its predictors share. */
export class LiveHook {
  /** `lastTimeStep` starts at 1/60, which says nothing until a step has really run. */
  stepped = false;
  /** True if a wrapper of the game's lies beneath ours, where what it does to bodies cannot be seen. */
  private hidesGameCode = false;
  private editedInLastStep = false;
  private readonly midStep: Entries;
  private hooks?: StepHooks;
  private readonly contacts: ContactReporter;
  private entries: Entries = [];
  private extra: Entries = [];
  private unlisten?: () => void;
  private wrapper?: World["internalStep"];
  private unwrap?: () => void;
  private begun = false;
  private left = new WeakSet<Body>();
  private returns?: WeakMap<Body, number>;

  constructor(private readonly world: World) {
    this.contacts = new ContactReporter(world, (body) => body);
    this.midStep = watchMidStep(world, () => {
      this.editedInLastStep = true;
    });
  }

  /** Set while the game acts on bodies in a place from which that cannot be carried on. */
  get doubt(): Reason | undefined {
    if (this.hidesGameCode) return WRAPPED_STEP;
    return this.editedInLastStep ? STEERED_IN_MID_STEP : undefined;
  }

  hook(hooks: StepHooks): () => void {
    this.hooks = hooks;
    this.wrap();
    this.relisten();
    return () => {
      this.hooks = undefined;
      this.unwrap?.();
      this.relisten();
    };
  }

  listen(listener: ContactListener<Body>): () => void {
    this.contacts.listener = listener;
    this.relisten();
    return () => {
      this.contacts.listener = undefined;
      this.relisten();
    };
  }

  /** Keeps some further listeners in the world's table, until the returned function is called. */
  keep(entries: Entries): () => void {
    this.extra = [...this.extra, ...entries];
    this.relisten();
    return () => {
      this.extra = this.extra.filter((each) => !entries.includes(each));
      this.relisten();
    };
  }

  /** Counts the times that a body was taken out and put back between two world views. Call it for each world view. */
  countReturns(): (body: Body) => number {
    const { returns } = this;
    this.left = new WeakSet();
    return returns ? (body) => returns.get(body) ?? 0 : () => 0;
  }

  /** p2 has no event before a step. */
  private wrap(): void {
    const { world } = this;
    this.unwrap?.();
    this.hidesGameCode = Object.hasOwn(world, "internalStep");
    this.unwrap = wrapMethods(world, {
      internalStep: (beneath) => (dt) => {
        this.before(dt);
        beneath.call(world, dt);
      },
    });
    this.wrapper = world.internalStep;
  }

  private before(dt: number): void {
    const table = listenersOf(this.world);
    this.stepped = this.begun = true;
    this.editedInLastStep = false;
    // p2-es calls a copy of each list, so a listener cannot move itself to the end in time.
    const inPlace = ([name, place, listener]: Entries[number]) => {
      const list = table[name] ?? [];
      const index = list.indexOf(listener);
      return index >= 0 && (place === "first" || !list.slice(index).some(isGameListener));
    };
    if (!this.entries.every(inPlace)) this.relisten();
    if (dt) this.hooks?.before(dt, dt);
  }

  private readonly after = (): void => {
    const { world, begun } = this;
    this.begun = false;
    // The game has put a step of its own in the wrapper's place.
    if (!begun && this.hooks && world.internalStep !== this.wrapper) this.wrap();
    this.contacts.finish();
    if (world.lastTimeStep) this.hooks?.after();
  };

  private readonly removed = ({ body }: { body: Body }): void => {
    this.left.add(body);
  };

  private readonly added = ({ body }: { body: Body }): void => {
    if (!this.left.has(body)) return;
    this.returns ??= new WeakMap();
    this.returns.set(body, (this.returns.get(body) ?? 0) + 1);
  };

  /** Adds just the listeners that are needed, also if the game has thrown them away. */
  private relisten(): void {
    const { contacts } = this;
    this.unlisten?.();
    this.entries = [...this.extra];
    if (this.hooks) {
      this.entries.push(
        ...this.midStep,
        ["postStep", "first", this.after],
        ["removeBody", "first", this.removed],
        ["addBody", "first", this.added],
      );
    }
    if (contacts.listener) {
      this.entries.push(
        ["beginContact", "first", contacts.begin],
        ["preSolve", "first", contacts.beforeSolve],
      );
    }
    this.unlisten = listen(listenersOf(this.world), this.entries);
  }
}

export const hookOf = oneForEach((world: World) => new LiveHook(world));
