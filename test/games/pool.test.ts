import { createPredictor } from "@truearc/planck";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";

const POCKETS = [-12, 0, 12].flatMap((x) => [-6, 6].map((y) => ({ x, y })));

/** Pool from above. A listener notes the balls that reach a pocket, and the game takes them off after the step. */
function pool({ World, Chain, Circle }, options) {
  const world = new World();
  const corners = [
    [-12, -6],
    [12, -6],
    [12, 6],
    [-12, 6],
  ].map(([x, y]) => ({ x, y }));
  world.createBody().createFixture(new Chain(corners, true), { restitution: 0.9 });
  for (const position of POCKETS)
    world
      .createBody({ position, userData: "pocket" })
      .createFixture(new Circle(0.8), { isSensor: true });
  const [white, ...balls] = [
    [-6, 0],
    [6, 3],
    [7, -3],
    [1, 3.5],
    [-1, -3],
    [-8, 3],
  ].map(([x, y]) => {
    const body = world.createDynamicBody({
      position: { x, y },
      linearDamping: 0.9,
      angularDamping: 2,
      bullet: true,
    });
    body.createFixture(new Circle(0.4), { density: 1, restitution: 0.95, friction: 0.1 });
    return body;
  });
  const potted = new Set();
  world.on("begin-contact", (contact) => {
    const both = [contact.getFixtureA().getBody(), contact.getFixtureB().getBody()];
    if (both.some((body) => body.getUserData() === "pocket"))
      for (const body of both) if (balls.includes(body)) potted.add(body);
  });
  function step() {
    world.step(1 / 60);
    for (const body of potted) if (body.isActive()) body.setActive(false);
  }
  const drifts = [];
  const predictor = createPredictor(world, { onDrift: (drift) => drifts.push(drift), ...options });
  step();
  return { predictor, white, balls, potted, drifts, step };
}

describe.each(family("planck"))("pool on $name", ({ module }) => {
  /** Pots each ball in turn, with the engine's own impulse. Gives the paths of the white. */
  function clear({ predictor, white, balls, potted, step }) {
    return balls.flatMap((ball) => {
      if (potted.has(ball)) return [];
      white.setPosition({ x: -3, y: 0 });
      const towards = Math.atan2(ball.getPosition().y, ball.getPosition().x + 3);
      const cue = (t) => {
        const angle = towards + 0.3 * (t - 0.5);
        return { impulse: { x: 14 * Math.cos(angle), y: 14 * Math.sin(angle) } };
      };
      const accept = ({ others: [{ hits }] }) => hits.some(({ sensor }) => sensor);
      const shot = predictor.search(white, { vary: cue, accept, also: [ball], steps: 120 });
      expect(shot.ok).toBe(true);
      const path = predictor.predict(white, { impulse: shot.impulse, steps: 120 });
      white.applyLinearImpulse(shot.impulse, white.getWorldCenter(), true);
      for (let at = 1; at <= 600; at++) {
        step();
        if (at <= path.exactSteps) expect({ ...white.getPosition() }).toEqual(path.at(at).position);
      }
      return [path];
    });
  }

  it("pots 5 balls of 5, with a doubt where the listener first runs", () => {
    const game = pool(module);
    const paths = clear(game);
    expect(game.potted.size).toBe(5);
    for (const { doubts, hits } of paths)
      expect([doubts[0].cause, doubts[0].step]).toEqual(["listener", hits[0].step]);
    expect(game.drifts).toEqual([]);
  });

  it("trusts the listener until it has taken a ball off", () => {
    const game = pool(module, { trustListeners: true });
    const [first, second] = clear(game).map(({ doubts }) => doubts[0]?.cause);
    expect([first, second, game.potted.size]).toEqual([undefined, "listener", 5]);
  });
});
