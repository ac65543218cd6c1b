/** Small buffers are cut from slabs of this many numbers, since each buffer of its own takes a microsecond to make. */
const SLAB = 4096;

let slab = new ArrayBuffer(0);
let used = SLAB;

function allocate(length: number): Float64Array {
  if (length > SLAB / 16) return new Float64Array(length);
  if (used + length > SLAB) {
    slab = new ArrayBuffer(8 * SLAB);
    used = 0;
  }
  used += length;
  return new Float64Array(slab, 8 * (used - length), length);
}

/** A run of numbered rows that moves on through one buffer, which grows if the run does. */
export class Ring {
  data: Float64Array;
  private mask: number;

  /** It starts with room for at least `least` rows. With one row, every number stands for that row. */
  constructor(
    private readonly width: number,
    least: number,
  ) {
    const rows = 1 << (32 - Math.clz32(least - 1));
    this.data = allocate(width * rows);
    this.mask = rows - 1;
  }

  /** Where a row starts in `data`. */
  at(row: number): number {
    return (row & this.mask) * this.width;
  }

  /** The same for the next row, making room for it without losing those from `first` on. */
  next(row: number, first: number): number {
    if (row - first > this.mask) {
      const { data, mask, width } = this;
      this.data = allocate(2 * data.length);
      this.mask = 2 * mask + 1;
      this.data.set(data);
      this.data.set(data, (mask + 1) * width);
    }
    return this.at(row);
  }
}
