// Seeded scenes, shared by the tests and the benchmarks. Each adds what surrounds a ball at (0, 12).

function pegRows(sim, spacing, peg) {
  for (let row = 0; row < 8; row++) {
    for (let column = -8; column <= 8; column++)
      peg((column + (row % 2) / 2) * spacing, 10 - row * spacing);
  }
  sim.floor();
}

export const fixedScenes = {
  "loose pegs": (sim, random) =>
    pegRows(sim, 1.5, (x, y) =>
      sim.peg(x, y, { sensor: random.chance(0.1), group: random.whole(0, 1) * random.whole(0, 1) }),
    ),
  "tight pegs": (sim) => pegRows(sim, 1.02, (x, y) => sim.peg(x, y)),
  "rotated boxes": (sim, random) =>
    pegRows(sim, 1.6, (x, y) =>
      sim.wall(x, y, 0.6, 0.3, { angle: random.between(-4, 4), compound: random.chance(0.2) }),
    ),
  "tiled floor and walls"(sim, random) {
    const tiles = [];
    for (let i = -4; i <= 4; i++) tiles.push([i, 7]);
    for (let y = 8; y < 17; y++) tiles.push([-4, y], [4, y]);
    for (const [x, y] of random.chance(0.5) ? tiles : tiles.reverse()) sim.wall(x, y, 1, 1);
  },
  terrain: (sim, random) =>
    sim.terrain(
      -20,
      Array.from({ length: 41 }, () => random.between(6, 7.5)),
      random.chance(0.5),
    ),
  "moving platforms"(sim, random) {
    for (let i = -3; i <= 3; i++) {
      const [x, y] = [i * 2.5, random.between(6, 10)];
      const platform = sim.add({ size: [2, 0.6], x, y, type: "kinematic" });
      if (sim.Matter)
        sim.predictor.follow(platform, [sim.point(x, y), sim.point(x + 2, y + 1)], {
          duration: 1.3,
          loop: "back-and-forth",
        });
      else sim.setVelocity(platform, sim.speed(random.between(-1, 1), random.between(-1, 1)));
    }
    sim.floor();
  },
};

export function tower(sim, x, columns, rows, ground = 0) {
  const crates = [];
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++)
      crates.push(sim.crate(x + column * 0.85, ground + 0.4 + row * 0.8));
  }
  return crates;
}

export const dynamicScenes = {
  "resting piles"(sim) {
    sim.wall(0, 7, 40, 2);
    for (const x of [-7, -3.5, 2, 5]) tower(sim, x, 2, 2, 8);
    sim.run(sim.hz * 3);
  },
  "scattered crates"(sim) {
    sim.wall(0, 8, 40, 2);
    for (let i = -6; i <= 6; i++) sim.crate(i * 1.5, 9.4);
    sim.run(sim.hz * 2);
  },
  "falling bodies"(sim, random) {
    sim.wall(0, 7, 40, 2);
    for (let i = -4; i <= 4; i++) {
      if (i)
        sim[i % 2 ? "ball" : "crate"](i * 1.2, random.between(9, 20), {
          compound: random.chance(0.2),
        });
    }
    sim.run(random.whole(0, 40));
  },
  "a hanging chain"(sim, random) {
    const x = random.pick([-2, 2]);
    let above = sim.peg(x, 14);
    for (let i = 1; i < 6; i++) {
      const link = sim.ball(x, 14 - i);
      sim.join?.(above, link, i === 3);
      above = link;
    }
    sim.wall(0, 6, 40, 2);
    sim.run(random.whole(0, 200));
  },
};

/** 7 static pegs and 3 resting crates in every 10 bodies, the crates well away from the pegs. */
export function crowd(sim, bodies) {
  const pegs = bodies * 0.7;
  for (let i = 0; i < pegs; i++) {
    const row = i % 14;
    sim.peg((Math.floor(i / 14) - 25 + (row % 2) / 2) * 1.5, 2 + row * 1.5);
  }
  const crates = bodies - pegs;
  const width = pegs / 4 + crates * 1.5 + 200;
  sim.wall(0, -1, 2 * width, 2);
  // p2 takes minutes to settle thousands of crates, so they start where the first one comes to rest.
  const first = sim.crate(-60, 0.4);
  sim.run(240);
  const y = sim.state(first).y / sim.unit;
  for (let i = 1; i < crates; i++) sim.crate(-60 - i * 1.5, y);
}
