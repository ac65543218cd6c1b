import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { expectError, expectExact } from "../support/oracle.js";

describe.each(family("rapier"))("$name", (engine) => {
  const RAPIER = engine.module;
  const { ColliderDesc } = RAPIER;

  it("bounces off every kind of shape, as a collider with no body", () => {
    const ramp = Float32Array.of(-4, 0, 0, -0.5, 4, 0.5);
    const corners = [
      { x: -4, y: 0 },
      { x: 0, y: -2 },
      { x: 4, y: 1 },
    ];
    const shapes = [
      ColliderDesc.ball(2),
      ColliderDesc.roundCuboid(3, 0.5, 0.4),
      ColliderDesc.capsule(3, 0.5).setRotation(1.4),
      ColliderDesc.segment(corners[0], corners[2]),
      ColliderDesc.triangle(...corners),
      ColliderDesc.roundTriangle(...corners, 0.3),
      ColliderDesc.polyline(ramp),
      ColliderDesc.trimesh(ramp, Uint32Array.of(0, 1, 2)),
      ColliderDesc.convexHull(ramp),
      ColliderDesc.roundConvexHull(ramp, 0.3),
      ColliderDesc.heightfield(Float32Array.of(1, 0, 0.5), { x: 9, y: 2 }),
      ColliderDesc.halfspace({ x: 0.6, y: 0.8 }),
      ColliderDesc.voxels(Int32Array.of(0, 0, 1, 0), { x: 2, y: 1 }),
      ColliderDesc.cuboid(3, 0.5).setContactSkin(1),
    ];
    if (ColliderDesc.compound)
      shapes.push(ColliderDesc.compound([new RAPIER.Cuboid(3, 0.5)], [{ x: 0, y: 1 }], [0.2]));
    for (const [i, shape] of shapes.entries()) {
      const sim = engine.create();
      const ground = sim.world.createCollider(shape.setTranslation(40, 1));
      const ball = sim.crate(41, 6);
      const { hits } = expectExact(sim, ball, { velocity: [0, 0] }, `shape ${i}`);
      expect(hits[0].body, `shape ${i}`).toBe(ground);
      const under = sim.predictor.aim(ball, [41, -1], { from: [41, 6], steps: 30 });
      expect(under.hit?.body, `shape ${i}`).toBe(ground);
      expectError("unsupported", /no rigid body/, () =>
        sim.predictor.launch(ground, { velocity: [1, 1] }),
      );
    }
  });

  it("puts a hit on the surface, with the speed at which a spinning ball closes on it", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.floor();
    const [hit] = expectExact(sim, sim.ball(0, 2), { velocity: [9, -3], angularVelocity: 30 }).hits;
    expect([hit.approachSpeed, hit.normal.y]).toEqual([expect.closeTo(3, 3), expect.closeTo(1, 5)]);
    expect(Math.abs(hit.point.y)).toBeLessThan(0.06);
  });

  it("sees a collider that was resized or moved by itself", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const [ball, collider] = [sim.ball(0, 0), sim.peg(4, 2).collider(0)];
    const hits = () =>
      expectExact(sim, ball, { from: [0, 0], velocity: [8, 0], steps: 60 }).hits.length;
    expect(hits()).toBe(0);
    collider.setRadius(2);
    expect(hits()).toBe(1);
    collider.setTranslation({ x: 4, y: 9 });
    expect(hits()).toBe(0);
    collider.setTranslation({ x: 4, y: -1 });
    expect(hits()).toBe(1);
  });
});
