import { type Habit, IN_FLIGHT, type Subject, TAKEN_OUT } from "./habit.js";
import { isOutgrown, type Lesson, lessonOf, type Sample } from "./lessons.js";
import { ANGLE, changeOf, FORCE, POSE, type Reading, SETTINGS, VELOCITY } from "./reading.js";
import { SAME_PLACE } from "./reflexes.js";

/** A flight is watched for this many steps, and this many are watched at once. */
const LONGEST = 600;
const MOST_FLIGHTS = 16;

interface Flight {
  /** The step that it began with, and the body just before. */
  start: number;
  before?: Reading;
  /** The lessons that it may bear out or refute. */
  prior: readonly Lesson[];
  isFirst: boolean;
  samples: Sample[];
  isEdited: boolean;
}

/** Learns what the game does to bodies once they are launched. None of it need show while they are held. */
export class Flights<B> {
  private readonly flying = new Map<B, Flight>();
  private readonly learned = new WeakMap<object, readonly Lesson[]>();
  /** Those of the last flight that was a body's first. Games make a new body for each shot, or take one from a pool. */
  private ofNewBodies: readonly Lesson[] = [];

  has(body: B): boolean {
    return this.flying.has(body);
  }

  begin(body: B, start: number, before: Reading | undefined): void {
    const { flying } = this;
    this.end(body);
    const own = this.learned.get(body as object);
    const prior = own ?? this.ofNewBodies;
    flying.set(body, { start, before, prior, isFirst: !own, samples: [], isEdited: false });
    if (flying.size > MOST_FLIGHTS) this.end([...flying.keys()][0]);
  }

  /** Adds a step to a flight. `found` is undefined if the body has left the world, and `placed` true if it was put elsewhere. */
  add(body: B, step: number, left?: Reading, found?: Reading, placed?: boolean): void {
    const flight = this.flying.get(body) as Flight;
    const age = step - flight.start;
    if (!left || !found || age > LONGEST) {
      this.end(body, found ? undefined : left);
      return;
    }
    const stops = (index: number) => !found[index] && changeOf(left, found, index);
    const isStopped = age > 1 && stops(VELOCITY) && stops(VELOCITY + 1);
    if (placed || isStopped || changeOf(left, found, SETTINGS)) this.end(body);
    else flight.samples.push({ age, left, found });
    flight.isEdited ||= found !== left;
  }

  /** The lessons that hold for a body's next launch, or if it is not launched for the flight that it is on. */
  lessonsFor({ body, launched, forced }: Subject<B>): readonly Lesson[] {
    const flight = this.flying.get(body);
    const upTo = forced ? VELOCITY : SETTINGS;
    if (!flight && !launched) return [];
    const own = flight ? lessonsOf(flight, upTo) : this.learned.get(body as object);
    return (own ?? this.ofNewBodies).filter(
      ({ index, seen, fence }) => index < upTo && seen > (own && !fence ? 0 : 1),
    );
  }

  /** A lesson as a habit before step `now`, of a body that is as `found` and has `habits`. */
  habitOf(
    { index, from: age, fence, edit, key, outlives }: Lesson,
    { body, launched, delay }: Subject<B>,
    now: number,
    found: Reading | undefined,
    habits: Habit[],
  ): Habit[] {
    const flight = launched ? undefined : this.flying.get(body);
    const from = (flight?.start ?? now + delay) + age;
    const habit: Habit = { index, kind: "push", reason: fence ? TAKEN_OUT : IN_FLIGHT, from };
    // Some engines keep a force, and one that stands is part of the world.
    if (index >= FORCE && found?.[index]) return [];
    if (!edit) {
      const step = Math.max(from - now - delay, 0);
      return [fence || step ? { ...habit, later: { step, fence }, key: [fence?.at ?? 0] } : habit];
    }
    const held =
      habits.find((each) => each.index === index && each.kind !== "push")?.value ??
      (flight && now <= from ? flight.before : found)?.[index];
    if (outlives && held !== undefined) return [{ ...habit, edit: () => held, key: [held] }];
    return [{ ...habit, edit, key }];
  }

  private end(body: B, removedAt?: Reading): void {
    const flight = this.flying.get(body);
    if (!flight) return;
    this.flying.delete(body);
    const lessons = lessonsOf(flight, SETTINGS, removedAt);
    this.learned.set(body as object, lessons);
    if (flight.isFirst) this.ofNewBodies = lessons;
  }
}

/** What a flight shows of the numbers before `upTo`, and the earlier lessons that it leaves standing. */
function lessonsOf(flight: Flight, upTo: number, removedAt?: Reading): Lesson[] {
  const { samples, before, prior } = flight;
  const found: Lesson[] = [];
  for (let index = ANGLE; flight.isEdited && index < upTo; index++) {
    const lesson = lessonOf(index, samples, before);
    if (lesson) found.push(lesson);
  }
  const last = samples.at(-1)?.found;
  for (let index = POSE; removedAt && last && index < ANGLE; index++) {
    const at = removedAt[index];
    found.push({ index, from: 0, fence: { at, stride: at - last[index] }, seen: 1 });
  }
  for (const lesson of found) lesson.seen += prior.find((each) => isAlike(each, lesson))?.seen ?? 0;

  // One sighting is soon replaced. So is any in another body's flight.
  const stands = (old: Lesson) =>
    !found.some((each) => isAlike(old, each) || (old.fence && old.seen < 2)) &&
    (old.seen > 1 || !flight.isFirst) &&
    !isOutgrown(old, samples, before);
  return [...found, ...prior.filter(stands)];
}

function isAlike({ index, fence }: Lesson, other: Lesson): boolean {
  if (index !== other.index || !fence || !other.fence) return index === other.index;
  const { at, stride } = other.fence;
  return stride * fence.stride > 0 && Math.abs(at - fence.at) <= SAME_PLACE * Math.abs(stride);
}
