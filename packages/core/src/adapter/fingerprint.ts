const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
const identities = new WeakMap<object, number>();
let lastIdentity = 0;

/**
 * Hashes a run of values to 32 bits, so that any changed bit changes the result. There is one, since
 * a fingerprint is taken in one go: `fingerprint.add(x).add(y).take()`.
 */
class Fingerprint {
  private readonly values: number[] = [];

  /** -0 counts as 0. This is kept so short that it is always inlined, since a call would box its number. */
  add(value: number): this {
    this.values.push(value);
    return this;
  }

  flag(value: unknown): this {
    return this.add(value ? 1 : 0);
  }

  /** Which object or function this is. */
  identity(value: object | null | undefined): this {
    if (!value) return this.add(0);
    let identity = identities.get(value);
    if (identity === undefined) {
      identity = ++lastIdentity;
      identities.set(value, identity);
    }
    return this.add(identity);
  }

  /** Makes the result unlike any other. For a body that runs the game's own code, which may read anything. */
  unrepeatable(): this {
    return this.add(++lastIdentity);
  }

  /** Gives the hash of what was added, and starts over. */
  take(): number {
    const { values } = this;
    // The two halves of the numbers are hashed side by side, as neither has to wait for the other.
    let low = values.length;
    let high = 0;
    while (values.length) {
      double[0] = (values.pop() as number) + 0;
      low = Math.imul(low ^ (low >>> 15) ^ words[0], 0x9e3779b1);
      high = Math.imul(high ^ (high >>> 13) ^ words[1], 0x85ebca6b);
    }
    return Math.imul(low ^ (low >>> 15), 0xc2b2ae35) ^ high;
  }
}

export const fingerprint = new Fingerprint();
