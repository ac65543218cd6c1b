/** Values are hashed in batches of up to this many. */
const BATCH = 256;

const values = new Float64Array(BATCH);
const words = new Int32Array(values.buffer);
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
  private count = 0;
  /** That of the batches before this one. */
  private readonly hash = new Int32Array(1);

  /** -0 counts as 0. This is kept so short that it is always inlined, since a call would box its number. */
  add(value: number): this {
    values[this.count] = value + 0;
    if (++this.count === BATCH) this.fold();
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
    this.fold();
    const hash = this.hash[0];
    this.hash[0] = 0;
    return hash;
  }

  private fold(): void {
    const end = 2 * this.count;
    let hash = this.hash[0] ^ end;
    // Round numbers differ only in their top bits. Each is stirred by itself, or the next could undo it.
    for (let i = 0; i < end; i += 2) hash = stir(hash ^ stir(stir(words[i]) ^ words[i + 1]));
    this.hash[0] = hash;
    this.count = 0;
  }
}

export const fingerprint = new Fingerprint();
