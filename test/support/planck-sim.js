import { Sim } from "./sim.js";

export class PlanckSim extends Sim {
  accelerationUnit = 1;

  constructor(planck, createPredictor, options) {
    super(options, 1, 1);
    const { gravity: [x, y] = [0, -10], sleep = true } = options;
    this.planck = planck;
    this.world = new planck.World({ gravity: { x, y }, allowSleep: sleep });
    this.timestep = 1 / this.hz;
    this.createPredictor = (given) => {
      // Before its first step, a game that names its timestep names its iteration counts too.
      const early = given?.timestep && !this.world.s_step.velocityIterations;
      const counts = early && { velocityIterations: 8, positionIterations: 3 };
      return createPredictor(this.world, counts ? { ...counts, ...given } : given);
    };
  }

  build({ x, y, radius, size, compound, angle, type, damping, added, ...rest }) {
    const { Box, Circle } = this.planck;
    const { restitution = 0.5, friction = 0.2, sensor = false, group = 0, bullet = false } = rest;
    const damped = { linearDamping: damping, angularDamping: damping };
    const body = this.world.createBody({
      type,
      position: { x, y },
      angle,
      bullet,
      active: added,
      ...damped,
    });
    const shapes = [size ? new Box(size[0] / 2, size[1] / 2) : new Circle(radius)];
    if (compound) shapes.push(new Box(0.2, 0.1, { x: 0.35, y: 0.1 }, 0.3));
    const filter = group ? { filterGroupIndex: -group } : {};
    for (const shape of shapes) {
      body.createFixture(shape, { density: 1, restitution, friction, isSensor: sensor, ...filter });
    }
    return body;
  }

  /** Ground through heights one metre apart: a chain, or with `pieces` separate edges. */
  terrain(left, heights, pieces = false) {
    const { Chain, Edge } = this.planck;
    const points = heights.map((y, i) => ({ x: left + i, y }));
    const body = this.world.createBody();
    if (pieces)
      for (let i = 1; i < points.length; i++)
        body.createFixture(new Edge(points[i - 1], points[i]));
    else body.createFixture(new Chain(points, false));
    return body;
  }

  join(a, b, springy) {
    const spring = springy ? { frequencyHz: 1.5, dampingRatio: 0.1 } : {};
    const joint = new this.planck.DistanceJoint(
      spring,
      a,
      b,
      a.getWorldCenter(),
      b.getWorldCenter(),
    );
    this.world.createJoint(joint);
    return () => this.world.destroyJoint(joint);
  }

  stepEngine() {
    this.world.step(this.timestep);
  }

  state(body) {
    const { x, y } = body.getWorldCenter();
    const { x: vx, y: vy } = body.getLinearVelocity();
    return { x, y, vx, vy, angle: body.getAngle() };
  }

  bodies() {
    const bodies = [];
    for (let body = this.world.getBodyList(); body; body = body.getNext()) bodies.push(body);
    return bodies;
  }

  mass = (body) => body.getMass();
  remove = (body) => this.world.destroyBody(body);
  move = (body, point) => body.setPosition(point);
  hold = (body) => body.setType("kinematic");
  sleep = (body) => body.setAwake(false);
  isAsleep = (body) => !body.isAwake();
  setDamping = (body, damping) => body.setLinearDamping(damping);
  setGravity = (x, y) => this.world.setGravity({ x, y });
  setMass = (body, mass) => body.setMassData({ mass, center: { x: 0, y: 0 }, I: mass });
  filterOut = (body) => body.getFixtureList().setFilterMaskBits(0);
  applyForce = (body, force, point) => body.applyForce(force, point ?? body.getWorldCenter(), true);

  setVelocity(body, velocity) {
    body.setAwake(true);
    body.setLinearVelocity(velocity);
  }

  /** Adds a shape, so that the body reaches further. */
  enlarge(body) {
    body.createFixture(new this.planck.Circle(1.5));
  }

  /** Changes one setting of the world, or of a body or one of its fixtures, contacts or joints. */
  changeSetting(random) {
    const { world } = this;
    const body = random.pick(this.bodies());
    const fixture = body.getFixtureList();
    const contact = body.getContactList()?.contact;
    const joint = body.getJointList()?.joint;
    random.pick([
      () => world.setWarmStarting(!world.getWarmStarting()),
      () => world.setContinuousPhysics(!world.getContinuousPhysics()),
      () => world.setAllowSleeping(!world.getAllowSleeping()),
      () => body.setBullet(!body.isBullet()),
      () => body.setFixedRotation(!body.isFixedRotation()),
      () => body.setSleepingAllowed(!body.isSleepingAllowed()),
      () => body.setGravityScale(random.between(0.3, 2)),
      () => body.setAngularDamping(random.between(0, 2)),
      () => fixture.setFriction(random.between(0, 1)),
      () => fixture.setRestitution(random.between(0, 1)),
      () => fixture.setSensor(!fixture.isSensor()),
      () => contact?.setTangentSpeed(random.between(-2, 2)),
      () => joint?.setFrequency(random.between(1, 5)),
    ])();
  }

  onBegin(listener) {
    this.world.on("begin-contact", (each) =>
      listener(each.getFixtureA().getBody(), each.getFixtureB().getBody()),
    );
  }

  onBeforeStep(listener) {
    this.world.on("pre-step", listener);
  }

  onAfterStep(listener) {
    this.world.on("post-step", listener);
  }

  /** Listens to every event that the engine has. */
  onAnything(listener) {
    const steps = [
      "pre-step",
      "post-step",
      "begin-contact",
      "end-contact",
      "pre-solve",
      "post-solve",
    ];
    const changes = ["body", "fixture", "joint"].flatMap((kind) => [
      `add-${kind}`,
      `remove-${kind}`,
    ]);
    for (const name of [...steps, ...changes]) this.world.on(name, listener);
  }

  /** Switches off a body's contacts with `other` for as long as `passes()` says so. */
  oneWay(other, passes) {
    this.world.on("pre-solve", (contact) => {
      const touches = [contact.getFixtureA(), contact.getFixtureB()].some(
        (each) => each.getBody() === other,
      );
      if (touches && passes()) contact.setEnabled(false);
    });
  }

  listenerCount = () => Object.values(this.world._listeners ?? {}).flat().length;
  counters = () => [this.world.m_broadPhase.m_tree.m_lastProxyId];
}
