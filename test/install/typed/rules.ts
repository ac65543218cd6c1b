import { createPredictor } from "@truearc/planck";
import { World } from "planck";

interface Block {
  health: number;
}

const world = new World();
const [ball, block] = [world.createDynamicBody(), world.createBody()];
const predictor = createPredictor(world);

predictor.dataOf<Block>(block).health = 3;
predictor.addRule<Block>({
  bodies: new Set([block]),
  others: ball,
  onHit({ self, other }, { actor }) {
    self.data.health -= other.mass;
    // @ts-expect-error A Block has no such field.
    actor(block).data.helth;
  },
});
predictor.addRule({ others: (body) => body.isStatic(), onHit: ({ self }) => self.data.anything++ });

// @ts-expect-error Health is a number.
predictor.dataOf<Block>(block).health = "full";

// @ts-expect-error A world is not a list of bodies.
predictor.addRule({ others: world, onHit() {} });
