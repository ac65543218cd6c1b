// Random tweens in a real Phaser.Game.
import { createPredictor as onArcade } from "@truearc/arcade";
import { createPredictor as onMatter } from "@truearc/matter/phaser";
import { bootPhaser } from "../support/headless-phaser.js";
import { seeded } from "../support/random.js";
import { follow } from "./tally.js";

const PIXELS = 40;

const physics = {
  arcade: {
    config: { arcade: { gravity: { x: 0, y: 400 } } },
    createPredictor: onArcade,
    speedUnit: 1,
    ball: (scene) => scene.physics.add.image(400, 0, "__DEFAULT").setBounce(0.6),
    platform(scene, ball, x, y, random) {
      const fixed = random.chance(0.5);
      const sprite = scene.physics.add.existing(scene.add.rectangle(x, y, 120, 20), fixed);
      if (!fixed) sprite.body.setImmovable(true).setAllowGravity(false);
      scene.physics.add.collider(ball, sprite);
      return { targets: sprite, onUpdate: () => fixed && sprite.body.updateFromGameObject() };
    },
    afterStep: (scene, listener) => scene.physics.world.on("worldstep", listener),
    centre: ({ body }) => body.center.clone(),
  },
  matter: {
    config: { matter: { gravity: { x: 0, y: 0.4 } } },
    createPredictor: onMatter,
    speedUnit: 1 / 60,
    ball: (scene) => scene.matter.add.image(400, 0, "__DEFAULT").setCircle(12).setBounce(0.6),
    platform: (scene, _, x, y) => ({
      targets: scene.matter.add.gameObject(scene.add.rectangle(x, y, 120, 20), { isStatic: true }),
    }),
    afterStep: (scene, listener) => scene.matter.world.on("afterupdate", listener),
    centre: ({ body }) => ({ ...body.position }),
  },
};

export const KINDS = Object.keys(physics);

export async function playTweens(kind, seed, flights, tally) {
  const random = seeded(seed);
  const own = physics[kind];
  const { scene, frame } = await bootPhaser("phaser", { default: kind, ...own.config });
  const ball = own.ball(scene);
  const platforms = Array.from({ length: 5 }, (_, i) =>
    own.platform(scene, ball, random.between(100, 700), 200 + 80 * i, random),
  );
  const predictor = own.createPredictor(scene, { onDrift: () => tally.drifts++ });
  const centres = [];
  own.afterStep(scene, () => centres.push(own.centre(ball)));
  const step = () => {
    while (!centres.length) frame();
    return centres.shift();
  };

  step();
  for (let flight = 0; flight < flights; flight++) {
    const platform = random.pick(platforms);
    scene.tweens.killTweensOf(platform.targets);
    scene.tweens.add({
      ...platform,
      [random.pick(["x", "x", "y"])]: `+=${random.whole(-150, 150)}`,
      duration: random.between(400, 2500),
      delay: random.pick([0, 0, 300]),
      ease: random.pick(["Linear", "Sine.easeInOut", "Back.easeOut"]),
      yoyo: random.chance(0.7),
      repeat: random.pick([0, 1, -1]),
    });
    for (let wait = random.pick([0, 1, 30]); wait || centres.length; wait = Math.max(wait - 1, 0))
      step();
    const launch = {
      from: [random.between(100, 700), random.between(50, 150)],
      velocity: [random.between(-200, 200) * own.speedUnit, 0],
      steps: 90,
    };
    const path = predictor.predict(ball, launch);
    predictor.launch(ball, launch);
    follow(path, tally, `seed ${seed}, flight ${flight}`, PIXELS, step);
  }
  predictor.dispose();
}
