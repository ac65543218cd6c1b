import { Sim } from "./sim.js";

const PIXELS = 30;

export class MatterSim extends Sim {
  accelerationUnit = PIXELS / 1e6;

  /** `host` is `{ engine, createPredictor }` for a new engine. */
  constructor(Matter, host, options) {
    super(options, PIXELS, PIXELS / 60);
    const { gravity = [0, -10], sleep = false } = options;
    this.Matter = Matter;
    this.world = host.engine;
    this.world.enableSleeping = sleep;
    this.timestep = 1000 / this.hz;
    this.createPredictor = host.createPredictor;
    this.setGravity(...gravity);
  }

  build({ x, y, radius, size, compound, angle, type, damping, added, ...rest }) {
    const { Bodies, Body, Composite } = this.Matter;
    const { restitution = 0.5, friction = 0.05, sensor = false, group = 0 } = rest;
    const at = this.point(x, y);
    const options = { restitution, friction, frictionAir: damping / 60, isSensor: sensor };
    let body = size
      ? Bodies.rectangle(at.x, at.y, size[0] * PIXELS, size[1] * PIXELS, options)
      : Bodies.circle(at.x, at.y, radius * PIXELS, options);
    if (compound) {
      const arm = Bodies.rectangle(at.x + 10, at.y + 3, 12, 6, { isSensor: sensor });
      body = Body.create({ ...options, parts: [body, arm] });
    }
    body.collisionFilter.group = -group;
    Body.setAngle(body, angle);
    if (type !== "dynamic") Body.setStatic(body, true);
    if (added) Composite.add(this.world.world, body);
    return body;
  }

  /** Ground through heights one metre apart, as one compound body. */
  terrain(left, heights) {
    const { Body, Composite, Vertices } = this.Matter;
    const parts = heights.slice(1).map((right, i) => {
      const corners = [
        [i, -6],
        [i + 1, -6],
        [i + 1, right],
        [i, heights[i]],
      ];
      const vertices = corners.map(([x, y]) => this.point(left + x, y));
      return Body.create({ position: Vertices.centre(vertices), vertices });
    });
    const body = Body.create({ parts });
    Body.setStatic(body, true);
    Composite.add(this.world.world, body);
    return body;
  }

  join(bodyA, bodyB, springy) {
    const { Composite, Constraint } = this.Matter;
    const constraint = Constraint.create({
      bodyA,
      bodyB,
      stiffness: springy ? 0.02 : 1,
      damping: 0.01,
    });
    Composite.add(this.world.world, constraint);
    return () => Composite.remove(this.world.world, constraint);
  }

  stepEngine() {
    this.Matter.Engine.update(this.world, this.timestep);
  }

  state(body) {
    const { x: vx, y: vy } = this.Matter.Body.getVelocity(body);
    return { x: body.position.x, y: body.position.y, vx, vy, angle: body.angle };
  }

  bodies = () => this.Matter.Composite.allBodies(this.world.world);
  mass = (body) => (body._original ?? body).mass;
  remove = (body) => this.Matter.Composite.remove(this.world.world, body);
  move = (body, point) => this.Matter.Body.setPosition(body, point);
  hold = (body) => this.Matter.Body.setStatic(body, true);
  sleep = (body) => this.Matter.Sleeping.set(body, true);
  isAsleep = (body) => body.isSleeping;
  setDamping = (body, damping) => Object.assign(body, { frictionAir: damping / 60 });
  setGravity = (x, y) =>
    Object.assign(this.world.gravity, { x: (x * PIXELS) / 1000, y: (y * PIXELS) / 1000 });
  setMass = (body, mass) => this.Matter.Body.setMass(body, mass);
  filterOut = (body) => Object.assign(body.collisionFilter, { mask: 0 });
  applyForce = (body, force, point) =>
    this.Matter.Body.applyForce(body, point ?? body.position, force);
  enlarge = (body) => this.Matter.Body.scale(body, 7.5, 7.5);

  /** Changes one setting that a step reads. */
  changeSetting(random) {
    const { world: engine } = this;
    const body = random.pick(this.bodies());
    const joint = random.pick(this.Matter.Composite.allConstraints(engine.world)) ?? {};
    const [target, key, value] = random.pick([
      [engine, "positionIterations", random.whole(2, 24)],
      [engine, "velocityIterations", random.whole(1, 8)],
      [engine, "constraintIterations", random.whole(1, 4)],
      [engine, "enableSleeping", !engine.enableSleeping],
      [engine.timing, "timeScale", random.pick([1, 0.5, 0.8])],
      [engine.gravity, "scale", random.between(0.0005, 0.002)],
      [body, "friction", random.between(0, 0.3)],
      [body, "frictionStatic", random.between(0, 2)],
      [body, "restitution", random.between(0, 1)],
      [body, "slop", random.between(0, 0.5)],
      [body, "timeScale", random.between(0.5, 1.2)],
      [body, "isSensor", random.chance(0.5)],
      [body, "sleepThreshold", random.pick([5, 60, Infinity])],
      [body, "ignoreGravity", random.chance(0.5)],
      [joint, "stiffness", random.between(0.01, 1)],
      [joint, "length", random.between(10, 60)],
      [joint, "damping", random.between(0, 0.1)],
    ]);
    if (target) target[key] = value;
  }

  setVelocity(body, velocity) {
    this.Matter.Sleeping.set(body, false);
    this.Matter.Body.setVelocity(body, velocity);
  }

  onBegin(listener) {
    this.Matter.Events.on(this.world, "collisionStart", ({ pairs }) => {
      for (const pair of pairs) listener(pair.bodyA.parent, pair.bodyB.parent);
    });
  }

  onBeforeStep(listener) {
    this.Matter.Events.on(this.world, "beforeUpdate", listener);
  }

  onAfterStep(listener) {
    this.Matter.Events.on(this.world, "afterUpdate", listener);
  }

  onAnything(listener) {
    const { on } = this.Matter.Events;
    on(
      this.world,
      "beforeUpdate beforeSolve collisionStart collisionActive collisionEnd afterUpdate",
      listener,
    );
    on(this.world.world, "afterAdd afterRemove", listener);
    for (const body of this.bodies()) on(body, "sleepStart sleepEnd", listener);
  }

  /** Matter has no event before each solve in every version, so games decide as a contact starts. */
  oneWay(other, passes) {
    this.Matter.Events.on(this.world, "collisionStart", ({ pairs }) => {
      for (const pair of pairs)
        if ([pair.bodyA, pair.bodyB].includes(other)) pair.isSensor = passes();
    });
  }

  listenerCount = () => Object.values(this.world.events).flat().length;
  counters = () => [this.Matter.Common._nextId, this.Matter.Common._seed];
}
