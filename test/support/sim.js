/**
 * One vocabulary over the real engines, for tests and benchmarks. Scenes are described in metres and
 * seconds with y up; `unit` and `speedUnit` convert to the engine's own. Everything that a Sim
 * returns, and every vector that it is given after `add`, is in the engine's units.
 */
export class Sim {
  steps = 0;

  constructor({ hz = 60 }, unit, speedUnit) {
    this.hz = hz;
    this.unit = unit;
    this.speedUnit = speedUnit;
  }

  /** Metres as an engine point. */
  point(x, y) {
    return { x: x * this.unit, y: y * this.unit };
  }

  /** Metres per second as an engine velocity. */
  speed(x, y) {
    return { x: x * this.speedUnit, y: y * this.speedUnit };
  }

  /** The engine force that gives a body this acceleration, in m/s². */
  forceFor(body, x, y) {
    const scale = this.mass(body) * this.accelerationUnit;
    return { x: x * scale, y: y * scale };
  }

  /** A predictor that is told the timestep, and that the tests' listeners only take notes. It is made on first use. */
  get predictor() {
    this.ownPredictor ??= this.createPredictor({
      timestep: this.timestep,
      trustListeners: true,
      onDrift: false,
    });
    return this.ownPredictor;
  }

  run(steps) {
    for (let i = 0; i < steps; i++) this.step();
  }

  step() {
    this.steps++;
    this.stepEngine();
  }

  /** Makes a body with the engine's own `build`. */
  add(description) {
    const defaults = { angle: 0, type: "dynamic", damping: 0, added: true };
    return this.build({ ...defaults, ...description });
  }

  ball(x, y, more) {
    return this.add({ radius: 0.3, x, y, ...more });
  }

  crate(x, y, more) {
    return this.add({ size: [0.8, 0.8], x, y, restitution: 0, ...more });
  }

  wall(x, y, width, height, more) {
    return this.add({ size: [width, height], x, y, type: "static", ...more });
  }

  peg(x, y, more) {
    return this.add({ radius: 0.2, x, y, type: "static", ...more });
  }

  /** A floor whose top is at y = 0. */
  floor(more) {
    return this.wall(0, -1, 200, 2, more);
  }

  /** Collects `{ step, body }` for each begin-contact event of a body, counting steps from now. */
  recordHits(body) {
    const hits = [];
    const start = this.steps;
    this.onBegin((a, b) => {
      if (a === body || b === body)
        hits.push({ step: this.steps - start, body: a === body ? b : a });
    });
    return hits;
  }
}
