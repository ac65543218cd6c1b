/** Maps the live bodies in a shadow to their copies, and back. */
export class BodyMap<B> {
  /** Copies by live body. */
  copies = new Map<B, B>();
  private originals = new Map<B, B>();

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

  /**
   * Like each table that a run fills, these are made anew and not cleared. V8 puts a persistent Map's storage in the old
   * generation, where it keeps all that it has ever held alive until a full collection.
   */
  clear(): void {
    this.copies = new Map();
    this.originals = new Map();
  }
}
