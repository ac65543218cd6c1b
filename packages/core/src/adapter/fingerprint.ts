/** Numbers that are gathered before they are hashed together. */
const BATCH = 256;

const numbers = new Float64Array(BATCH);
const words = new Int32Array(numbers.buffer);
const identities = new WeakMap<object, number>();
let lastIdentity = 0;

/**
 * Hashes a run of values to 32 bits, so that any changed bit changes the result. There is one, since
 * a fingerprint is taken in one go: `fingerprint.add(x).add(y).take()`.
 */
class Fingerprint {
  private count = 0;
  private hash = 0;

  /** -0 counts as 0. */
  add(value: number): this {
    numbers[this.count] = value + 0;
    if (++this.count === BATCH) this.flush();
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
    this.flush();
    const { hash } = this;
    this.hash = 0;
    return hash;
  }

  private flush(): void {
    let { hash } = this;
    for (let i = 0; i < 2 * this.count; i += 2) {
      hash = Math.imul(hash ^ words[i], 0x9e3779b1);
      hash = Math.imul(hash ^ (hash >>> 15) ^ words[i + 1], 0x85ebca6b);
      hash = ((hash ^ (hash >>> 13)) + 1) | 0;
    }
    this.hash = hash;
    this.count = 0;
  }
}

export const fingerprint = new Fingerprint();
