// Small levels, in which a shot stirs up most of what moves. Each is a scene as in busy-scenes.js.
import { drag, launchOf } from "./busy-scenes.js";

/** A wall of crates that has had two seconds to settle, and a shot that knocks it down. */
export function castle(sim, { columns = 8, rows = 6, ...more } = {}) {
  sim.floor();
  const movers = Array.from({ length: columns * rows }, (_, i) =>
    sim.crate(20 + (i % columns) * 1.3, 0.4 + Math.floor(i / columns) * 0.8),
  );
  sim.run(120);
  return { movers, shot: (frame) => launchOf(sim, [0, 1], [14 + drag(frame), 8], more) };
}

/** Four pyramids that have settled, and a shot that is dragged from one to another. */
export function forts(sim) {
  sim.floor();
  for (const left of [14, 22, 31, 45]) {
    for (let row = 0; row < 4; row++)
      for (let i = 0; i < 4 - row; i++) sim.crate(left + 0.85 * (i + row / 2), 0.4 + 0.8 * row);
  }
  sim.run(150);
  return { shot: (frame) => launchOf(sim, [0, 1], [15 + 6 * drag(frame), 8]) };
}

export function rollingBalls(sim) {
  sim.floor();
  const movers = Array.from({ length: 40 }, (_, i) => {
    const ball = sim.ball(2 * i - 40, 1 + ((7 * i) % 5), { restitution: 0.9 });
    sim.setVelocity(ball, sim.speed(2 * Math.sin(2.4 * i), 0));
    return ball;
  });
  return { movers, shot: (frame) => launchOf(sim, [-10, 8], [6 + drag(frame), 2]) };
}

/** A rack of balls at rest between four cushions, and a break. Its world has no gravity. */
export function poolTable(sim, rows = 5) {
  for (const side of [-1, 1]) {
    sim.wall(11 * side, 0, 2, 14, { restitution: 0.8 });
    sim.wall(0, 6 * side, 24, 2, { restitution: 0.8 });
  }
  const movers = [];
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i <= row; i++)
      movers.push(
        sim.ball(3 + 0.58 * row, 0.66 * (i - row / 2), { restitution: 0.9, damping: 0.3 }),
      );
  }
  sim.run(120);
  return { movers, shot: (frame) => launchOf(sim, [-5, 0.1], [14, 0.2 * drag(frame)]) };
}

/** Crates that the game walks to and fro, and a lob among them. */
export function walkers(sim) {
  sim.floor();
  const movers = Array.from({ length: 30 }, (_, i) => sim.crate(6 * i - 90, 0.4));
  return {
    movers,
    play(frame) {
      for (const [i, crate] of movers.entries())
        sim.setVelocity(crate, sim.speed(2 * Math.sin(frame / 30 + i), 0));
    },
    shot: (frame) => launchOf(sim, [2, 2], [6 + drag(frame), 8], { maxHits: 1 }),
  };
}
