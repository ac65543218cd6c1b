import { fingerprint } from "../../adapter/fingerprint.js";
import type { Fingerprints } from "../../adapter/world-view.js";
import { boundsOfTrack, type Kinematics } from "../../flight/track.js";
import { type Box, emptyBox, extend, grown } from "../../math/box.js";
import { distance, norm } from "../../math/vector.js";
import type { GameView } from "../game-view.js";
import type { PathBuffer } from "../path.js";
import { coverageOf, liveFingerprint } from "../recordings/agreement.js";

/**
 * A body has only trembled if no part of it is further from where it was than this share of its shorter side.
 * The top of a stack of six shakes by a sixth on Arcade.
 */
const TREMBLE = 0.2;

/** There, a difference of velocity counts for the distance that it makes in this many steps. */
const LOOK_AHEAD = 2;

/** A flight is boxed in stretches of this many steps. */
const STRETCH = 8;

/** Adds a body to a hash. The body's own numbers are taken first, as they use `fingerprint` too. */
function withBody<B>(hash: number, game: GameView<B>, body: B, own: number): number {
  const coverage = coverageOf(game, body);
  return fingerprint
    .add(hash)
    .identity(body as object)
    .add(own)
    .add(coverage)
    .take();
}

/** A hash of all that a run can read of the world, and of some bodies that may not be in it. */
export function hashOfWorld<B>(game: GameView<B>, outside: Iterable<B>): number {
  const { view, binding } = game;
  const fingerprints = view.fingerprints as Fingerprints<B>;
  let hash = fingerprints.settings() ^ (fingerprints.channels?.() ?? 0);
  for (const body of view.bodies)
    hash = withBody(hash, game, body, liveFingerprint(game, body, "in"));
  for (const body of outside) {
    const membership = binding.membership(body);
    if (membership !== "in")
      hash = withBody(hash, game, body, liveFingerprint(game, body, membership));
  }
  return hash;
}

/** The part of the world that a shot has to do with, for telling a tremble from a change. */
export class ShotRegion<B> {
  private readonly boxes: Box[] = [];
  private readonly poses = new Map<B, Kinematics>();
  private readonly hash: number;

  /** `bodies` are those that the shot disturbs. What is near them or near its path counts too. */
  constructor(
    game: GameView<B>,
    bodies: ReadonlySet<B>,
    { track, steps, body }: PathBuffer<B>,
    radius: number,
  ) {
    const { view, binding } = game;
    const around = emptyBox();
    for (const each of bodies) if (each !== body) extend(around, ...view.bounds(each));
    if (bodies.size > 1) this.boxes.push(grown(around, around[3] - around[1]));
    for (let first = 0; first < steps; first += STRETCH)
      this.boxes.push(grown(boundsOfTrack(track, first, Math.min(first + STRETCH, steps)), radius));
    for (const each of [...bodies, ...this.bodiesIn(game)])
      this.poses.set(each, { ...binding.copy.read(each) });
    this.hash = this.hashOf(game);
  }

  holds(body: B): boolean {
    return this.poses.has(body);
  }

  /** Whether nothing has changed but far bodies, and near ones by a tremble. `placed` is a body that the launch places anyway. */
  holdIn(game: GameView<B>, placed: B | undefined): boolean {
    const { view, binding, perStep } = game;
    if (this.bodiesIn(game).some((body) => !this.poses.has(body) && body !== placed)) return false;
    for (const [body, was] of this.poses) {
      if (binding.membership(body) === "foreign") return false;
      if (body === placed) continue;
      const now = binding.copy.read(body);
      const [minX, minY, maxX, maxY] = view.bounds(body);
      const turn = (Math.abs(now.angle - was.angle) * Math.max(maxX - minX, maxY - minY)) / 2;
      const parting = LOOK_AHEAD * perStep * norm(now.vx - was.vx, now.vy - was.vy);
      if (distance(now, was) + turn + parting > TREMBLE * Math.min(maxX - minX, maxY - minY))
        return false;
    }
    return this.hashOf(game) === this.hash;
  }

  private bodiesIn(game: GameView<B>): B[] {
    const bodies: B[] = [];
    for (const box of this.boxes)
      game.view.near(box, (body) => game.isFixed(body) || bodies.push(body));
    return bodies;
  }

  /** The settings, the fixed bodies, and all but the motion of the near ones. */
  private hashOf(game: GameView<B>): number {
    const fingerprints = game.view.fingerprints as Fingerprints<B>;
    let hash = fingerprints.settings();
    for (const body of game.view.bodies)
      if (game.isFixed(body)) hash = withBody(hash, game, body, fingerprints.of(body));
    for (const body of this.poses.keys()) {
      const isIn = game.binding.membership(body) === "in";
      hash = withBody(hash + Number(isIn), game, body, fingerprints.apartFromMotion?.(body) ?? 0);
    }
    return hash;
  }
}
