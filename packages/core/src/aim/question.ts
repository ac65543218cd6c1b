/** An option's value as text. A game writes its callbacks and lists anew in each frame, so the first count by their text and the second not at all. */
function textOf(value: unknown): string {
  if (typeof value !== "object" || !value) return String(value);
  const { x, y, 0: first, 1: second, angle, speed } = value as Record<string, unknown>;
  return [x, y, first, second, angle, speed].filter((each) => typeof each === "number").join(" ");
}

/** What tells one call from another that a budget has cut short. The caller compares the body, its start and its target. */
export function questionOf(options: object, due?: number): string {
  const asked = { ...options, budget: 0, hint: 0, from: 0, delay: due };
  return Object.entries(asked)
    .map(([key, value]) => `${key} ${textOf(value)}`)
    .join();
}
