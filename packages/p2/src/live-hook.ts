import { type ContactListener, listen, type StepHooks } from "truearc/adapter";
import { listenersOf } from "./access.js";
import { ContactReporter } from "./contacts.js";
import type { Body, World } from "./internals.js";

type Entries = Parameters<typeof listen>[1];

const hooked = new WeakMap<World, LiveHook>();

/** The hand in one live world's steps, which all of its handles share. */
export class LiveHook {
  /** `lastTimeStep` starts at 1/60, which says nothing until a step has really run. */
  stepped = false;
  private hooks?: StepHooks;
  private readonly contacts: ContactReporter;
  private entries: Entries = [];
  private unlisten?: () => void;
  private wrapper?: World["internalStep"];
  private unwrap?: () => void;
  private begun = false;
  private left = new WeakSet<Body>();
  private returns?: WeakMap<Body, number>;

  static of(world: World): LiveHook {
    if (!hooked.has(world)) hooked.set(world, new LiveHook(world));
    return hooked.get(world) as LiveHook;
  }

  private constructor(private readonly world: World) {
    this.contacts = new ContactReporter(world, (body) => body);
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

  /** Counts the times that a body was taken out and put back between two surveys. Call it for each survey. */
  countReturns(): (body: Body) => number {
    const { returns } = this;
    this.left = new WeakSet();
    return returns ? (body) => returns.get(body) ?? 0 : () => 0;
  }

  /** p2 has no event before a step. A wrapper that the game has since wrapped stays, and does nothing. */
  private wrap(): void {
    const { world } = this;
    const own = Object.hasOwn(world, "internalStep") ? world.internalStep : undefined;
    const wrapper = (dt: number) => {
      if (this.wrapper === wrapper) this.before(dt);
      (own ?? Object.getPrototypeOf(world).internalStep).call(world, dt);
    };
    this.wrapper = world.internalStep = wrapper;
    this.unwrap = () => {
      this.wrapper = undefined;
      if (world.internalStep !== wrapper) return;
      if (own) world.internalStep = own;
      else Reflect.deleteProperty(world, "internalStep");
    };
  }

  private before(dt: number): void {
    const table = listenersOf(this.world);
    this.stepped = this.begun = true;
    for (const [name, , listener] of this.entries) {
      if (!table[name]?.includes(listener)) this.relisten();
    }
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
    this.entries = [];
    if (this.hooks) {
      this.entries.push(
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
