import type { Body, Contact } from "../engine/internals.js";
import { isMoving } from "../engine/state.js";
import type { WorldCopy } from "../shadow/copy.js";

/** The contacts that one query of the tree has made. */
interface Batch {
  /** The body whose proxy had moved. It is in each of them. */
  readonly body: Body;
  readonly contacts: Contact[];
  wasAwake: boolean;
}

/**
 * Reports the tree as a side channel. Any proxy that moves, however far away, reshapes it, and its shape
 * orders the contacts that one query makes. All other order comes from the bodies themselves. So the
 * tree matters to a step only if two contacts of one batch both take part in it. The broadphase
 * itself stands for a second channel: whether any fixture is new.
 */
export class TreeChannels {
  private readonly batches = new Set<Batch>();
  private readonly batchOf = new Map<Contact, Batch>();
  /** The contacts of batches that take part in the step under way. */
  private involved = new Set<Contact>();

  constructor(private readonly worldCopy: WorldCopy) {}

  private get channel(): object {
    return this.worldCopy.engine.live.m_broadPhase.m_tree;
  }

  /** A proxy of this copy has been put in, moved or taken out. */
  reshaped(copy: Body): void {
    const { host, bodyMap } = this.worldCopy;
    host.writes(this.channel, bodyMap.original(copy));
  }

  /** A copy's proxies are about to be made, which sets the world's `m_newFixture`. */
  enters(copy: Body): void {
    const { host, engine, bodyMap } = this.worldCopy;
    this.reshaped(copy);
    host.writes(engine.live.m_broadPhase, bodyMap.original(copy));
  }

  /** A query for one of this body's proxies has made the contacts ahead of `previous` in the list. */
  created(previous: Contact | null, body: Body): void {
    const newest = this.worldCopy.world.m_contactList;
    if (newest === previous || newest?.m_next === previous) return;
    const batch: Batch = { body, contacts: [], wasAwake: true };
    for (let contact = newest; contact && contact !== previous; contact = contact.m_next) {
      batch.contacts.push(contact);
      this.batchOf.set(contact, batch);
    }
    this.batches.add(batch);
  }

  destroyed(contact: Contact): void {
    const batch = this.batchOf.get(contact);
    if (!batch) return;
    const { contacts } = batch;
    contacts.splice(contacts.indexOf(contact), 1);
    this.batchOf.delete(contact);
    this.involved.delete(contact);
    if (contacts.length > 1) return;
    this.batchOf.delete(contacts[0]);
    this.batches.delete(batch);
  }

  began(contact: Contact): void {
    if (this.batchOf.has(contact)) this.involved.add(contact);
  }

  beforeStep(): void {
    this.readPendingMoves();
    for (const batch of this.batches) {
      batch.wasAwake = batch.body.m_awakeFlag;
      for (const contact of batch.contacts) {
        // A contact between sleepers is only updated if one that comes before it has woken them.
        const dormant =
          !isMoving(contact.m_fixtureA.m_body) && !isMoving(contact.m_fixtureB.m_body);
        if (dormant || contact.m_manifold.pointCount) this.involved.add(contact);
      }
    }
  }

  afterStep(): void {
    const { involved } = this;
    for (const { body, contacts, wasAwake } of this.batches) {
      if (!wasAwake && !body.m_awakeFlag && body.m_type !== "static") continue;
      let count = 0;
      for (const contact of contacts) {
        if ((contact.m_toiCount || involved.has(contact)) && ++count > 1) this.read(contact);
      }
    }
    if (involved.size) this.involved = new Set();
  }

  /** Pending moves are paired as the step begins if a proxy was made anywhere, and otherwise after it. */
  private readPendingMoves(): void {
    const { world, host, engine, bodyMap } = this.worldCopy;
    const { m_tree: tree, m_moveBuffer: moves } = world.m_broadPhase;
    if (world.m_newFixture) return;
    for (const id of moves) {
      const body = id ? tree.m_nodes[id]?.userData?.fixture.m_body : undefined;
      if (body?.m_world === world) host.reads(engine.live.m_broadPhase, bodyMap.original(body));
    }
  }

  private read({ m_fixtureA: a, m_fixtureB: b }: Contact): void {
    const { host, bodyMap } = this.worldCopy;
    const { m_body: mover } = a.m_body.m_type === "dynamic" ? a : b;
    host.reads(this.channel, bodyMap.original(mover));
  }
}
