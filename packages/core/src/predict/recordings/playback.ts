import { blankKinematics } from "../../flight/track.js";
import { type Box, emptyBox, overlap } from "../../math/box.js";
import type { Touch } from "../../rules/contact-log.js";
import { addDoubt, type Raised } from "../doubts.js";
import type { EndedBy } from "../path.js";
import type { Ending, PathWriter } from "../path-writer.js";
import { type Request, runsFullLength } from "../request.js";
import type { Extension } from "./extend.js";
import { islandsOf } from "./islands.js";
import type { RecordedBody } from "./recorded-body.js";
import type { Recording } from "./recording.js";
import type { RecordingCache } from "./recording-cache.js";
import { regionOf } from "./regions.js";
import { BLOCK } from "./swept-bounds.js";

const NOBODY: ReadonlySet<never> = new Set();

const state = blankKinematics();

/**
 * Reads the paths of bodies that are left alone straight from their recordings, so that any number of
 * such predictions cost what one does.
 */
export class Playback<B> {
  private readonly bodies: B[];
  private readonly doubts: Raised<B>[] = [];

  constructor(
    private readonly cache: RecordingCache<B>,
    private readonly extension: Extension<B>,
    private readonly request: Request<B>,
    private readonly writer: PathWriter<B>,
  ) {
    this.bodies = writer.paths.map(({ body }) => body);
  }

  /** Undefined if the recordings cannot be trusted for that. With `insist`, they are made anew so that they can. */
  read(insist: boolean): Omit<Ending<B>, "outcome"> | undefined {
    const { cache, extension, writer, bodies, doubts } = this;
    const { steps, game } = this.request;
    const { now } = game;
    if (!steps || !this.prepare(insist)) return undefined;
    let step = 0;
    let endedBy: EndedBy | undefined;
    while (!endedBy) {
      // Where nothing can end the path early, all that is recorded already is read in one go.
      const to = Math.min(
        Math.max(step + BLOCK, runsFullLength(this.request) ? cache.lastHorizon : 0),
        steps,
      );
      if (cache.beyondLimit(step && runsFullLength(this.request) ? steps : to, NOBODY).length)
        return undefined;
      const reached = extension.reach(now + to, NOBODY) - now;
      if (bodies.some((body) => !cache.members.has(body)) || !this.prepare(false)) return undefined;
      const members = bodies.map((body) => cache.members.get(body) as RecordedBody<B>);
      const sources = [...cache.recordings].filter((each) =>
        bodies.some((body) => each.members.has(body)),
      );
      while (step < reached && !endedBy) endedBy = this.readStep(++step, members, sources);
      if (reached < to) endedBy ??= "budget";
    }
    return this.isExposed(step) ? undefined : { writer, steps: step, endedBy, doubts };
  }

  private readStep(
    step: number,
    members: RecordedBody<B>[],
    sources: Recording<B>[],
  ): EndedBy | undefined {
    const { writer, request } = this;
    const at = request.game.now + step;
    const touches: Touch<B>[] = [];
    for (let i = 0; i < members.length; i++)
      writer.paths[i].track.put(step, members[i].stateAt(at, state));
    for (const recording of sources) {
      const events = recording.events.get(at);
      if (!events) continue;
      // A recording keeps the events of bodies that it has dropped.
      const isOwn = (body: B) => writer.follows(body) && recording.members.has(body);
      for (const touch of events.touches) if (isOwn(touch.a) || isOwn(touch.b)) touches.push(touch);
      for (const { reason, body, about } of events.doubts)
        if (isOwn(body)) addDoubt(this.doubts, { step, reason, body: about });
    }
    return writer.endStep(step, touches);
  }

  /** Whether another body that is in doubt might reach these sooner than their own doubts say. Only a run can tell. */
  private isExposed(steps: number): boolean {
    const { cache, writer, doubts } = this;
    const { now } = this.request.game;
    const last = now + (doubts.length ? doubts[0].step - 1 : steps);
    const hull: Box = emptyBox();
    for (const body of this.bodies) cache.members.get(body)?.swept.enclose(hull, now + 1, last);
    const isSuspect = ({ body, doubt }: RecordedBody<B>) =>
      !!doubt && doubt.step > now && !writer.follows(body);
    // An island at rest keeps no events, so one that is in doubt is simulated.
    for (const { members, cycle } of cache.resting) {
      const doubted = members.some(({ doubt }) => doubt && cycle && doubt.step > cycle.since);
      if (doubted && members.some(({ swept }) => swept.meetsBox(hull, now + 1, now + 1)))
        return true;
    }
    if (last === now) return false;
    return [...cache.recordings].some(
      ({ members, lastDoubt, end }) =>
        lastDoubt > now &&
        islandsOf(members.values()).some(
          (island) => island.members.some(isSuspect) && overlap(regionOf(island, now, end), hull),
        ),
    );
  }

  /** Sees to it that the bodies are in recordings that can themselves be their paths. False if they cannot. */
  private prepare(insist: boolean): boolean {
    const { cache, extension, bodies } = this;
    const { game } = this.request;
    const recordings = [...cache.recordings];
    if (recordings.some((each) => each.lastInexact > game.now)) return false;
    const sharesChannels = recordings.some(
      ({ channels }) => channels.anyRead && (!channels.areOwn(game) || cache.unrecorded.size > 0),
    );
    // One recording of all would not outlast a steered body's next step.
    if (sharesChannels && (!insist || cache.steeredIn(game).length)) return false;
    const lacksEvents = !cache.playsBack && recordings.length > 0;
    cache.playsBack = true;
    if (sharesChannels || lacksEvents) {
      const all = recordings.flatMap((each) => [...each.members.keys()]);
      extension.record([...all, ...cache.unrecorded, ...bodies], true);
    }
    cache.trembling.keepExact(bodies, game.now);
    const missing = bodies.filter((body) => {
      const member = cache.members.get(body);
      return !member || member.tremor;
    });
    if (missing.length) extension.record([...missing, ...cache.unrecorded], true);
    return true;
  }
}
