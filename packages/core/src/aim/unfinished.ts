// An `aim` that a budget has cut short goes on in the next call that asks the same.
import type { Binding } from "../binding/binding.js";
import { distance, type Vec } from "../math/vector.js";
import type { Course } from "./course.js";
import { Finder } from "./find-shot.js";

/** A call still asks the same if its start and its target have moved by this share of their sizes. */
const UNMOVED = 0.05;

interface Unfinished<B> {
  finder: Finder<B>;
  question: string;
  body: B;
  start: Vec;
  point: Vec;
}

/** Each predictor keeps the last one. */
const kept = new WeakMap<object, unknown>();

export function takeUnfinished<B>(binding: Binding<B>): Unfinished<B> | undefined {
  const cut = kept.get(binding) as Unfinished<B> | undefined;
  kept.delete(binding);
  return cut;
}

/** Has `find` work with the finder of the call that was `cut` short, or with a new one, and keeps that if it pauses. */
export function resuming<B, Answer>(
  course: Course<B>,
  question: string,
  cut: Unfinished<B> | undefined,
  find: (finder: Finder<B>) => Answer,
): Answer {
  const { launcher, goal } = course;
  const { start, radius } = launcher;
  const point = goal.mark.at(0);
  const goesOn =
    cut?.question === question &&
    cut.body === launcher.world.body &&
    cut.finder.course.goal.body === goal.body &&
    distance(cut.start, start) <= UNMOVED * radius &&
    distance(cut.point, point) <= UNMOVED * goal.size;
  const now = goesOn
    ? cut
    : { finder: new Finder(course), question, body: launcher.world.body, start, point };
  // Its further flights are judged in the world as it is now. The constraint keeps what it has learnt.
  Object.assign(now.finder.course, { ...course, constraint: now.finder.course.constraint });
  const answer = find(now.finder);
  if (now.finder.isRefuted) return resuming(course, question, undefined, find);
  if (now.finder.isPaused) kept.set(launcher.world.binding, now);
  return answer;
}
