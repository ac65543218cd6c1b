// Worlds in which things keep moving, shared by the tests and the benchmarks. Each builds its world
// and gives:
//   shot(frame)  the options of that frame's preview, for a ball that the caller makes
//   movers       the bodies that keep the world busy
//   play(frame)  what the game does before that frame's step, if anything
import { seeded } from "./random.js";
import { fixedScenes } from "./scenes.js";

const STEPS = 180;

/** A hand that drags to and fro: from -1 to 1, and never the same in two frames. */
export const drag = (frame) => Math.sin(0.3 + frame / 17);

export const launchOf = (sim, from, velocity, more) => ({
  from: sim.point(...from),
  velocity: sim.speed(...velocity),
  steps: STEPS,
  ...more,
});

/** 200 pegs between x = -30 and 30, and a shot that bounces down through them to y = 0. */
export function pegField(sim) {
  for (let i = 0; i < 200; i++) {
    const row = i % 5;
    sim.peg((Math.floor(i / 5) - 20 + (row % 2) / 2) * 1.5, 2 + row * 1.5);
  }
  return (frame) => launchOf(sim, [0.2, 10], [4 * drag(frame), -6]);
}

/** Balls that lose nothing as they bounce, between walls that stand on y = 0. `gap` is from one to the next. */
export function ballPit(sim, left, count, { gap = 1.6, floor = true, lid = true } = {}) {
  const random = seeded(count);
  const columns = Math.ceil(Math.sqrt(2 * count));
  const width = (columns + 1) * gap;
  const height = (count / columns + 2) * gap + 8;
  if (floor) sim.wall(left + width / 2, -1, width + 4, 2);
  if (lid) sim.wall(left + width / 2, height + 1, width + 4, 2);
  for (const x of [left - 1, left + width + 1]) sim.wall(x, height / 2, 2, height);
  return Array.from({ length: count }, (_, i) => {
    const [x, y] = [1 + (i % columns), 1 + Math.floor(i / columns)];
    const ball = sim.ball(left + x * gap, y * gap, { restitution: 1, friction: 0 });
    sim.setVelocity(ball, sim.speed(random.between(-3, 3), random.between(-3, 3)));
    return ball;
  });
}

/** A rope that is let go from the level of its peg. */
export function rope(sim, x, y, links = 10) {
  let above = sim.peg(x, y);
  return Array.from({ length: links }, (_, i) => {
    const link = sim.ball(x + 0.7 * (i + 1), y);
    sim.join(above, link);
    above = link;
    return link;
  });
}

/** A tower that leans too far to stand. */
export function leaningTower(sim, x, crates = 10) {
  return Array.from({ length: crates }, (_, i) => sim.crate(x + 0.1 * i, 0.4 + 0.8 * i));
}

/** Balls that go on bouncing in a closed box. */
function ballBox(sim, x, count, random) {
  for (const side of [-1, 1]) {
    sim.wall(x + 7 * side, 6, 2, 16);
    sim.wall(x, 6 + 7 * side, 16, 2);
  }
  return Array.from({ length: count }, (_, i) => {
    const ball = sim.ball(x - 5 + (i % 10), 2 + Math.floor(i / 10), { restitution: 1 });
    sim.setVelocity(ball, sim.speed(random.between(-4, 4), random.between(-4, 4)));
    return ball;
  });
}

/** A world of pegs with some movers far off, a ball that is not in it, and random launches among the pegs. */
export function pegsAndBallBox(engine, count = 12) {
  const random = seeded(3);
  const sim = engine.create({ sleep: false });
  fixedScenes["loose pegs"](sim, random);
  const movers = ballBox(sim, 300, count, random);
  const ball = sim.ball(0.3, 12, { added: false });
  sim.step();
  const launch = () => ({
    from: sim.point(0.3, 12),
    velocity: sim.speed(random.between(-2, 2), -2),
    steps: 100,
  });
  return { sim, movers, ball, launch };
}

const ground = (sim) => sim.wall(0, -1, 80, 2);
const FAR = 200;

function pegsAndFarBalls(sim, count) {
  ground(sim);
  return { shot: pegField(sim), movers: ballPit(sim, FAR, count) };
}

const jostlingBalls = (sim) => ballPit(sim, 0, 100, { gap: 0.9, lid: false });

export const busyScenes = {
  "still pegs"(sim) {
    ground(sim);
    return { shot: pegField(sim), movers: [] };
  },

  "pegs, 100 far balls": (sim) => pegsAndFarBalls(sim, 100),

  "pegs, 100 far balls, a steered body"(sim) {
    const scene = pegsAndFarBalls(sim, 100);
    sim.wall(-100, -1, 40, 2);
    const player = sim.crate(-100, 0.4);
    const play = (frame) => sim.setVelocity(player, sim.speed(4 * Math.cos(frame / 20), 0));
    return { ...scene, play };
  },

  "a lob, far ropes and towers"(sim) {
    ground(sim);
    sim.wall(FAR + 40, -1, 120, 2);
    const ropes = sim.join ? [0, 1, 2].flatMap((i) => rope(sim, FAR + 20 * i, 25)) : [];
    const crates = [0, 1, 2, 3, 4, 5].flatMap((i) => leaningTower(sim, FAR + 12 * i));
    return {
      shot: (frame) => launchOf(sim, [-10, 1], [8 + drag(frame), 12], { maxHits: 1 }),
      movers: [...ropes, ...crates],
    };
  },

  "a lob onto 100 jostling balls": (sim) => ({
    movers: jostlingBalls(sim),
    shot: (frame) => launchOf(sim, [-8, 14], [7 + drag(frame) / 2, 9], { maxHits: 1 }),
  }),

  "a shot through 100 jostling balls": (sim) => ({
    movers: jostlingBalls(sim),
    shot: (frame) => launchOf(sim, [1, 14], [8 + 3 * drag(frame), -25]),
  }),

  "pegs, 100 far balls on the same ground"(sim) {
    sim.wall(0, -1, 4 * FAR, 2);
    return { shot: pegField(sim), movers: ballPit(sim, FAR, 100, { floor: false }) };
  },

  "pegs, 1,000 far balls": (sim) => pegsAndFarBalls(sim, 1000),

  /** It also gives its wind and its blocks as `rules`, and `listen()` hooks the same into the engine by hand. */
  "pegs, 100 far balls, wind, blocks"(sim) {
    const scene = pegsAndFarBalls(sim, 100);
    const blocks = Array.from({ length: 12 }, (_, i) => sim.crate(2 * i - 11, 0.4));
    const breeze = 0.2 * sim.accelerationUnit;
    const breakingSpeed = 3 * sim.speedUnit;
    const rules = [
      { beforeStep: (self) => self.applyForce({ x: breeze * self.mass, y: 0 }) },
      {
        bodies: blocks,
        onHit({ self, approachSpeed }) {
          if (approachSpeed > breakingSpeed) self.remove();
        },
      },
    ];
    function listen() {
      const blown = new Set([...scene.movers, ...blocks]);
      const standing = new Set(blocks);
      const broken = [];
      sim.onBeforeStep(() => {
        for (const block of broken.splice(0)) if (blown.delete(block)) sim.remove(block);
        for (const body of blown) sim.applyForce(body, { x: breeze * sim.mass(body), y: 0 });
      });
      sim.onBegin((a, b) => {
        if (!standing.has(a) && !standing.has(b)) return;
        const [block, other] = standing.has(a) ? [a, b] : [b, a];
        const { vx, vy } = sim.state(other);
        if (Math.hypot(vx, vy) > breakingSpeed) broken.push(block);
      });
    }
    return { ...scene, rules, listen };
  },
};
