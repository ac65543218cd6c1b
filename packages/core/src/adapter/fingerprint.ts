const double = new Float64Array(1);
const words = new Int32Array(double.buffer);
const identities = new WeakMap<object, number>();
let lastIdentity = 0;

/** Spreads each bit over the others. No two words give the same. */
function stir(word: number): number {
  const product = Math.imul(word ^ (word >>> 16), 0x9e3779b1);
  return product ^ (product >>> 13);
}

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
    let hash = values.length;
    while (values.length) {
      double[0] = (values.pop() as number) + 0;
      // Round numbers differ only in their top bits. Each is stirred by itself, or the next could undo it.
      hash = stir(hash ^ stir(stir(words[0]) ^ words[1]));
    }
    return hash;
  }
}

export const fingerprint = new Fingerprint();
