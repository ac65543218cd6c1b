import type { LiveTier } from "../adapter/adapter.js";
import type { Binding } from "../binding/binding.js";
import type { Drift } from "../flight/drift.js";
import { Track } from "../flight/track.js";
import { fail } from "../input/error.js";
import { readFunction } from "../input/read.js";
import { distance } from "../math/vector.js";
import { type Path, type PathBuffer, readPath } from "../predict/path.js";
import { explainDrift } from "./drift.js";
import {
  type Expected,
  explainRemoval,
  isRounding,
  nearPlace,
  type Observed,
  sameAngle,
} from "./drift-evidence.js";

/** What a watch makes of a step: it goes on, it ends with nothing to say, or it ends with a drift. */
export type Verdict<B> = "go on" | "end" | Drift<B>;

/** Compares one body with its path, step by step, up to its first departure. */
export class Watch<B> {
  /** True if `launch` has been called on it since the last step. */
  relaunched = false;
  protected readonly live: LiveTier<B>;
  protected readonly body: B;
  protected readonly expected: Expected<B>;
  protected step = 0;
  /** True once the body has been off its path by a rounding. */
  protected rounded = false;
  protected ignoresAngle = false;
  /** It is no drift if the body is removed within this many steps of the path's end. */
  protected tail = 0;
  private start?: Pick<Observed<B>, "timestep" | "before" | "touchedBefore">;
  private uneven = false;
  /** True once the game has turned the body, as to face the way that it flies. Its angle then does not count. */
  private turned = false;
  private dynamic = false;

  constructor(
    protected readonly binding: Binding<B>,
    path: PathBuffer<B>,
    private readonly onEnd: (drift?: Drift<B>) => void,
  ) {
    // A preview may overwrite the path in the next frame, so this keeps what is needed of it.
    const { body, steps, stepper, externalForce, hits, doubts, collides } = path;
    const track = new Track();
    track.xy = path.track.xy.slice(0, 2 * (steps + 1));
    track.rest = path.track.rest.slice(0, 4 * (steps + 1));
    const last = Math.min(steps, path.lastTaken);
    const settings = stepper;
    this.expected = { track, last, hits, doubts, collides, stepper, settings, externalForce };
    this.live = binding.live("watch");
    this.body = body;
  }

  before(timestep: number): void {
    const { binding, live, body } = this;
    if (this.endIfGone()) return;
    const before = { ...live.controls.read(body) };
    const isOwn = this.relaunched || binding.world.rules.length > 0;
    this.turned ||= !isOwn && !sameAngle(before, this.expected.track.get(this.step));
    this.uneven ||= live.doubtAhead?.()?.step === 1;
    this.dynamic ||= live.controls.isDynamic(body);
    this.relaunched = false;
    const touchedBefore = live.touching(body);
    this.start = { timestep: binding.seconds(timestep), before, touchedBefore };
  }

  after(): void {
    const { binding, live, body, expected, start, uneven, turned } = this;
    // A watch that began inside a step starts with the next one.
    if (!start) return;
    const step = ++this.step;
    if (this.endIfGone()) return;
    const after = { ...live.controls.read(body) };
    const foreseen = expected.track.get(step);
    let verdict: Verdict<B> = "go on";
    if (nearPlace(after, foreseen) && (turned || this.ignoresAngle || sameAngle(after, foreseen))) {
      this.rounded ||= distance(after, foreseen) > 0;
    } else {
      const now = { settings: binding.stepper(body), touchedAfter: live.touching(body) };
      const frozen = this.dynamic && !live.controls.isDynamic(body);
      verdict = this.judge({ ...start, ...now, frozen, step, uneven, turned, after });
    }
    if (verdict === "go on") verdict = step < expected.last ? this.prepare() : "end";
    if (verdict !== "go on") this.onEnd(verdict === "end" ? undefined : verdict);
  }

  /** The body is off its path. */
  protected judge(seen: Observed<B>): Verdict<B> {
    const { expected } = this;
    const isNoise = this.rounded && isRounding(seen.after, expected.track.get(seen.step));
    return isNoise && !seen.uneven ? "end" : explainDrift(expected, seen);
  }

  /** Gets ready for the next step. */
  protected prepare(): Verdict<B> {
    const { binding } = this;
    if (binding.world.rules.length) this.expected.settings = binding.stepper(this.body);
    return "go on";
  }

  private endIfGone(): boolean {
    const { expected, step } = this;
    if (step <= expected.last && this.binding.membership(this.body) === "in") return false;
    this.onEnd(step + this.tail < expected.last ? explainRemoval(expected, step) : undefined);
    return true;
  }
}

/** The `watch` call. */
export function watch<B>(
  binding: Binding<B>,
  value: unknown,
  given: Path<B>,
  onDrift: (drift: Drift<B>) => void,
): () => void {
  binding.live("watch");
  const body = binding.anyBody("body", value);
  const path = readPath("path", given);
  readFunction("onDrift", onDrift);
  if (path.body !== body) fail("conflict", "path was predicted for another body.");
  const watched = new Watch(binding, path, (drift) => {
    stop();
    if (drift) onDrift(drift);
  });
  const launched = (each: B) => {
    watched.relaunched ||= each === body;
  };
  const { launchListeners } = binding.world;
  launchListeners.add(launched);
  const stop = binding.listen(watched, () => launchListeners.delete(launched));
  return stop;
}
