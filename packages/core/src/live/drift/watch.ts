import type { LiveTier } from "../../adapter/adapter.js";
import type { Binding } from "../../binding/binding.js";
import type { Drift } from "../../flight/drift.js";
import type { Stepper } from "../../flight/stepper.js";
import { type Kinematics, Track } from "../../flight/track.js";
import { distance, norm, type Vec } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";

/** An engine that hands its bodies to sprites and back in each frame rounds them anew, by less than this share. */
const FRAME_ROUNDING = 1e-10;

/** One bounce makes that rounding no more than this many times larger. */
const AMPLIFIED = 1e4;

/** What the game does within this many steps of a hit, it does because of the hit. */
const AFTER_HIT = 2;

/** The same place but for rounding. */
export const nearPlace = (a: Vec, b: Vec, share = FRAME_ROUNDING): boolean =>
  distance(a, b) <= share * (1 + norm(a.x, a.y));

/** The same but for rounding that bounces have enlarged. */
export const isRounding = (a: Vec, b: Vec): boolean => nearPlace(a, b, AMPLIFIED * FRAME_ROUNDING);

/** The same angle but for rounding and whole turns. */
export const sameAngle = (a: Kinematics, b: Kinematics): boolean =>
  Math.abs(Math.sin((a.angle - b.angle) / 2)) <= FRAME_ROUNDING;

/** What a watch makes of a step: it goes on, it ends with nothing to say, or it ends with a drift. */
export type Verdict<B> = "go on" | "end" | Drift<B>;

/** Compares one body with its path, step by step, and keeps the evidence of the last step. */
export abstract class Watch<B> {
  readonly live: LiveTier<B>;
  /** What the path foresaw. `last` is the last step that the body was to take. */
  readonly path: Pick<
    PathBuffer<B>,
    "body" | "hits" | "doubts" | "collides" | "stepper" | "externalForce"
  >;
  readonly track = new Track();
  readonly last: number;
  /** The body's settings after the last step that agreed, by when a rule may have changed them. */
  settings: Stepper;
  /** The step that has just been taken, and its seconds. */
  step = 0;
  seconds = 0;
  /** The body as that step found it, and as it left it, and the path's states for the two. */
  found!: Kinematics;
  left!: Kinematics;
  was!: Kinematics;
  foreseen!: Kinematics;
  /** The bodies that it touched before that step. */
  touched?: readonly B[];
  /** True if `launch` has been called on it since the last step. */
  relaunched = false;
  /** True once the body has been off its path by a rounding. */
  rounded = false;
  /** True once a step has fallen into its frame otherwise than paths assume. */
  uneven = false;
  /** True once the game has turned the body, as to face the way that it flies. Its angle then does not count. */
  turned = false;
  private wasDynamic = false;

  constructor(
    readonly binding: Binding<B>,
    path: PathBuffer<B>,
    private readonly onEnd: (drift?: Drift<B>) => void,
    /** It is no drift if the body is removed within this many steps of the path's end. */
    private readonly tail = 0,
  ) {
    // A preview may overwrite the path in the next frame, so this keeps what is needed of it.
    this.path = { ...path };
    this.track.xy = path.xy.slice();
    this.track.rest = path.track.rest.slice(0, 2 * path.xy.length);
    this.last = Math.min(path.steps, path.lastTaken);
    this.settings = path.stepper;
    this.live = binding.live("watch");
  }

  /** True if the body was dynamic, and no longer is. */
  get frozen(): boolean {
    return this.wasDynamic && !this.live.controls.isDynamic(this.path.body);
  }

  before(timestep: number): void {
    const { binding, live } = this;
    const { body } = this.path;
    if (this.endIfGone()) return;
    this.found = { ...live.controls.read(body) };
    this.was = this.track.get(this.step);
    const isOwn = this.relaunched || binding.world.rules.length > 0;
    this.turned ||= !isOwn && !sameAngle(this.found, this.was);
    this.uneven ||= live.doubtAhead?.()?.step === 1;
    this.wasDynamic ||= live.controls.isDynamic(body);
    this.relaunched = false;
    this.touched = live.touching(body);
    this.seconds = binding.seconds(timestep);
  }

  after(): void {
    // A watch that began inside a step starts with the next one.
    if (!this.touched) return;
    const { binding, path } = this;
    const step = ++this.step;
    if (this.endIfGone()) return;
    this.left = { ...this.live.controls.read(path.body) };
    this.foreseen = this.track.get(step);
    const isOnPath = nearPlace(this.left, this.foreseen);
    this.rounded ||= isOnPath && distance(this.left, this.foreseen) > 0;
    const verdict = this.judge(isOnPath);
    if (verdict !== "go on") this.onEnd(verdict === "end" ? undefined : verdict);
    else if (step >= this.last) this.onEnd();
    else if (binding.world.rules.length) this.settings = binding.stepper(path.body);
  }

  /** The hit that came in a step, or just before it. */
  hitAt(step: number): Hit<B> | undefined {
    return this.path.hits.find((hit) => hit.step <= step && hit.step > step - AFTER_HIT);
  }

  /** The body of that hit, if it was the first on it. A game that lets a body bounce there once is not answering the next. */
  protected firstStruckAt(step: number): B | undefined {
    const hit = this.hitAt(step);
    return hit === this.path.hits.find(({ body }) => body === hit?.body) ? hit?.body : undefined;
  }

  /** `isOnPath` says whether the body is at its foreseen place. */
  protected abstract judge(isOnPath: boolean): Verdict<B>;

  private endIfGone(): boolean {
    const { step, last } = this;
    if (step <= last && this.binding.membership(this.path.body) === "in") return false;
    // Away from a hit, the game has just taken it back.
    const body = step + this.tail < last ? this.firstStruckAt(step) : undefined;
    const message =
      "The game removed or disabled the body at a hit. End the path there with maxHits, or call self.remove() in a rule's onHit.";
    this.onEnd(body && { step, distance: 0, turn: 0, cause: "contact", message, body });
    return true;
  }
}
