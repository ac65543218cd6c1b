import { fail, guardLive, type Reason } from "truearc/adapter";
import type { Body, World } from "../engine/internals.js";
import { fieldsOf } from "../engine/version.js";

const PAIRS = ["position", "velocity", "force"] as const;
const NUMBERS = ["angle", "angularVelocity", "angularForce"] as const;

type Motion = Pick<Body, (typeof PAIRS | typeof NUMBERS)[number]>;

const motions = {
  save: ({ position, velocity, force, angle, angularVelocity, angularForce }: Body): Motion => ({
    position: [position[0], position[1]],
    velocity: [velocity[0], velocity[1]],
    force: [force[0], force[1]],
    angle,
    angularVelocity,
    angularForce,
  }),
  load(body: Body, saved: Motion): void {
    for (const key of PAIRS) Object.assign(body[key], saved[key]);
    for (const key of NUMBERS) body[key] = saved[key];
  },
  isSame: (body: Body, saved: Motion): boolean =>
    PAIRS.every(
      (key) => Object.is(body[key][0], saved[key][0]) && Object.is(body[key][1], saved[key][1]),
    ) && NUMBERS.every((key) => Object.is(body[key], saved[key])),
};

/**
 * Lets the game's overrides run in a shadow. Whatever they reach through `this` is a copy, made when
 * it is first read, so that a field may lead to the whole game at no cost.
 */
export class Sandbox {
  /** Copies by live object. */
  readonly copies = new Map<object, unknown>();
  private readonly Material: unknown;

  constructor(
    private readonly live: World,
    shadow: World,
    private readonly host: { doubt(reason: Reason): void },
  ) {
    this.copies.set(live, shadow);
    this.Material = shadow.defaultMaterial.constructor;
  }

  /** Gives `to` a copy of each field of `from` that is not the engine's. */
  copyFields(to: object, from: object, isEngines: (key: string) => boolean): void {
    for (const key of Object.keys(from)) {
      if (!isEngines(key)) fieldsOf(to)[key] = this.copyOf(fieldsOf(from)[key]);
    }
  }

  copyOf<T>(value: T): T {
    // p2-es tells materials apart by identity.
    if (typeof value !== "object" || !value || value instanceof (this.Material as () => void))
      return value;
    if (!this.copies.has(value)) this.copy(value);
    return this.copies.get(value) as T;
  }

  /** Runs engine code that calls overrides. One that reaches a live body through a closure is undone, and doubted. */
  run(work: () => void): void {
    const undo = guardLive(motions, this.live.bodies, this.host);
    try {
      work();
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      fail(
        "unsupported",
        `An override of a p2 method cannot run on a copy: ${error.message}. Have it use only public fields, or write it as a rule.`,
      );
    } finally {
      undo();
    }
  }

  private copy(value: object): void {
    const keep = <T>(copy: T) => {
      this.copies.set(value, copy);
      return copy;
    };
    if (ArrayBuffer.isView(value)) keep(copyOfView(value));
    else if (Array.isArray(value)) {
      const copy = keep<unknown[]>([]);
      for (const item of value) copy.push(this.copyOf(item));
    } else if (value instanceof Map) {
      const copy = keep(new Map());
      for (const [key, item] of value) copy.set(this.copyOf(key), this.copyOf(item));
    } else if (value instanceof Set) {
      const copy = keep(new Set());
      for (const item of value) copy.add(this.copyOf(item));
    } else this.fillLazily(keep(Object.create(Object.getPrototypeOf(value))), value);
  }

  private fillLazily(copy: object, source: object): void {
    for (const [key, field] of Object.entries(Object.getOwnPropertyDescriptors(source))) {
      const settle = (value: unknown) => {
        Object.defineProperty(copy, key, { ...field, value });
        return value;
      };
      const lazy = {
        configurable: true,
        enumerable: field.enumerable,
        get: () => settle(this.copyOf(field.value)),
        set: settle,
      };
      Object.defineProperty(copy, key, typeof field.value === "object" ? lazy : field);
    }
  }
}

function copyOfView(view: ArrayBufferView): ArrayBufferView {
  return view instanceof DataView
    ? new DataView(view.buffer.slice(0), view.byteOffset, view.byteLength)
    : (view as Float64Array).slice();
}
