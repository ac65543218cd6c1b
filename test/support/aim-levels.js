// Seeded levels for `aim`, each with one question. Half of the questions are made from a flight, so that
// an answer is known. The others are drawn at random, so that many have none.
import { seeded } from "./random.js";

export const KINDS = "point surface body mover orbit barrel land bank wind roll".split(" ");

const STAY = 120;
const FASTEST = 20;

const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const size = ({ x, y }) => Math.hypot(x, y);
const polar = (sim, angle, speed) => sim.speed(speed * Math.cos(angle), speed * Math.sin(angle));

function build(engine, random, kind) {
  const sim = engine.create();
  const { between } = random;
  const slopes = engine.slopes !== false;
  const ground = [];
  const style = random.pick(["floor", "floor", "tiles", "ledge"]);
  if (style === "tiles") for (let x = -4; x < 22; x += 2) ground.push(sim.wall(x, -1, 2, 2));
  else if (style === "floor") ground.push(sim.floor());
  else ground.push(sim.wall(0, -1, between(3, 9), 2), sim.wall(10, -4, 60, 2));

  const walls = Array.from({ length: random.whole(kind === "roll" ? 0 : 1, 5) }, () => {
    const [width, height] =
      kind === "land" ? [between(1, 4), 0.5] : [between(0.5, 3), between(0.5, 5)];
    const [x, y] = [between(4, 15), kind === "roll" ? between(1.2, 3) + height / 2 : between(0, 7)];
    const angle =
      slopes && kind !== "land" && kind !== "roll" && random.chance(0.4) ? between(-1, 1) : 0;
    const covers = (point) => {
      const [dx, dy] = [point.x / sim.unit - x, point.y / sim.unit - y];
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      return (
        Math.abs(cos * dx + sin * dy) < width / 2 && Math.abs(cos * dy - sin * dx) < height / 2
      );
    };
    const body = sim.wall(x, y, width, height, { angle, restitution: 0 });
    return { body, x, y, width, height, covers };
  });
  const grounded = kind === "roll" || kind === "land" || (kind !== "barrel" && random.chance(0.4));
  const radius = kind === "land" ? 0.4 : between(0.15, 0.35);
  const y = grounded ? radius : between(1, 3);
  const body =
    kind === "land"
      ? sim.crate(0, y, { friction: 0.8 })
      : sim.ball(0, y, {
          radius,
          damping: random.pick([0, 0.1, 0.5]),
          restitution: kind === "bank" ? 0.7 : 0,
        });
  if (grounded) sim.run(12);
  if (kind === "wind") {
    const force = sim.forceFor(body, between(-3, 3), 0);
    sim.predictor.addRule({ bodies: [body], beforeStep: (self) => self.applyForce(force) });
  }
  // Where nothing slows a body that slides, a game stops its hero as it lands.
  if (kind === "land" && engine.friction === false)
    sim.predictor.addRule({
      onHit: ({ self, normal }) => normal.y > 0.5 && self.setVelocity([0, 0]),
    });
  return { sim, body, radius, walls, ground, grounded };
}

/**
 * A level and its question. `play(shot)` launches in the real engine and says what is wrong with the
 * Shot, if anything. `sweep()` gives a launch within the limits that gets there, if it finds one.
 */
