// What bodies in a p2 world share without touching: which of them has index 0, and whether islands are
// worked out in a step, which p2 does only if there is a contact or a constraint somewhere.
import type { ShadowHost } from "truearc/adapter";
import { endsOf, isEs, sleepsByIsland } from "./access.js";
import { type Body, DYNAMIC, SLEEPING, type World } from "./internals.js";
import type { Members } from "./members.js";

/** Written by a removal that gives index 0 to another body. */
const FIRST_INDEX = {};
/** Written by any removal, and read once index 0 has begun to move. */
const REMOVALS = {};
const ANY_CONTACT = {};

export class SideChannels {
  /** The live bodies that have lost their place in the world's list. */
  private readonly displaced = new Set<Body>();
  /** The dynamic movers that were not asleep when the step began. */
  private readonly awake = new Set<Body>();

  constructor(
    private readonly world: World,
    private readonly members: Members,
    private readonly host: ShadowHost<Body>,
  ) {
    if (host.subject && isEs(world)) host.reads(FIRST_INDEX, host.subject);
  }

  /** p2-es numbers its bodies afresh when one is removed. */
  removed(body: Body): void {
    const { world, members, host, displaced } = this;
    if (!isEs(world)) return;
    const { scene } = members;
    const remaining = () => scene.bodies.find((each) => !displaced.has(each));
    const was = sleepsByIsland(world) || !remaining() ? members.first : remaining();
    displaced.add(body);
    host.writes(REMOVALS, body);
    if (scene.coupling === "all")
      members.first = world.bodies[0] && members.original(world.bodies[0]);
    else {
      members.first = remaining() ?? members.movers[0]?.body;
      // Island sleeping sorts the list in every step, and only a body in no island stays at its head.
      if (sleepsByIsland(world) && members.first?.type === DYNAMIC) host.inexact();
    }
    if (members.first === was) return;
    host.writes(FIRST_INDEX, body);
    host.reads(REMOVALS, body);
  }

  beforeStep(): void {
    const { world, members, host, awake } = this;
    const { scene, first } = members;
    if (scene.hasIdleConstraint && scene.coupling !== "all" && first) {
      if (members.get(first)?.copy.type === DYNAMIC) host.inexact();
    }
    if (!host.persistent || !sleepsByIsland(world)) return;
    awake.clear();
    for (const { copy } of members.movers) if (copy.sleepState !== SLEEPING) awake.add(copy);
  }

  afterStep(): void {
    const { world, members, host, awake } = this;
    if (!sleepsByIsland(world)) return;
    const links = [...world.narrowphase.contactEquations, ...world.constraints];
    const held = new Set(links.flatMap(endsOf));
    for (const { body, copy } of members.movers) {
      if (held.has(copy)) host.writes(ANY_CONTACT, body);
      else if (copy.type === DYNAMIC && copy.wantsToSleep) {
        // A contact elsewhere would make it an island of its own, and so put it to sleep. In a
        // recording, one that did may belong to an island that the game goes on to disturb.
        if (copy.sleepState !== SLEEPING || awake.has(copy)) host.reads(ANY_CONTACT, body);
      }
    }
  }
}
