// A random level and the things that a game does to it between frames. Distances are in metres, y up.

/** Rooms side by side. The shots start in the first; bodies from the second can cross them; the third is far off. */
const ROOMS = [0, 14, 70];

const DYNAMIC_LIMIT = 26;

export class Level {
  /** Bodies that the game itself has made, by kind. Rules may have removed some. */
  fixed = [];
  movers = [];
  joints = [];
  putToSleep = new Set();
  /** Whether a joint has come or gone since the last step began. */
  jointsChanged = false;
  /** The pairs that began to touch in the last step. */
  began = [];
  /** How often the game has changed each body, and whether it ever did so just after a hit on it. */
  edits = new Map();
  editedAfterHit = false;

  constructor(engine, random) {
    this.engine = engine;
    this.random = random;
    this.sim = engine.create({ hz: random.pick([60, 60, 60, 30, 120]), sleep: random.chance(0.5) });
    const { sim } = this;
    if (random.chance(0.3)) this.fixed.push(sim.floor());
    else for (const x of ROOMS) this.floor(x);
    for (let i = random.whole(4, 16); i; i--) this.addFixed();
    for (let i = random.whole(0, 8); i; i--) this.addMover();
    for (let i = random.whole(0, 2); i; i--) this.addStack();
    if (random.chance(0.4)) this.addRope();
  }

  run(steps) {
    for (let step = 0; step < steps; step++) {
      this.jointsChanged = false;
      this.began = [];
      this.sim.step();
    }
  }

  /** Notes that the game may be about to change a body, and gives it back. */
  edit(body) {
    this.edits.set(body, (this.edits.get(body) ?? 0) + 1);
    // A listener that drains events hears of contacts that end, too.
    this.editedAfterHit ||= !!this.engine.lateEvents || this.began.flat().includes(body);
    return body;
  }

  floor(x) {
    const { sim, random, fixed } = this;
    if (random.chance(0.3)) for (let i = -6; i <= 6; i++) fixed.push(sim.wall(x + i, -0.5, 1, 1));
    else fixed.push(sim.wall(x, -0.5, 13, 1));
    for (const side of [-1, 1])
      if (random.chance(0.6)) fixed.push(sim.wall(x + 6.8 * side, 2, 0.6, 5));
  }

  place(low = 0.6, high = 9) {
    const { random } = this;
    return [random.pick([0, ...ROOMS]) + random.between(-6, 6), random.between(low, high)];
  }

  velocity(most = 9) {
    return this.sim.speed(this.random.between(-most, most), this.random.between(-most, most));
  }

  addFixed() {
    const { sim, random } = this;
    const more = { sensor: random.chance(0.15) };
    const [x, y] = this.place(1, 7);
    const angle = random.pick([0, random.between(-1, 1)]);
    this.fixed.push(
      random.chance(0.5) ? sim.peg(x, y, more) : sim.wall(x, y, 2, 0.4, { ...more, angle }),
    );
    // Something that has the new body to rest on.
    if (!angle && random.chance(0.3)) this.movers.push(sim.crate(x, y + 0.61));
  }

  addMover() {
    const { sim, random } = this;
    if (this.movers.length > DYNAMIC_LIMIT) return;
    const more = { compound: random.chance(0.15), damping: random.pick([0, 0, 0.5, 3]) };
    const body = sim[random.pick(["ball", "crate"])](...this.place(), more);
    if (random.chance(0.7)) sim.setVelocity(body, this.velocity());
    this.movers.push(body);
  }

  addStack() {
    const [x] = this.place();
    for (let i = this.random.whole(1, 3); i >= 0; i--)
      this.movers.push(this.sim.crate(x, 0.4 + 0.8 * i));
  }

