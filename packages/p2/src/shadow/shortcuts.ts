// Two ways in which a shadow steps more quickly than the live world, with the same result.
import { type Body, DYNAMIC, type World } from "../engine/internals.js";

/**
 * p2 works out two powers for each body's damping in each step, though most bodies have the same. Of all that comes
 * before that in a step only springs read a velocity, so without them the damping can be done first.
 */
export function dampTogether(world: World): void {
  const { internalStep } = world;
  world.internalStep = (dt) => {
    const { applyDamping, springs, bodies } = world;
    if (applyDamping && !springs.length) {
      damp(bodies, dt);
      world.applyDamping = false;
    }
    internalStep.call(world, dt);
    world.applyDamping = applyDamping;
  };
}

function damp(bodies: readonly Body[], dt: number): void {
  let damping = 0;
  let angularDamping = 0;
  let keep = 1;
  let keepSpin = 1;
  for (const body of bodies) {
    if (body.type !== DYNAMIC) continue;
    if (body.damping !== damping) {
      damping = body.damping;
      keep = (1 - damping) ** dt;
    }
    if (body.angularDamping !== angularDamping) {
      angularDamping = body.angularDamping;
      keepSpin = (1 - angularDamping) ** dt;
    }
    body.velocity[0] *= keep;
    body.velocity[1] *= keep;
    body.angularVelocity *= keepSpin;
  }
}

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
