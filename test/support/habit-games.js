// Games whose own code acts on bodies, unknown to truearc.
import { gap } from "./oracle.js";

/** A floor, a ball and a predictor with default options. `update` stands for the game's own code in each frame. */
export function habitGame(engine, { options, stepsPerFrame = () => 1, ...world } = {}) {
  const sim = engine.create(world);
  const drifts = [];
  const game = {
    sim,
    drifts,
    floor: sim.floor(),
    ball: sim.ball(0, 0.3),
    predictor: sim.createPredictor({
      timestep: sim.timestep,
      onDrift: (drift) => drifts.push(drift),
      ...options,
    }),
    frames: 0,
    /** The steps that the frame under way has yet to take. */
    owed: 0,
    update() {},

    /** Runs the game's code until a frame has a step to take. */
    begin() {
      while (!game.owed) {
        game.update(game.frames);
        game.owed = stepsPerFrame(game.frames++);
      }
    },

    run(steps, afterEach) {
      for (let step = 1; step <= steps; step++) {
        game.begin();
        game.owed--;
        sim.step();
        afterEach?.(step);
      }
    },

    /** Plays along a path, and gives the furthest that its body gets from it, in metres. */
    error(path, steps = path.steps) {
      let worst = 0;
      game.run(steps, (step) => {
        worst = Math.max(worst, gap(sim.state(path.body), path.at(step).position) / sim.unit);
      });
      return worst;
    },

    /** Predicts a launch of the ball, and makes it. */
    shoot(launch) {
      const path = game.predictor.predict(game.ball, launch);
      game.predictor.launch(game.ball, launch);
      return path;
    },

    turn: {
      planck: (body, angle) => body.setAngle(angle),
      matter: (body, angle) => sim.Matter.Body.setAngle(body, angle),
      p2: (body, angle) => Object.assign(body, { angle, aabbNeedsUpdate: true }),
      rapier: (body, angle) => body.setRotation(angle, true),
    }[engine.family],

    /** Sets one axis of a body's velocity, in m/s. */
    setSpeedX: (body, x) => sim.setVelocity(body, { x: x * sim.speedUnit, y: sim.state(body).vy }),
  };
  return game;
}

/** Goes from 0 to 1 and back, once in each unit of `laps`. */
export const zigzag = (laps) => 1 - Math.abs(2 * (laps % 1) - 1);

/** Doubts, drifts or hits, with each one's body given as its key in `bodies`. */
export const named = (list, bodies) =>
  list.map((each) => ({
    ...each,
    body: Object.keys(bodies).find((name) => bodies[name] === each.body),
  }));
