import { Sim } from "./sim.js";

const TYPES = { dynamic: 1, static: 2, kinematic: 4 };

export class P2Sim extends Sim {
  accelerationUnit = 1;

  constructor(p2, createPredictor, options) {
    super(options, 1, 1);
    const { gravity = [0, -10], sleep = false } = options;
    this.p2 = p2;
    this.world = new p2.World({ gravity });
    if (sleep) this.world.sleepMode = p2.World.BODY_SLEEPING;
    this.timestep = 1 / this.hz;
    this.createPredictor = (given) => createPredictor(this.world, given);
    this.plain = new p2.Material();
    this.materials = new Map([[0, this.plain]]);
  }

  /** p2 keeps restitution in pairs of materials. Here a bouncy body bounces off plain ones and its like. */
  material(restitution) {
    if (!this.materials.has(restitution)) {
      const material = new this.p2.Material();
      for (const other of [this.plain, material]) {
        this.world.addContactMaterial(
          new this.p2.ContactMaterial(material, other, { restitution, friction: 0.2 }),
        );
      }
      this.materials.set(restitution, material);
    }
    return this.materials.get(restitution);
  }

  build({ x, y, radius, size, compound, angle, type, damping, added, ...rest }) {
    const { Body, Box, Capsule, Circle } = this.p2;
    const {
      restitution = type === "dynamic" ? 0.5 : 0,
      sensor = false,
      group = 0,
      bullet = false,
    } = rest;
    const loss = 1 - Math.exp(-damping);
    const mass = type === "dynamic" ? 1.3 : 0;
    const body = new Body({
      mass,
      type: TYPES[type],
      position: [x, y],
      angle,
      damping: loss,
      angularDamping: loss,
    });
    if (bullet) body.ccdSpeedThreshold = 1;
    body.addShape(size ? new Box({ width: size[0], height: size[1] }) : new Circle({ radius }));
    if (compound) body.addShape(new Capsule({ length: 0.3, radius: 0.1 }), [0.35, 0.1], 0.3);
    const filter = group ? { collisionGroup: 2, collisionMask: 1 } : { collisionMask: 3 };
    for (const shape of body.shapes)
      Object.assign(shape, { sensor, material: this.material(restitution), ...filter });
    if (added) this.world.addBody(body);
    return body;
  }

  /** Ground through heights one metre apart, as a heightfield. */
  terrain(left, heights) {
    const body = new this.p2.Body({ position: [left, 0] });
    body.addShape(new this.p2.Heightfield({ heights, elementWidth: 1 }));
    Object.assign(body.shapes[0], { material: this.plain, collisionMask: 3 });
    this.world.addBody(body);
    return body;
  }

  join(a, b, springy) {
    const kind = springy ? "Spring" : "Constraint";
    const link = springy
      ? new this.p2.LinearSpring(a, b, { stiffness: 60 })
      : new this.p2.DistanceConstraint(a, b);
    this.world[`add${kind}`](link);
    return () => this.world[`remove${kind}`](link);
  }

  stepEngine() {
    this.world.step(this.timestep);
  }

  state({ position, velocity, angle }) {
    return { x: position[0], y: position[1], vx: velocity[0], vy: velocity[1], angle };
  }

  bodies = () => this.world.bodies;
  mass = (body) => body.mass;
  remove = (body) => this.world.removeBody(body);
  hold = (body) => Object.assign(body, { type: TYPES.kinematic });
  sleep = (body) => body.sleep();
  isAsleep = (body) => body.sleepState === this.p2.Body.SLEEPING;
  setDamping = (body, damping) => Object.assign(body, { damping: 1 - Math.exp(-damping) });
  setGravity = (x, y) => this.p2.vec2.set(this.world.gravity, x, y);
  filterOut = (body) => Object.assign(body.shapes[0], { collisionMask: 0 });
  enlarge = (body) => body.addShape(new this.p2.Circle({ radius: 1.5 }));

  move(body, { x, y }) {
    this.p2.vec2.set(body.position, x, y);
    body.aabbNeedsUpdate = true;
  }

