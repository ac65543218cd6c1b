import { describe, expect, it } from "vitest";
import { dear, howMany } from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const PROBLEMS = howMany(3, 9);
const STAY = 120;

/** A platform above a floor, and a body that has settled beside it. The seed picks the kind of each. */
function level(engine, seed) {
  const random = seeded(seed);
  const sim = engine.create();
  const kind = ["fixed", "one-way", "moving"][seed % 3];
  const [x, top, width] = [random.between(1.5, 6), random.between(1.5, 4), random.between(1.5, 4)];
  sim.floor();
  const type = kind === "moving" ? "kinematic" : "static";
  const platform = sim.wall(x, top - 0.25, width, 0.5, { type, restitution: 0, friction: 0.6 });
  const [shape, half] = random.pick([
    [{ size: [0.8, 0.8] }, 0.4],
    [{ size: [0.9, 0.5] }, 0.25],
    [{ radius: 0.3, damping: 0.8 }, 0.3],
  ]);
  const body = sim.add({
    ...shape,
    x: -1,
    y: half,
    restitution: random.pick([0, 0.2]),
    friction: 0.6,
  });
  sim.run(20);
  if (kind === "moving") {
    const route = [
      sim.point(x, top - 0.25),
      sim.point(x + random.between(-3, 3), top + random.between(-0.5, 2)),
    ];
    sim.predictor.follow(platform, route, { duration: 8 });
  }
  if (kind === "one-way") {
    sim.predictor.addRule({
      bodies: [body],
      onContact(contact) {
        const { other, first, passing, normal, self } = contact;
        if (other.body === platform && (first ? normal.y < 0.5 || self.velocity.y > 0 : passing))
          contact.pass();
      },
    });
  }
  /** Whether the body is on the platform's top now, in the real engine. */
  const isOn = (overhang) => {
    const [a, b] = [sim.state(body), sim.state(platform)];
    const height = (a.y - b.y) / sim.unit - 0.25;
    return Math.abs(a.x - b.x) / sim.unit < width / 2 + overhang && height > 0.2 && height < 0.5;
  };
  return { sim, body, platform, isOn, x, top, random };
}

/** The first of some real throws that comes down on the platform with no other touch, and stays. */
function knownLanding(engine, seed) {
  const random = seeded(seed + 1e6);
  for (let i = 0; i < 6; i++) {
    const { sim, body, platform, isOn, x, top } = level(engine, seed);
    const lift = Math.sqrt(20 * top) * random.between(1.1, 1.7);
    const time = (lift + Math.sqrt(lift * lift - 20 * top)) / 10;
    const velocity = sim.speed(((x + 1) / time) * random.between(0.6, 1.4), lift);
    const hits = sim.recordHits(body);
    const solid = [];
    sim.predictor.addRule({ bodies: [body], onHit: (hit) => hit.solid && solid.push(sim.steps) });
    const start = sim.steps;
    sim.setVelocity(body, velocity);
    const flight = record(sim, body, 60 * time + 20);
    const step = solid.find((each) => each > start + 1) - start;
    if (!hits.some((hit) => hit.step === step && hit.body === platform)) continue;
    if (flight[step - 1].vy >= 0 || flight[step - 1].y < flight[0].y + (top - 0.6) * sim.unit)
      continue;
    sim.run(start + step + STAY - sim.steps);
    const on =
      isOn(0) && Math.abs(sim.state(body).vy - sim.state(platform).vy) < 0.3 * sim.speedUnit;
    sim.run(30);
    if (on && isOn(0)) return velocity;
  }
  return undefined;
}

