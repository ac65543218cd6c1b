// Seeded small levels, seen from the side or from above. Each is a scene as in busy-scenes.js.
import { drag, launchOf, rope } from "./busy-scenes.js";
import { seeded } from "./random.js";

/** What may stand at `x`. Each gives the bodies that the game walks to and fro, if any. */
const PARTS = {
  stack(sim, x, { between, whole }) {
    const [columns, rows, gap] = [whole(1, 3), whole(2, 5), between(0.85, 1.4)];
    for (let i = 0; i < columns * rows; i++)
      sim.crate(x + gap * (i % columns), 0.4 + 0.8 * Math.floor(i / columns));
  },
  pyramid(sim, x, { whole }) {
    for (let base = whole(3, 5), row = 0; row < base; row++)
      for (let i = 0; i < base - row; i++) sim.crate(x + 0.85 * (i + row / 2), 0.4 + 0.8 * row);
  },
  balls(sim, x, { whole }) {
    for (let i = whole(4, 12); i > 0; i--) sim.ball(x + 0.65 * i, 0.3, { damping: 0.5 });
  },
  pegs(sim, x) {
    for (let i = 0; i < 20; i++) sim.peg(x + 1.3 * (i % 5), 2 + 1.4 * Math.floor(i / 5));
  },
  rope(sim, x) {
    if (sim.join) rope(sim, x, 9, 6);
  },
  walker: (sim, x) => [sim.crate(x + 20, 0.4)],
};

function yard(sim, random) {
  const { between, whole, chance, pick } = random;
  if (chance(0.35)) for (let x = -6; x < 60; x += 2) sim.wall(x, -1, 2, 2);
  else sim.floor();
  const walkers = [];
  for (let left = whole(1, 4), x = between(7, 12); left > 0; left--, x += between(5, 9))
    walkers.push(...(pick(Object.values(PARTS))(sim, x, random) ?? []));
  const [vx, vy, sway] = [between(10, 17), between(3, 9), between(0.5, 4)];
  return {
    play(frame) {
      for (const [i, crate] of walkers.entries()) {
        const { x } = sim.speed(2 * Math.sin(frame / 30 + i), 0);
        sim.setVelocity(crate, { x, y: sim.state(crate).vy });
      }
    },
    shot: (frame) => launchOf(sim, [0, 1], [vx + sway * drag(frame), vy]),
  };
}

function table(sim, { between, whole, chance }) {
  for (const side of [-1, 1]) {
    sim.wall(13 * side, 0, 2, 18, { restitution: 0.8 });
    sim.wall(0, 8 * side, 28, 2, { restitution: 0.8 });
  }
  const [isRack, damping] = [chance(0.5), between(0.2, 1.2)];
  for (let i = whole(6, 30); i > 0; i--) {
    const [x, y] = isRack
      ? [2 + 0.62 * (i % 6), 0.62 * Math.floor(i / 6) - 1.5]
      : [between(-6, 11), between(-6, 6)];
    sim.ball(x, y, { damping, restitution: 0.85 });
  }
  const [vx, vy, sway] = [between(10, 20), between(-2, 2), between(0.5, 4)];
  return { shot: (frame) => launchOf(sim, [-9, 0], [vx, vy + sway * drag(frame)]) };
}

/** A level that has had three seconds to settle. */
export function randomLevel(seed) {
  const { chance } = seeded(-seed);
  const isTable = chance(0.25);
  function build(sim) {
    const scene = (isTable ? table : yard)(sim, seeded(seed));
    sim.run(180);
    return scene;
  }
  return Object.assign(build, {
    world: { sleep: chance(0.6), ...(isTable && { gravity: [0, 0] }) },
  });
}

/** The same level with a ball, `flier`, that the game has just fired. */
export function withFlier(level) {
  function build(sim) {
    const scene = level(sim);
    const { from, velocity } = scene.shot(0);
    const flier = sim.ball(0, 50);
    sim.move(flier, from);
    sim.setVelocity(flier, velocity);
    return { ...scene, flier };
  }
  return Object.assign(build, { world: level.world });
}
