import { Sim } from "./sim.js";

const ORIGIN = { x: 0, y: 0 };

/** The collision groups of bodies that pass through each other and meet all else. */
const APART = 0x0002fffd;

const slotOf = (handle) => new Uint32Array(Float64Array.of(handle).buffer)[0];

export class RapierSim extends Sim {
  accelerationUnit = 1;
  subSteps = true;
  listeners = { begin: [], before: [], after: [] };
  /** A call on a removed body breaks the world, so its last state is kept here. */
  lastStates = new Map();

  constructor(rapier, createPredictor, options) {
    super(options, 1, 1);
    const { gravity: [x, y] = [0, -10], sleep = true } = options;
    this.rapier = rapier;
    this.canSleep = sleep;
    this.world = new rapier.World({ x, y });
    this.timestep = 1 / this.hz;
    this.createPredictor = (given) => createPredictor(this.world, { rapier, ...given });
  }

  get timestep() {
    return this.seconds;
  }

  set timestep(seconds) {
    this.world.timestep = this.seconds = seconds;
  }

  build({ x, y, radius, size, compound, angle, type, damping, added, ...rest }) {
    const { ColliderDesc, RigidBodyDesc } = this.rapier;
    const kind = { static: "fixed", kinematic: "kinematicVelocityBased" }[type] ?? type;
    const body = this.world.createRigidBody(
      RigidBodyDesc[kind]()
        .setTranslation(x, y)
        .setRotation(angle)
        .setLinearDamping(type === "dynamic" ? damping : 0)
        .setAngularDamping(type === "dynamic" ? damping : 0)
        .setCcdEnabled(rest.bullet ?? false)
        .setCanSleep(this.canSleep)
        .setEnabled(added),
    );
    this.attach(
      body,
      size ? ColliderDesc.cuboid(size[0] / 2, size[1] / 2) : ColliderDesc.ball(radius),
      rest,
    );
    if (compound)
      this.attach(
        body,
        ColliderDesc.cuboid(0.2, 0.1).setTranslation(0.35, 0.1).setRotation(0.3),
        rest,
      );
    return body;
  }

  attach(body, shape, { restitution = 0.5, friction = 0.2, sensor = false, group = 0 } = {}) {
    const { ActiveEvents, CoefficientCombineRule } = this.rapier;
    shape.setRestitution(restitution).setRestitutionCombineRule(CoefficientCombineRule.Max);
    shape.setFriction(friction).setSensor(sensor);
    if (group) shape.setCollisionGroups(APART);
    if (this.queue) shape.setActiveEvents(ActiveEvents.COLLISION_EVENTS);
    return this.world.createCollider(shape, body);
  }

  /** Ground through heights one metre apart: a polyline, or with `pieces` separate segments. */
  terrain(left, heights, pieces = false) {
    const { ColliderDesc, RigidBodyDesc } = this.rapier;
    const points = heights.map((y, i) => ({ x: left + i, y }));
    const body = this.world.createRigidBody(RigidBodyDesc.fixed());
    const shapes = pieces
      ? points.slice(1).map((point, i) => ColliderDesc.segment(points[i], point))
      : [ColliderDesc.polyline(Float32Array.from(points.flatMap(({ x, y }) => [x, y])))];
    for (const shape of shapes) this.attach(body, shape, { restitution: 0 });
    return body;
  }

  join(a, b, springy) {
    const { JointData } = this.rapier;
    const [from, to] = [a.translation(), b.translation()];
    const length = Math.hypot(from.x - to.x, from.y - to.y);
    const data = springy
      ? JointData.spring(length, 25, 0.5, ORIGIN, ORIGIN)
      : JointData.rope(length, ORIGIN, ORIGIN);
    const joint = this.world.createImpulseJoint(data, a, b, true);
    return () => void (joint.isValid() && this.world.removeImpulseJoint(joint, true));
  }

  stepEngine() {
    const { world, queue, listeners } = this;
    for (const listener of listeners.before) listener();
    world.step(queue, this.hooks);
    // Rapier's order of events within a step is arbitrary, and truearc's is that of the colliders.
    const began = [];
    queue?.drainCollisionEvents((a, b, started) => {
      if (started) began.push(slotOf(a) < slotOf(b) ? [a, b] : [b, a]);
    });
    began.sort(([a, b], [c, d]) => slotOf(a) - slotOf(c) || slotOf(b) - slotOf(d));
    for (const pair of began) {
      const bodies = pair.map((handle) => this.owners.get(handle));
      for (const listener of listeners.begin) listener(...bodies);
    }
    for (const listener of listeners.after) listener();
  }

  state(body) {
    if (!body.isValid()) return this.lastStates.get(body) ?? {};
    const { x, y } = body.worldCom();
    const { x: vx, y: vy } = body.linvel();
    return { x, y, vx, vy, angle: body.rotation() };
  }

  bodies = () => this.world.bodies.getAll();
  colliders = (body) => Array.from({ length: body.numColliders() }, (_, i) => body.collider(i));
  move = (body, point) => body.setTranslation(point, true);
  hold = (body) => body.setBodyType(this.rapier.RigidBodyType.KinematicVelocityBased, true);
  sleep = (body) => body.sleep();
  isAsleep = (body) => body.isSleeping();
  setDamping = (body, damping) => body.setLinearDamping(damping);
  setGravity = (x, y) => void Object.assign(this.world, { gravity: { x, y } });
  filterOut = (body) => body.collider(0).setCollisionGroups(0);