  /** Changes one of the settings that a step reads. */
  changeSetting(random) {
    const { world, p2 } = this;
    const body = random.pick(world.bodies);
    const material = random.pick([world.defaultContactMaterial, ...world.contactMaterials]);
    const joint = random.pick(world.constraints.length ? world.constraints : [{ equations: [{}] }]);
    const spring = random.pick(world.springs.length ? world.springs : [{}]);
    const { NO_SLEEPING, BODY_SLEEPING, ISLAND_SLEEPING } = p2.World;
    const mostly = [true, true, false];
    const [object, choices] = random.pick([
      [world, { sleepMode: [NO_SLEEPING, BODY_SLEEPING, ISLAND_SLEEPING] }],
      [world, { applyDamping: mostly, applySpringForces: mostly, islandSplit: [true, ...mostly] }],
      [world, { frictionGravity: [3, 20], useWorldGravityAsFrictionGravity: mostly }],
      [world.solver, { iterations: [4, 15], tolerance: [1e-7, 0.01], frictionIterations: [0, 3] }],
      [world.broadphase, { axisIndex: [0, 1] }],
      [world.narrowphase, { enableFrictionReduction: mostly }],
      [material, { friction: [0, 0.6], stiffness: [1e4, 1e7], relaxation: [3, 5] }],
      [
        material,
        { frictionStiffness: [1, 1e6], surfaceVelocity: [0, 1], contactSkinSize: [0, 0.01] },
      ],
      [body, { gravityScale: [0.5, 1], fixedRotation: [true, false], collisionResponse: mostly }],
      [body, { allowSleep: mostly, sleepSpeedLimit: [0.1, 1], sleepTimeLimit: [0.1, 1] }],
      [body.shapes[0], { sensor: [false, false, true], material: [null, this.plain] }],
      [joint, { collideConnected: mostly, upperLimitEnabled: mostly, distance: [1, 2] }],
      [joint.equations[0], { relaxation: [3, 8], maxForce: [5, 1e3] }],
      [spring, { stiffness: [20, 90], restLength: [1, 2] }],
    ]);
    const key = random.pick(Object.keys(choices));
    object[key] = random.pick(choices[key]);
  }

  setMass(body, mass) {
    body.mass = mass;
    body.updateMassProperties();
  }

  applyForce(body, { x, y }, point) {
    body.applyForce([x, y], point && [point.x - body.position[0], point.y - body.position[1]]);
  }

  setVelocity(body, { x, y }) {
    body.wakeUp();
    this.p2.vec2.set(body.velocity, x, y);
  }

  onBegin(listener) {
    const { CIRCLE, HEIGHTFIELD } = this.p2.Shape;
    this.world.on("beginContact", ({ bodyA, bodyB, shapeA, shapeB, contactEquations: [first] }) => {
      // One that rolls on to a corner gets an event, though it was touching already.
      const onTerrain = (shapeA.type | shapeB.type) === (CIRCLE | HEIGHTFIELD);
      if (!onTerrain || !first?.enabled || first.firstImpact) listener(bodyA, bodyB);
    });
    // A circle that lands on the face of a heightfield is pushed back with no such event.
    this.world.on("preSolve", ({ contactEquations }) => {
      const told = [];
      for (const { bodyA, bodyB, firstImpact, enabled } of contactEquations) {
        if (!enabled || !firstImpact || bodyA.overlaps(bodyB)) continue;
        if (told.some((pair) => pair.includes(bodyA) && pair.includes(bodyB))) continue;
        told.push([bodyA, bodyB]);
        listener(bodyA, bodyB);
      }
    });
  }

  /** p2 has no such event; games act before their own call. */
  onBeforeStep(listener) {
    const { stepEngine } = this;
    this.stepEngine = () => {
      listener();
      stepEngine.call(this);
    };
  }

  onAfterStep(listener) {
    this.world.on("postStep", listener);
  }

  onAnything(listener) {
    const names =
      "postBroadphase beginContact endContact preSolve impact postStep addBody removeBody";
    for (const name of names.split(" ")) this.world.on(name, listener);
    for (const body of this.bodies())
      for (const name of ["sleep", "sleepy", "wakeup"]) body.on(name, listener);
  }

  oneWay(other, passes) {
    this.world.on("preSolve", ({ contactEquations, frictionEquations }) => {
      const equations = [...contactEquations, ...frictionEquations].filter((each) =>
        [each.bodyA, each.bodyB].includes(other),
      );
      if (equations.length && passes()) for (const equation of equations) equation.enabled = false;
    });
  }

  listenerCount = () => Object.values(this.world.listeners ?? this.world._listeners).flat().length;

  counters() {
    const { Body, Shape, Material, ContactMaterial } = this.p2;
    return [Body._idCounter, Shape.idCounter, Material.idCounter, ContactMaterial.idCounter];
  }
}
