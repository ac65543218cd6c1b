export const mean = (values) => values.reduce((sum, each) => sum + each) / values.length;

/** The least value that this share of them does not exceed. */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export const median = (values) => percentile(values, 0.5);
