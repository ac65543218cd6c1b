import type { ContactListener, ContactPoint, Impact } from "truearc/adapter";
import type { Body, Contact } from "../engine/internals.js";

type Surface = Pick<Contact, "m_friction" | "m_restitution" | "m_tangentSpeed">;

function contactPointOf(contact: Contact): ContactPoint | undefined {
  const manifold = contact.m_manifold.pointCount ? contact.getWorldManifold(null) : undefined;
  if (!manifold) return undefined;
  const first = manifold.points[0];
  const last = manifold.points[manifold.pointCount - 1];
  return {
    point: { x: (first.x + last.x) / 2, y: (first.y + last.y) / 2 },
    normal: manifold.normal,
  };
}

/** Turns planck's contact events into a listener's calls, for the live world and for shadows alike. */
export class ContactEvents {
  listener!: ContactListener<Body>;
  /** The contacts that began in this step, if their impulses are wanted. */
  private impacts = new Map<Contact, Impact>();
  /** What the contacts that rules have changed in this step were before. */
  private surfaces = new Map<Contact, Surface>();
  private current!: Contact;

  /** `original` gives the live body behind a copy. */
  constructor(private readonly original = (body: Body) => body) {}

  readonly begin = (contact: Contact): void => {
    const { m_fixtureA: a, m_fixtureB: b } = contact;
    const { listener, original } = this;
    const sensor = a.m_isSensor || b.m_isSensor;
    this.current = contact;
    const impact = listener.began(original(a.m_body), original(b.m_body), sensor, this.locate);
    if (impact && !sensor) this.impacts.set(contact, impact);
  };

  /** planck calls this again for each impact that a contact takes part in within the step. */
  readonly preSolve = (contact: Contact): void => {
    const { listener, original, surfaces } = this;
    if (!listener.solving) return;
    const { m_fixtureA: a, m_fixtureB: b } = contact;
    this.current = contact;
    const change = listener.solving(original(a.m_body), original(b.m_body), this.locate);
    if (!change) return;
    const { pass, friction, restitution, surfaceSpeed } = change;
    if (pass) contact.m_enabledFlag = false;
    if ((friction ?? restitution ?? surfaceSpeed) === undefined) return;
    const { m_friction, m_restitution, m_tangentSpeed } = contact;
    if (!surfaces.has(contact))
      surfaces.set(contact, { m_friction, m_restitution, m_tangentSpeed });
    contact.m_friction = friction ?? m_friction;
    contact.m_restitution = restitution ?? m_restitution;
    contact.m_tangentSpeed = surfaceSpeed ?? m_tangentSpeed;
  };

  readonly postSolve = (contact: Contact): void => {
    const impact = this.impacts.size ? this.impacts.get(contact) : undefined;
    if (!impact) return;
    for (let i = 0; i < contact.v_pointCount; i++)
      impact.impulse += contact.v_points[i].normalImpulse;
  };

  readonly endStep = (): void => {
    const { impacts, surfaces } = this;
    if (impacts.size) this.impacts = new Map();
    if (!surfaces.size) return;
    // An update that the game has queued may have destroyed a contact, which is then back in the pool.
    for (const [contact, surface] of surfaces)
      if (contact.m_fixtureA) Object.assign(contact, surface);
    this.surfaces = new Map();
  };

  private readonly locate = () => contactPointOf(this.current);
}
