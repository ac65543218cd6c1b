import { fail } from "truearc/adapter";
import { fieldsOf, setPair } from "./access.js";
import type { Body, World } from "./internals.js";

const motionOf = ({ position, velocity, force, angle, angularVelocity, angularForce }: Body) => [
  position[0],
  position[1],
  velocity[0],
  velocity[1],
  force[0],
  force[1],
  angle,
  angularVelocity,
  angularForce,
];

const ADVICE = "Have it use only `this` and public fields, or write it as a rule.";

/**
 * Lets the game's overrides run in a shadow. Whatever they reach through `this` is a copy, made when
 * it is first read, so that a field may lead to the whole game at no cost.
 */
export class Sandbox {
  /** Copies by live object. */
  readonly copies = new Map<object, unknown>();
  private readonly motions: [Body, number[]][];
  private readonly Material: unknown;

  constructor(live: World, shadow: World) {
    this.copies.set(live, shadow);
    this.motions = live.bodies.map((body) => [body, motionOf(body)]);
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

  /** Runs engine code that calls overrides. One that reaches a live body through a closure is undone. */
  run(work: () => void): void {
    let meddled = false;
    try {
      work();
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      fail(
        "unsupported",
        `An override of a p2 method cannot run on a copy: ${error.message}. ${ADVICE}`,
      );
    } finally {
      meddled = this.restore();
    }
    if (meddled)
      fail(
        "unsupported",
        `An override of a p2 method moves a live body when it is called on a copy. ${ADVICE}`,
      );
  }

  /** Puts the live bodies back as they were. True if any was not. */
  private restore(): boolean {
    const moved = this.motions.filter(([body, was]) =>
      motionOf(body).some((value, i) => !Object.is(value, was[i])),
    );
    for (const [body, was] of moved) {
      for (const [i, pair] of [body.position, body.velocity, body.force].entries())
        setPair(pair, was[2 * i], was[2 * i + 1]);
      [body.angle, body.angularVelocity, body.angularForce] = was.slice(6);
    }
    return moved.length > 0;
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