  addRope() {
    const { sim, random } = this;
    const [x, y] = this.place(6, 9);
    let above = sim.peg(x, y);
    this.fixed.push(above);
    for (let i = 1; i <= 3; i++) {
      const link = sim.ball(x + 0.7 * i, y - 0.4 * i);
      this.join(above, link, random.chance(0.3));
      this.movers.push(link);
      above = link;
    }
  }

  join(a, b, springy) {
    if (this.engine.joints === false || !a || !b || a === b) return;
    this.jointsChanged = true;
    this.joints.push({ ends: [a, b], drop: this.sim.join(a, b, springy) });
  }

  sleep(body) {
    this.sim.sleep?.(body);
    this.putToSleep.add(body);
  }

  /** Whether a joint holds a body that the game has put to sleep at some time. */
  get hasJoinedSleeper() {
    return this.joints.some(({ ends }) => ends.some((body) => this.putToSleep.has(body)));
  }

  /** Forgets the joints of a body, and with `drop` takes them out of the world. */
  unjoin(body, drop) {
    const own = this.joints.filter(({ ends }) => ends.includes(body));
    this.joints = this.joints.filter((joint) => !own.includes(joint));
    this.jointsChanged ||= own.length > 0;
    if (drop) for (const joint of own) joint.drop();
  }

  /** To be called for a body that is about to leave the world. */
  forget(body) {
    this.unjoin(body, false);
    this.fixed = this.fixed.filter((each) => each !== body);
    this.movers = this.movers.filter((each) => each !== body);
  }

  remove(body) {
    this.unjoin(body, true);
    this.forget(body);
    this.sim.remove(body);
  }

  /** Makes one random change, and gives its name. */
  change() {
    const { sim, random } = this;
    const mover = this.edit(random.pick(this.movers));
    const any = this.edit(random.pick([mover, random.pick(this.fixed)]));
    const changes = {
      "add a fixed body": () => this.addFixed(),
      "add a mover": () => this.addMover(),
      remove: () => any && this.remove(any),
      move: () => any && sim.move(any, sim.point(...this.place())),
      reshape: () => any && random.chance(0.3) && sim.enlarge(any),
      refilter: () => any && random.chance(0.5) && sim.filterOut(any),
      throw: () => mover && sim.setVelocity(mover, this.velocity()),
      nudge: () => mover && sim.setVelocity(mover, this.velocity(10 ** random.between(-8, -2))),
      push: () =>
        mover && sim.applyForce(mover, sim.forceFor(mover, random.between(-200, 200), 100)),
      damp: () => mover && sim.setDamping(mover, random.between(0, 4)),
      weigh: () => mover && sim.setMass(mover, sim.mass(mover) * random.between(0.5, 2)),
      "put to sleep": () => mover && this.sleep(mover),
      join: () => this.join(any, this.nearest(any), random.chance(0.5)),
      unjoin: () => this.joints.length && this.unjoin(random.pick(this.joints).ends[1], true),
      gravity: () => sim.setGravity(random.pick([0, 0, 2]), random.between(-14, -5)),
      setting: () => sim.changeSetting?.(random),
      follow: () => this.addPlatform(),
    };
    const name = random.pick(Object.keys(changes));
    changes[name]();
    return name;
  }

  nearest(body) {
    if (!body) return undefined;
    const { x, y } = this.sim.state(body);
    const gap = (other) => Math.hypot(this.sim.state(other).x - x, this.sim.state(other).y - y);
    return this.movers.find((other) => other !== body && gap(other) < 4 * this.sim.unit);
  }

  addPlatform() {
    const { sim, random } = this;
    if (this.platforms >= 2) return;
    this.platforms = (this.platforms ?? 0) + 1;
    const [x, y] = this.place(1, 5);
    const platform = sim.add({ size: [2, 0.5], x, y, type: "kinematic" });
    const route = [sim.point(x, y), sim.point(x + random.between(-5, 5), y + 1)];
    sim.predictor.follow(platform, route, {
      duration: 2,
      loop: random.pick([false, "back-and-forth"]),
    });
  }
}