  /** The body's own figure is 0 while it is disabled, and stale after an edit. */
  mass = (body) => this.colliders(body).reduce((sum, collider) => sum + collider.mass(), 0);

  setMass(body, mass) {
    for (const collider of this.colliders(body)) collider.setMass(mass / body.numColliders());
  }

  remove(body) {
    this.lastStates.set(body, this.state(body));
    if (body.isValid()) this.world.removeRigidBody(body);
  }

  /** Rapier keeps a force until it is reset, so one at the centre takes the place of the last, as in games. */
  applyForce(body, force, point) {
    if (point) return body.addForceAtPoint(force, point, true);
    body.resetForces(true);
    body.addForce(force, true);
  }

  clearForce(body) {
    body.resetForces(false);
    body.resetTorques(false);
  }

  setVelocity(body, velocity) {
    body.wakeUp();
    body.setLinvel(velocity, true);
  }

  /** Adds a shape, so that the body reaches further. */
  enlarge(body) {
    this.attach(body, this.rapier.ColliderDesc.ball(1.5));
  }

  changeSetting(random) {
    const { world } = this;
    const parameters = world.integrationParameters;
    const body = random.pick(this.bodies());
    const collider = body.collider(0);
    random.pick([
      () => Object.assign(world, { numSolverIterations: random.whole(1, 8) }),
      () => Object.assign(world, { numInternalPgsIterations: random.whole(1, 3) }),
      () => Object.assign(world, { lengthUnit: random.pick([0.5, 1, 2]) }),
      () => Object.assign(world, { maxCcdSubsteps: random.pick([0, 1, 1, 3]) }),
      () => Object.assign(parameters, { contact_natural_frequency: random.between(15, 40) }),
      () => Object.assign(parameters, { normalizedPredictionDistance: random.pick([0.002, 0.1]) }),
      () => body.setGravityScale(random.between(0, 2), true),
      () => body.setAngularDamping(random.between(0, 3)),
      () => body.lockRotations(random.chance(0.7), true),
      () => body.setDominanceGroup(random.whole(0, 2)),
      () => body.setAdditionalSolverIterations(random.whole(0, 4)),
      () => body.setSoftCcdPrediction(random.pick([0, 1])),
      () => body.enableCcd(true),
      () => collider.setFriction(random.between(0, 1)),
      () => collider.setRestitution(random.between(0, 1)),
      () => collider.setContactSkin(random.between(0, 0.1)),
      () => collider.setSensor(!collider.isSensor()),
      () => collider.setTranslationWrtParent({ x: random.between(-0.3, 0.3), y: 0 }),
    ])();
  }

  /** A game that wants events steps with a queue, and flags its colliders. */
  useQueue() {
    if (this.queue) return;
    const { ActiveEvents, EventQueue } = this.rapier;
    this.queue = new EventQueue(true);
    this.world.forEachCollider((each) => each.setActiveEvents(ActiveEvents.COLLISION_EVENTS));
    // A rule may remove a body before its events are drained.
    this.owners = new Map();
    this.listeners.before.push(() =>
      this.world.forEachCollider((each) => this.owners.set(each.handle, each.parent() ?? each)),
    );
  }

  onBegin(listener) {
    this.useQueue();
    this.listeners.begin.push(listener);
  }

  onBeforeStep = (listener) => this.listeners.before.push(listener);
  onAfterStep = (listener) => this.listeners.after.push(listener);

  onAnything(listener) {
    this.onBegin(listener);
    this.onBeforeStep(listener);
    this.onAfterStep(listener);
  }

  /** Switches off contacts with `other` for as long as `passes()` says so, which a hook itself may not ask. */
  oneWay(other, passes) {
    const { ActiveHooks, SolverFlags } = this.rapier;
    let passing = false;
    this.useQueue();
    other.collider(0).setActiveHooks(ActiveHooks.FILTER_CONTACT_PAIRS);
    const asked = new Set();
    this.onBeforeStep(() => {
      passing = passes();
      asked.clear();
    });
    this.hooks = {
      // The narrow phase asks first, and the sweep after it would stop at any contact that is kept.
      filterContactPair(a, b) {
        if (!passing) return SolverFlags.COMPUTE_IMPULSE;
        return asked.has(`${a} ${b}`) ? null : asked.add(`${a} ${b}`) && SolverFlags.EMPTY;
      },
      filterIntersectionPair: () => true,
    };
  }

  /** Rapier has no listeners. What a predictor leaves behind would be a wrapper of the pipeline's step. */
  listenerCount = () => Number(Object.hasOwn(this.world.physicsPipeline, "step"));

  /** The bodies whose last step a snapshot of 0.19 cannot repeat for certain: they had several contacts or joints. */
  unsureBodies() {
    const { world } = this;
    return this.bodies().filter((body) => {
      let count = 0;
      world.impulseJoints.forEachJointHandleAttachedToRigidBody(body.handle, () => count++);
      for (const own of this.colliders(body)) {
        const others = [];
        world.contactPairsWith(own, (other) => others.push(other));
        for (const other of others.filter(Boolean)) {
          world.contactPair(own, other, (manifold) => {
            if (manifold.numSolverContacts()) count++;
          });
        }
      }
      return body.isDynamic() && count > 1;
    });
  }

  counters = () => [this.world.takeSnapshot().join()];
}
