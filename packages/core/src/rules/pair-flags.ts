/** A flag for each ordered pair of bodies. One that was never set here is as in `base`, or false. */
export class PairFlags<B> {
  private readonly flags = new WeakMap<object, WeakMap<object, boolean>>();

  constructor(private readonly base?: PairFlags<B>) {}

  get(a: B, b: B): boolean {
    return this.flags.get(a as object)?.get(b as object) ?? this.base?.get(a, b) ?? false;
  }

  set(a: B, b: B, flag: boolean): void {
    if (flag === this.get(a, b)) return;
    const ofA = this.flags.get(a as object) ?? new WeakMap();
    this.flags.set(a as object, ofA.set(b as object, flag));
  }
}
