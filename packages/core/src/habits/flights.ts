import { isRefuted, type Lesson, lessonOf, type Sample } from "./lessons.js";
import { ANGLE, changeOf, POSE, type Reading, SETTINGS, VELOCITY } from "./reading.js";
import { FRAME_STEPS } from "./rhythm.js";

/** A flight is watched for this many steps, and this many are watched at once. */
const LONGEST = 600;
const MOST_FLIGHTS = 16;

/** Places agree to within this many steps' travel. A frame may take several. */
const SLACK = 4;

interface Flight {
  /** The step that it began with, and the body just before. */
  start: number;
  before?: Reading;
  /** The numbers whose edits are accounted for, as by `forceEachStep`. */
  known: (index: number) => boolean;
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

  begin(body: B, start: number, before: Reading | undefined, known: Flight["known"]): void {
    const { flying } = this;
    this.end(body);
    const own = this.learned.get(body as object);
    const prior = own ?? this.ofNewBodies;
    flying.set(body, { start, before, known, prior, isFirst: !own, samples: [], isEdited: false });
    if (flying.size > MOST_FLIGHTS) this.end([...flying.keys()][0]);
  }

  /** Adds a step. `found` is undefined if the body has left the world, and `wraps` true if it only went round the screen. */
  add(body: B, step: number, left?: Reading, found?: Reading, wraps?: boolean): void {
    const flight = this.flying.get(body);
    if (!flight) return;
    const age = step - flight.start;
    if (!left || !found || age > LONGEST) {
      this.end(body, found ? undefined : left);
      return;
    }
    const changed = (index: number) => changeOf(left, found, index);
    const isStopped = age > 1 && !found[VELOCITY] && !found[VELOCITY + 1];
    const isTakenBack =
      changed(SETTINGS) ||
      (!wraps && (changed(POSE) || changed(POSE + 1))) ||
      (isStopped && changed(VELOCITY) && changed(VELOCITY + 1));
    if (isTakenBack) this.end(body);
    else flight.samples.push({ age, left, found });
    flight.isEdited ||= found !== left;
  }

  /** The lessons that hold for a body's next launch, or with `launched` false for the flight that it is on. */
  lessonsFor(body: B, launched: boolean): readonly Lesson[] {
    const flight = this.flying.get(body);
    if (!flight && !launched) return [];
    const own = flight ? lessonsOf(flight) : this.learned.get(body as object);
    return (own ?? this.ofNewBodies).filter(({ seen, fence }) => seen > (own && !fence ? 0 : 1));
  }

  /** The step at which a body's flight began, and the body just before that. */
  takeOff(body: B): Pick<Flight, "start" | "before"> | undefined {
    return this.flying.get(body);
  }

  private end(body: B, removedAt?: Reading): void {
    const flight = this.flying.get(body);
    if (!flight) return;
    this.flying.delete(body);
    const lessons = lessonsOf(flight, removedAt);
    this.learned.set(body as object, lessons);
    if (flight.isFirst) this.ofNewBodies = lessons;
  }
}

function lessonsOf(flight: Flight, removedAt?: Reading): Lesson[] {
  const { samples, before, prior, known } = flight;
  const found: Lesson[] = [];
  for (let index = ANGLE; flight.isEdited && index < SETTINGS; index++) {
    const lesson = known(index) ? undefined : lessonOf(index, samples, before);
    if (lesson) found.push(lesson);
  }
  const last = samples.at(-1)?.found;
  for (const index of removedAt && last ? [POSE, POSE + 1] : []) {
    const at = removedAt?.[index] ?? 0;
    found.push({ index, from: 0, fence: { at, stride: at - (last?.[index] ?? at) }, seen: 1 });
  }
  for (const lesson of found) lesson.seen += prior.find((each) => isAlike(each, lesson))?.seen ?? 0;

  const stands = (old: Lesson) =>
    !found.some((each) =>
      old.fence ? isAlike(old, each) || old.seen < 2 : each.index === old.index,
    ) &&
    (old.seen > 1 || !flight.isFirst) &&
    !isOutgrown(old, flight);
  return [...found, ...prior.filter(stands)];
}

function isAlike({ index, fence }: Lesson, other: Lesson): boolean {
  if (index !== other.index || !fence || !other.fence) return index === other.index;
  const { at, stride } = other.fence;
  return stride * fence.stride > 0 && Math.abs(at - fence.at) <= SLACK * Math.abs(stride);
}

/** Whether a flight has gone without what a lesson would have had the game do. */
function isOutgrown({ index, from, law, fence, outlives }: Lesson, flight: Flight): boolean {
  const { samples, before } = flight;
  if (fence) {
    const beyond = ({ left }: Sample) => (left[index] - fence.at) / fence.stride;
    return samples.some((each, i) => i && beyond(samples[i - 1]) <= SLACK && beyond(each) > SLACK);
  }
  if (!law) return samples.length > from + 2 * FRAME_STEPS;
  return isRefuted(outlives && before ? () => before[index] : law, index, samples);
}