export function aimLevel(engine, seed) {
  const random = seeded(seed);
  const { between } = random;
  const kind = KINDS[seed % KINDS.length];
  const { sim, body, radius, walls, ground, grounded } = build(engine, random, kind);
  const { predictor, unit, speedUnit } = sim;
  const start = sim.state(body);
  const barrel = kind === "barrel" ? unit : 0;
  const launchOf = (velocity) => {
    const share = barrel / size(velocity);
    const from = { x: start.x + share * velocity.x, y: start.y + share * velocity.y };
    return barrel ? { velocity, from } : { velocity };
  };
  const isRoll = ({ x, y }) => grounded && Math.abs(y) <= 0.1 * Math.abs(x);
  /** The hits of a path that are bounces. Those of a roll on its own floor are not. */
  const bouncesOf = ({ hits }, velocity) =>
    hits.filter(
      ({ step, body: other, normal }) =>
        !(
          ground.includes(other) &&
          (step === 1 ||
            (isRoll(velocity) && other !== ground.at(-1) && normal.y > 0.9) ||
            (isRoll(velocity) && ground.length !== 2 && normal.y > 0.9))
        ),
    );

  // The question comes from this flight.
  const [angle, speed] = [
    kind === "roll" ? 0 : between(0.2, 1.4),
    between(kind === "roll" ? 3 : 7, 16),
  ];
  const thrown = polar(sim, angle, speed);
  const flight = predictor.predict(body, { ...launchOf(thrown), steps: 200 });
  const [first, second] = bouncesOf(flight, thrown);
  const clear =
    kind === "bank" && first
      ? [first.step + 10, (second?.step ?? 200) - 4]
      : [10, (first?.step ?? 200) - 4];
  const step = random.whole(...clear);
  const known = random.chance(0.5) && clear[0] < clear[1] && (kind !== "bank" || !!first);
  const place = known ? flight.at(step).position : sim.point(between(3, 17), between(0.6, 7));

  const limits = [
    {},
    { maxSpeed: between(1.01, 1.2) * speed * speedUnit },
    { speed: speed * speedUnit },
    { elevation: angle },
    { maxSpeed: 1.1 * speed * speedUnit, minElevation: angle - 0.1, maxElevation: angle + 0.1 },
    { maxVelocity: [1.1 * Math.abs(thrown.x), 1.1 * thrown.y + 0.1 * speedUnit] },
  ];
  const options = { ...random.pick(limits), ...(barrel && { barrel }) };
  if (kind === "bank") Object.assign(options, { minBounces: 1 });
  if (kind === "land") Object.assign(options, { land: true });

  let target = place;
  let struck;
  let surface = false;
  const wall = random.pick(walls);
  if (kind === "land") struck = wall.body;
  else if (kind === "body")
    struck = (known && walls.find((each) => each.body === first?.body)?.body) || wall.body;
  else if (kind === "roll")
    struck = sim.wall(place.x / unit + 0.3, known ? place.y / unit : 0.4, 0.4, 0.8);
  else if (kind === "mover") {
    const pace = [between(-2, 2), between(-1, 1)];
    const at = (time) => [place.x / unit + pace[0] * time, place.y / unit + pace[1] * time];
    struck = sim.ball(...at(-step / 60), { type: "kinematic" });
    const route = [sim.point(...at(-step / 60)), sim.point(...at(20 - step / 60))];
    predictor.follow(struck, route, { duration: 20 });
  } else if (kind === "orbit") {
    const [reach, rate, phase] = [between(0.5, 3) * unit, between(-0.08, 0.08), between(0, 6)];
    const off = (n) => ({
      x: reach * Math.cos(phase + rate * n),
      y: reach * Math.sin(phase + rate * n),
    });
    target = (n) => ({ x: place.x + off(n).x - off(step).x, y: place.y + off(n).y - off(step).y });
  } else if (kind === "surface") {
    const floor =
      ground.length === 2 ? sim.point(between(5, 17), -3) : sim.point(between(3, 17), 0);
    target = known && first ? first.point : floor;
    surface = true;
  }
  target = struck ?? target;
  const pointAt = (n) => (typeof target === "function" ? target(n) : target);

  function keepsLimits(velocity) {
    const [tilt, pace] = [Math.atan2(velocity.y, Math.abs(velocity.x)), size(velocity)];
    const { maxSpeed, minElevation = -4, maxElevation = 4, maxVelocity = [1e9, 1e9] } = options;
    const slack = 1e-6;
    return (
      pace <= (maxSpeed ?? 1e9) * (1 + slack) &&
      Math.abs(pace / (options.speed ?? pace) - 1) < slack &&
      Math.abs(tilt - (options.elevation ?? tilt)) < slack &&
      tilt >= minElevation - slack &&
      tilt <= maxElevation + slack &&
      [velocity.x, velocity.y].every((part, i) => Math.abs(part) <= maxVelocity[i] * (1 + slack))
    );
  }
  const standsOn = ({ x, y }, overhang) =>
    Math.abs(x / unit - wall.x) < wall.width / 2 + overhang &&
    Math.abs(y / unit - wall.y - 0.65) < 0.2;

  /** Whether a launch gets there, by a test of its own that is stricter than the one of `aim`. */
  function getsThere(velocity, n) {
    // An `elevation` is toward the target, so a throw that bounces back past the start does not have it.
    const isAway = "elevation" in options && kind === "bank" && target.x < start.x;
    if (isAway || !keepsLimits(velocity)) return false;
    const maxHits = isRoll(velocity) || kind === "land" ? undefined : 3;
    const steps = n ?? (kind === "land" ? 300 : 240);
    const short = { ...launchOf(velocity), steps, maxHits: kind === "land" ? 2 : maxHits };
    const path = predictor.predict(body, short);
    const bounces = bouncesOf(path, velocity);
    const [hit] = bounces;
    if (kind === "land") {
      if (hit?.body !== struck || hit.normal.y < 0.9) return false;
      const end = predictor.predict(body, { velocity, steps: hit.step + STAY + 10 });
      return [0, 10].every((back) => standsOn(end.at(end.steps - back).position, 0));
    }
    if (struck) return hit?.body === struck;
    if (surface)
      return !!hit && gap(hit.point, target) < 0.5 * radius * unit && (known || hit.normal.y > 0.9);
    const wanted = kind === "bank" ? 1 : 0;
    return (
      path.steps === n &&
      bounces.length === wanted &&
      gap(path.at(n).position, pointAt(n)) < 1e-3 * unit
    );
  }

  function sweep() {
    const isPoint = !struck && !surface;
    if (known && getsThere(thrown, isPoint ? step : undefined)) return thrown;
    for (let n = 6; isPoint && kind !== "bank" && n < 240; n += 3) {
      const arc = predictor.aim(body, pointAt(n), { steps: n, collide: false, barrel });
      if (arc.ok && size(arc.velocity) < FASTEST * speedUnit && getsThere(arc.velocity, n))
        return arc.velocity;
    }
    const top = Math.min((options.maxSpeed ?? 1e9) / speedUnit, FASTEST);
    for (let i = 1; !isPoint && i <= 300; i++) {
      const [share, lift] = [(i * 0.7549) % 1, (i * 0.5698) % 1];
      const tilt =
        grounded && i % 12 === 0
          ? 0
          : (options.minElevation ?? -0.4) +
            lift * (options.minElevation === undefined ? 1.95 : 0.2);
      const velocity = options.maxVelocity
        ? { x: share * options.maxVelocity[0], y: tilt && lift * options.maxVelocity[1] }
        : polar(sim, options.elevation ?? tilt, options.speed ? speed : top * Math.sqrt(share));
      if (getsThere(velocity)) return velocity;
    }
    return undefined;
  }

  function play(shot) {
    if (!keepsLimits(shot.velocity)) return "breaks a limit";
    const events = sim.recordHits(body);
    const arrives = shot.hit?.step ?? shot.steps;
    predictor.launch(body, shot);
    const states = [sim.state(body)];
    while (states.length <= Math.ceil(arrives)) {
      sim.step();
      states.push(sim.state(body));
    }
    const rolls = isRoll(shot.velocity);
    const before = events.filter(
      (hit) => hit.step < arrives && !(ground.includes(hit.body) && (hit.step === 1 || rolls)),
    );
    if (before.length > (options.minBounces ?? 0)) return "bounces on its way";
    if (struck && !events.some((hit) => hit.body === struck)) return "does not touch";
    if (kind === "land") sim.run(STAY);
    if (struck)
      return kind === "land" && !standsOn(sim.state(body), 0.45) ? "does not stay" : undefined;

    const [a, b] = [states[Math.floor(arrives)], states[Math.ceil(arrives)]];
    const end = { x: a.x + (b.x - a.x) * (arrives % 1), y: a.y + (b.y - a.y) * (arrives % 1) };
    // Arcade's ball is a square, whose radius is half its diagonal.
    // A point that lies in a wall, or too near one, stands for its surface.
    const stride =
      Math.max(...states.slice(-3).map(({ vx, vy }) => Math.hypot(vx, vy))) / speedUnit / 60;
    const range =
      shot.hit || rolls
        ? (surface && !walls.some((each) => each.covers(target)) ? 3 : 6) * radius + 2 * stride
        : kind === "bank"
          ? (engine.family === "arcade" ? 0.75 : 0.51) * radius
          : engine.single
            ? 2e-3
            : 1e-6;
    const share = arrives % 1;
    const [from, to] = [pointAt(Math.floor(arrives)), pointAt(Math.ceil(arrives))];
    const miss = gap(end, {
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
    });
    return miss / unit > range ? `misses by ${miss / unit} m` : undefined;
  }

  return { kind, known, sim, body, target, options, play, sweep };
}

/** Aims in some levels, and counts what came of it. `wrong` lists every false verdict. */
export function surveyLevels(engine, seeds) {
  const count = { aims: 0, ok: 0, refused: 0, notFound: 0, solvable: [], wrong: [] };
  for (const seed of seeds) {
    const { kind, sim, body, target, options, play, sweep } = aimLevel(engine, seed);
    const answer = sim.predictor.aim(body, target, options);
    const label = `${kind} ${seed}`;
    count.aims++;
    count[answer.ok ? "ok" : answer.reason === "not-found" ? "notFound" : "refused"]++;
    const fault = answer.ok ? play(answer) : sweep() && answer.reason;
    if (fault === "not-found") count.solvable.push(label);
    else if (fault) count.wrong.push(`${label}: ${fault}`);
    sim.predictor.dispose();
    sim.world.free?.();
  }
  return count;
}
