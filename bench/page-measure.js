// Stands in for measure.js in a browser, which has only a wall clock.
export { mean } from "./statistics.js";

export function timeOnce(call) {
  const start = performance.now();
  call();
  return 1000 * (performance.now() - start);
}
