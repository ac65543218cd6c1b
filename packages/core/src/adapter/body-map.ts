/** Maps the live bodies in a shadow to their copies, and back. */
export class BodyMap<B> {
  /** Copies by live body. */
  readonly copies = new Map<B, B>();
  private readonly originals = new Map<B, B>();

  add(body: B, copy: B): B {
    this.copies.set(body, copy);
    this.originals.set(copy, body);
    return copy;
  }

  /** The copy of a live body that is known to have one. */
  readonly copyOf = (body: B): B => this.copies.get(body) as B;

  /** The live body behind a copy. A live body is its own. */
  readonly original = (copy: B): B => this.originals.get(copy) ?? copy;

  delete(body: B): void {
    this.originals.delete(this.copyOf(body));
    this.copies.delete(body);
  }

  clear(): void {
    this.copies.clear();
    this.originals.clear();
  }
}
