import type { LiveTier } from "../adapter/adapter.js";
import type { Binding } from "../binding/binding.js";
import type { Drift } from "../flight/drift.js";
import type { Stepper } from "../flight/stepper.js";
import { velocityOf } from "../flight/track.js";
import { distance, dot, type Vec, ZERO } from "../math/vector.js";
import type { PathBuffer } from "../predict/path.js";
import { lengthOf } from "./drift/explain.js";
import { meantBy, PreviewWatch, sentWith } from "./drift/preview-watch.js";

declare const console: { warn(message: string): void };

/** Launches are looked out for on this many bodies: those that were previewed last. */
const MOST_PREVIEWS = 16;

/** A preview that is older than this many steps says nothing about a different launch. */
const FRESH_STEPS = 30;

/** The game's own launch is known by a velocity within this share of the preview's. */
const LIKE_PREVIEW = 0.1;

/** Or, from rest, by the cosine of the angle between the two. */
const SAME_WAY = 0.99;

/** The last launch that was predicted for a body. */
interface LastPreview<B> {
  path: PathBuffer<B>;
  /** The path's stepper. It has another once `into` has overwritten it. */
  stepper: Stepper;
  step: number;
  /** False if the game tried several launches in that step, so that it may take any of them. */
  sole: boolean;
  /** The body's velocity after the last step, if it was in the world, and the one that it was sent into that step with. */
  left?: Vec;
  sent?: Vec;
}

/** Keeps each body's last preview, and watches the flight when the body is launched. */
export class Previews<B> {
  private readonly previews = new Map<B, LastPreview<B>>();
  private readonly watches = new Map<B, PreviewWatch<B>>();
  private readonly warned = new Set<string>();

  constructor(private readonly binding: Binding<B>) {
    const { live } = binding.adapter;
    if (!live) return;
    const launched = (body: B) => this.launched(body);
    const { launchListeners } = binding.world;
    launchListeners.add(launched);
    binding.listen(
      { before: (timestep) => this.before(live, timestep), after: () => this.after() },
      () => {
        launchListeners.delete(launched);
        this.previews.clear();
        this.watches.clear();
      },
    );
  }

  /** Takes note of a path that the game has asked for, with a launch or of a body as it is. */
  add(path: PathBuffer<B>, launched: boolean): void {
    const { previews, binding } = this;
    const { body, stepper } = path;
    const { steps, running } = binding.world;
    if (running.paths || !binding.adapter.live) return;
    if (!launched) {
      if (this.watches.get(body)?.isOutdatedBy(path)) this.watches.delete(body);
      return;
    }
    const last = previews.get(body);
    if (last) {
      last.path = path;
      last.stepper = stepper;
      last.sole = last.step !== steps;
      last.step = steps;
      return;
    }
    if (previews.size >= MOST_PREVIEWS)
      previews.delete([...previews].reduce((a, b) => (b[1].step < a[1].step ? b : a))[0]);
    previews.set(body, { path, stepper, step: steps, sole: true, left: this.velocity(body) });
  }

  /** A Shot is solved for itself, so it is no slip if it differs from the preview. */
  expectShot(body: B): void {
    const preview = this.previews.get(body);
    if (preview) preview.sole = false;
  }

  private launched(body: B): void {
    const { binding, previews, watches } = this;
    const preview = previews.get(body);
    previews.delete(body);
    watches.delete(body);
    const { onDrift = this.warn } = binding.options;
    if (!onDrift || !preview || preview.path.stepper !== preview.stepper) return;
    const age = binding.world.steps - preview.step;
    const onEnd = (drift?: Drift<B>) => {
      watches.delete(body);
      if (drift && (drift.cause !== "launch" || (preview.sole && age <= FRESH_STEPS)))
        onDrift(drift);
    };
    watches.set(body, new PreviewWatch(binding, preview.path, onEnd, age > 0));
  }

  private before(live: LiveTier<B>, timestep: number): void {
    for (const [body, preview] of this.previews) {
      const { stepper, left, sent: before = left ?? ZERO } = preview;
      const sent =
        this.binding.membership(body) === "in" ? sentWith(live, body, stepper) : undefined;
      preview.sent = sent;
      if (!sent || (left && !distance(sent, left))) continue;

      // The game has changed its velocity or pushed it. Is that the launch, by the engine's own calls?
      const meant = meantBy(stepper);
      const slack = LIKE_PREVIEW * lengthOf(meant);
      const alike =
        distance(sent, meant) < slack ||
        (lengthOf(before) < slack &&
          dot(sent, meant) > SAME_WAY * lengthOf(sent) * lengthOf(meant));
      if (!alike || distance(sent, before) < lengthOf(meant) / 2) continue;
      this.binding.world.habits.launched(body, true);
      this.launched(body);
    }
    for (const watch of this.watches.values()) watch.before(timestep);
  }

  private after(): void {
    for (const [body, preview] of this.previews) {
      preview.left = this.velocity(body);
      if (!preview.left && this.binding.membership(body) === "foreign") this.previews.delete(body);
    }
    for (const watch of this.watches.values()) watch.after();
  }

  private velocity(body: B): Vec | undefined {
    const { binding } = this;
    if (binding.membership(body) !== "in") return undefined;
    return velocityOf(binding.live("onDrift").controls.read(body));
  }

  private readonly warn = ({ cause, step, message }: Drift<B>): void => {
    if (this.warned.has(cause)) return;
    this.warned.add(cause);
    console.warn(
      `truearc: a body left its preview at step ${step}. ${message} (Pass onDrift to createPredictor to handle this, or onDrift: false.)`,
    );
  };
}
