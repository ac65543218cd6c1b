import type { Body, World } from "./internals.js";

/**
 * p2-es hands its solver the whole world for each island, and the solver visits every body three times.
 * Those that are in none of the island's equations have zero added to their velocity, so a shadow's
 * solver is given just the others, and a step's cost grows in line with the number of bodies.
 */
export function solveByIsland({ solver }: World): void {
  const { solve } = solver;
  const island = { bodies: [] as Body[] };
  /** By body index, the last call that has listed it. */
  const marks: number[] = [];
  let calls = 0;
  let count = 0;

  function add(body: Body): void {
    while (marks.length <= body.index) marks.push(0);
    if (marks[body.index] === calls) return;
    marks[body.index] = calls;
    island.bodies[count++] = body;
  }

  solver.solve = (dt) => {
    calls++;
    count = 0;
    for (const { bodyA, bodyB } of solver.equations) {
      add(bodyA);
      add(bodyB);
    }
    if (island.bodies.length !== count) island.bodies.length = count;
    solve.call(solver, dt, island);
  };
}
