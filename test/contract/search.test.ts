import { describe, expect, it } from "vitest";
import { dear, isFull, someOf } from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { seeded } from "../support/random.js";

const SLOTS = 7;

function plinko(engine) {
  const sim = engine.create();
  for (let row = 0; row < 6; row++) {
    for (let i = row % 2 ? 0.5 : 1; i < SLOTS; i++)
      if (i > 0.5 && i < SLOTS - 0.5) sim.peg(i * 1.4, 9 - row * 1.2);
  }
  for (let i = 0; i <= SLOTS; i++)
    sim.wall(i * 1.4, i % SLOTS ? 0.8 : 6, 0.2, i % SLOTS ? 1.6 : 12);
  sim.floor();
  const ball = sim.ball(5, 11, { added: false, restitution: 0.4 });
  const slotOf = ({ x, y }) => (y < 1.4 * sim.unit ? Math.floor(x / sim.unit / 1.4) : undefined);
  const vary = (t) => ({ from: sim.point(2 + 5.8 * t, 11), velocity: [0, 0] });
  const into = (slot) => ({
    vary,
    steps: 420,
    accept: (path) => slotOf(path.at(path.steps).position) === slot,
  });
  return { sim, ball, slotOf, into };
}

describe.each(engines)("search on $name", (engine) => {
  it("drops a Plinko ball into every slot that the engine can reach", () => {
    const reachable = new Set();
    for (let drop = 0; drop <= 64 && (isFull || reachable.size < SLOTS - 1); drop++) {
      const { sim, ball, slotOf, into } = plinko(engine);
      sim.predictor.launch(ball, into().vary(((27 * drop) % 65) / 64));
      sim.run(420);
      reachable.add(slotOf(sim.state(ball))).delete(undefined);
    }
    expect(reachable.size).toBeGreaterThan(SLOTS - 2);
    for (const slot of someOf([...reachable], 3)) {
      const { sim, ball, slotOf, into } = plinko(engine);
      const shot = sim.predictor.search(ball, into(slot));
      expect(shot.ok, `slot ${slot}`).toBe(true);
      sim.predictor.launch(ball, shot);
      sim.run(shot.steps);
      expect(slotOf(sim.state(ball))).toBe(slot);
    }
  });

  it("gives the same answer in another world, and when spread over frames", () => {
    const [server, client] = [plinko(engine), plinko(engine)];
    const atOnce = server.sim.predictor.search(server.ball, server.into(0));
    const search = client.sim.predictor.startSearch(client.ball, { ...client.into(0), tries: 500 });
    for (let frame = 0; !search.result; frame++) {
      expect(search.progress).toBe((2 * frame) / 500);
      search.advance(2);
    }
    expect([search.progress, search.result.t, search.result.path.xy]).toEqual([
      1,
      atOnce.t,
      atOnce.path.xy,
    ]);
  });

  dear(engine)(
    "under frames of 18 to 30 ms, refuses chaotic drops and serves those that do get there",
    () => {
      const drop = (slot, steps, height) => {
        const { sim, ball, slotOf, into } = plinko(engine);
        const [random, usual] = [seeded(31), sim.timestep];
        const predictor = sim.createPredictor({});
        const play = (frames) => {
          for (let frame = 0; frame < frames; frame++) {
            sim.timestep = (usual * sim.hz * random.between(18, 30)) / 1000;
            sim.step();
          }
        };
        play(100);
        const low = height && {
          vary: (t) => ({ from: sim.point(9 * t, height), velocity: [0, 0] }),
        };
        const answer = predictor.search(ball, { ...into(slot), ...low, steps, tries: 100 });
        if (!answer.ok) return answer.reason;
        expect(answer.exact).toBe(false);
        predictor.launch(ball, answer);
        play(steps);
        expect(slotOf(sim.state(ball))).toBe(slot);
        return "ok";
      };
      // In Phaser 3 so slow a ball does not bounce, and its drops are not chaotic.
      const fromTop = engine.name.startsWith("Phaser 3") ? "ok" : "timestep";
      expect([1, 4].map((slot) => drop(slot, 240))).toEqual([fromTop, fromTop]);
      expect(drop(5, 100, 2.2)).toBe("ok");
    },
  );

  it("covers the range evenly, and answers not-found after its tries", () => {
    const { sim, ball, into } = plinko(engine);
    const tried = [];
    const vary = (t) => into(0).vary(tried[tried.push(t) - 1]);
    expect(sim.predictor.search(ball, { ...into(99), vary, tries: 17, steps: 5 }).reason).toBe(
      "not-found",
    );
    expect(tried.sort((a, b) => a - b)).toEqual(Array.from({ length: 17 }, (_, i) => i / 16));
  });
});