describe.each(engines)("aim with land on $name", (engine) => {
  /** Where nothing slows a body that slides, a game stops its hero as it lands. */
  function create(options) {
    const sim = engine.create(options);
    if (engine.friction !== false) return sim;
    sim.predictor.addRule({
      onHit: ({ self, normal }) => normal.y > 0.5 && self.setVelocity([0, 0]),
    });
    return sim;
  }

  dear(engine)("does not take leaning on a low step for standing on it", () => {
    for (let seed = 0; seed < howMany(3, 8); seed++) {
      const random = seeded(seed);
      const sim = create();
      sim.floor();
      const [x, width, height] = [
        random.between(2, 6),
        random.between(0.6, 2),
        random.between(0.2, 0.3),
      ];
      const [step, hero] = [
        sim.wall(x, height / 2, width, height),
        sim.ball(0, 0.31, { friction: 0.4 }),
      ];

      sim.run(10);
      const shot = sim.predictor.aim(hero, step, { land: true });
      if (!shot.ok) continue;
      sim.predictor.launch(hero, shot);
      sim.run(shot.hit.step + STAY);
      expect(sim.state(hero).y / sim.unit, `seed ${seed}`).toBeGreaterThan(0.35);
    }
  });

  it("stays on fixed, one-way and moving platforms in at least 99% of problems with a known answer", () => {
    let [known, stayed] = [0, 0];
    for (let seed = 0; known < PROBLEMS; seed++) {
      const velocity = knownLanding(engine, seed);
      if (!velocity) continue;
      known++;
      const { sim, body, platform, isOn } = level(engine, seed);
      const maxVelocity = seed % 2 ? [1.15 * Math.abs(velocity.x), 1.15 * velocity.y] : undefined;
      const shot = sim.predictor.aim(body, platform, { land: true, maxVelocity });
      if (!shot.ok) {
        expect(shot.reason, `seed ${seed}: ${shot.message}`).toBe("not-found");
        if (SCALE > 1) console.info(`seed ${seed}: ${shot.message}`);
        continue;
      }
      sim.predictor.launch(body, shot);
      sim.run(shot.hit.step + STAY);
      expect(isOn(0.45), `seed ${seed}`).toBe(true);
      stayed++;
    }
    if (SCALE > 1) console.info(engine.name, `landings: ${stayed} of ${known}`);
    expect(stayed / known).toBeGreaterThanOrEqual(0.99);
  });

  it("stays on a platform of 50 by 25 px, from every distance", () => {
    for (let x = 3; x < 9; x++) {
      const sim = create();
      const platform = sim.wall(x, 2, 50 / 30, 25 / 30, { restitution: 0 });
      const body = sim.crate(0, 0);
      const shot = sim.predictor.aim(body, platform, { land: true });
      expect(shot.ok, `${x}: ${shot.message}`).toBe(true);
      sim.predictor.launch(body, shot);
      const end = record(sim, body, shot.steps + STAY).at(shot.steps + STAY);
      expect(Math.abs(end.y / sim.unit - 2.82), `${x}`).toBeLessThan(0.06);
    }
  });

  it("keeps a hero to a run of 7 and a jump of 14, and does not count a bump of the head", () => {
    const jumpTo = (x, y) => {
      const sim = create({ gravity: [0, -30] });
      sim.floor();
      const ledge = sim.wall(x, y - 0.25, 3, 0.5, { restitution: 0, friction: 0.8 });
      const hero = sim.crate(0, 0.4, { friction: 0.8 });
      sim.run(30);
      const options = { land: true, maxVelocity: sim.speed(7, 14) };
      return { sim, hero, ledge, answer: sim.predictor.aim(hero, ledge, options), options };
    };
    const { sim, hero, answer: shot } = jumpTo(4.5, 2.5);
    expect(shot.velocity.x).toBeLessThanOrEqual(7 * sim.speedUnit);
    expect(shot.velocity.y).toBeLessThanOrEqual(14 * sim.speedUnit);
    sim.predictor.launch(hero, shot);
    expect(record(sim, hero, shot.hit.step + STAY)[shot.hit.step + STAY].y / sim.unit).toBeCloseTo(
      2.9,
      1,
    );

    const high = jumpTo(3, 3.6);
    expect(high.sim.predictor.aim(high.hero, high.ledge, { ...high.options, land: false }).ok).toBe(
      true,
    );
    // The rule that stops the hero might also carry it, for all that `aim` knows.
    expect(high.answer.reason).toBe(engine.friction === false ? "not-found" : "out-of-range");
    expect(high.answer.neededVelocity.y).toBeGreaterThan(14 * sim.speedUnit);
  });

  it("lands at a point on tiles under a constraint, and says why it cannot in the air or on a roof's slope", () => {
    const sim = create();
    for (let x = 4; x < 10; x++) sim.wall(x, 1.5, 1, 1, { restitution: 0, friction: 0.8 });
    const steep = sim.wall(-6, 0, 2, 2, { angle: Math.PI / 4, friction: 0 });
    const body = sim.crate(0, 0, { friction: 0.8 });
    const aim = (target, more) => sim.predictor.aim(body, target, { land: true, ...more });
    expect(aim(sim.point(6, 6)).message).toMatch(/no top/);
    if (engine.slopes !== false)
      expect(aim(steep, { apex: 4 * sim.unit }).reason).toBe("not-found");
    expectError("conflict", /land/, () => aim(steep, { collide: false }));
    const shot = aim(sim.point(6, 2), { apex: 5 * sim.unit });
    sim.predictor.launch(body, shot);
    const flight = record(sim, body, shot.hit.step + STAY);
    expect(gap(flight[shot.hit.step], sim.point(6, 2.4)) / sim.unit).toBeLessThan(0.6);
    expect(flight[shot.hit.step + STAY].y / sim.unit).toBeCloseTo(2.4, 1);
    expect(Math.max(...flight.map(({ y }) => y)) / sim.unit).toBeCloseTo(5, 2);
  });
});
