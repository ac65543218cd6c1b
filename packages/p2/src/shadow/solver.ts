import type { Body, World } from "../engine/internals.js";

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

  function add(body: Body): void {
    while (marks.length <= body.index) marks.push(0);
    if (marks[body.index] === calls) return;
    marks[body.index] = calls;
    island.bodies.push(body);
  }

  // Setting a list's length to 0 is slow, and makes it grow again.
  solver.removeAllEquations = () => {
    while (solver.equations.pop());
  };

  solver.solve = (dt) => {
    calls++;
    while (island.bodies.pop());
    for (const { bodyA, bodyB } of solver.equations) {
      add(bodyA);
      add(bodyB);
    }
    solve.call(solver, dt, island);
  };
}
