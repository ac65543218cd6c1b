// What bodies in a p2 world share without touching: which of them has index 0, and whether islands are
// worked out in a step, which p2 does only if there is a contact or a constraint somewhere.
import type { ShadowHost } from "truearc/adapter";
import { type Body, DYNAMIC, SLEEPING, type World } from "../engine/internals.js";
import { endsOf, isEs, sleepsByIsland } from "../engine/version.js";
import type { BodyList } from "../shadow/body-list.js";

/** Written by a removal that gives index 0 to another body. */
const FIRST_INDEX = {};
/** Written by any removal, and read once index 0 has begun to move. */
const REMOVALS = {};
const ANY_CONTACT = {};

export class SideChannels {
  /** The dynamic movers that were not asleep when the step began. */
  private readonly awake = new Set<Body>();

  constructor(
    private readonly world: World,
    private readonly bodyList: BodyList,
    private readonly host: ShadowHost<Body>,
  ) {
    if (host.subject && isEs(world)) host.reads(FIRST_INDEX, host.subject);
  }

  /** p2-es numbers its bodies afresh when one is removed. */
  removed(body: Body, changesFirst: boolean): void {
    const { host } = this;
    host.writes(REMOVALS, body);
    if (!changesFirst) return;
    host.writes(FIRST_INDEX, body);
    host.reads(REMOVALS, body);
  }

  beforeStep(): void {
    const { world, bodyList, host, awake } = this;
    if (!host.persistent || !sleepsByIsland(world)) return;
    awake.clear();
    for (const { copy } of bodyList.movers) if (copy.sleepState !== SLEEPING) awake.add(copy);
  }

  afterStep(): void {
    const { world, bodyList, host, awake } = this;
    if (!sleepsByIsland(world)) return;
    const links = [...world.narrowphase.contactEquations, ...world.constraints];
    const held = new Set(links.flatMap(endsOf));
    for (const { body, copy } of bodyList.movers) {
      if (held.has(copy)) host.writes(ANY_CONTACT, body);
      else if (copy.type === DYNAMIC && copy.wantsToSleep) {
        // A contact elsewhere would make it an island of its own, and so put it to sleep. In a
        // recording, one that did may belong to an island that the game goes on to disturb.
        if (copy.sleepState !== SLEEPING || awake.has(copy)) host.reads(ANY_CONTACT, body);
      }
    }
  }
}
