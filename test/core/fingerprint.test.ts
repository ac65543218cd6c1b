import { fingerprint } from "truearc/adapter";
import { expect, it } from "vitest";

const range = (count, at) => Array.from({ length: count }, (_, i) => at(i - count / 2));

const kinds = {
  "whole numbers": range(40, (i) => i),
  halves: range(40, (i) => i / 2),
  "powers of two": range(40, (i) => (i % 2 ? -1 : 1) * 2 ** (i >> 1)),
  "Float32 tenths": range(40, (i) => Math.fround(i / 10)),
  "neighbouring Float32s": range(40, (i) => 1.5 + i * 2 ** -23),
  "neighbouring doubles": range(40, (i) => 1.5 + i * Number.EPSILON),
};

// Chance alone gives 64,000 hashes of 32 bits half a collision.
it.each(Object.keys(kinds))("tells apart triples of %s, between other numbers", (kind) => {
  const values = kinds[kind];
  const hashes = new Set();
  for (const x of values)
    for (const y of values)
      for (const z of values) hashes.add(fingerprint.add(1).add(x).add(y).add(z).add(0).take());
  expect(values.length ** 3 - hashes.size).toBeLessThan(4);
});
