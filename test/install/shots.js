// One shot per engine, written as a game would write it. Each takes the engine's module and the
// adapter's, and returns the predicted positions beside the real ones. The file imports nothing,
// so the same shots run through `import`, `require` and script tags.

const STEPS = 120;

/** Predicts a launch, then plays it. `step` advances the engine and returns the body's [x, y]. */
function play(predictor, body, velocity, step) {
  const path = predictor.predict(body, { velocity, steps: STEPS });
  predictor.launch(body, { velocity });
  return {
    hits: path.hits.length,
    predicted: Array.from(path.xy.subarray(2)),
    real: Array.from({ length: STEPS }, step).flat(),
    refusal: refusalOf(() => predictor.dataOf(body)),
  };
}

function refusalOf(call) {
  try {
    call();
  } catch (error) {
    return error.message;
  }
}

export function planck({ World, Box, Circle }, { createPredictor }, velocity = { x: 4, y: 3 }) {
  const world = new World({ gravity: { x: 0, y: -10 } });
  world.createBody().createFixture(new Box(200, 0.5));
  const ball = world.createDynamicBody({ position: { x: 0, y: 3 }, linearDamping: 0.1 });
  ball.createFixture(new Circle(0.25), { density: 1, restitution: 0.6 });
  return play(createPredictor(world, { timestep: 1 / 60 }), ball, velocity, () => {
    world.step(1 / 60);
    const { x, y } = ball.getWorldCenter();
    return [x, y];
  });
}

/** `import` and `require` load separate copies of planck, and only the game's has this setting. */
export function planckCapped(engine, adapter) {
  engine.Settings.maxTranslation = 0.25;
  return planck(engine, adapter, { x: 40, y: -10 });
}

export function matter({ Engine, Bodies, Composite }, { createPredictor }) {
  const engine = Engine.create();
  const ball = Bodies.circle(100, 300, 10, { restitution: 0.6 });
  Composite.add(engine.world, [Bodies.rectangle(400, 500, 4000, 40, { isStatic: true }), ball]);
  return play(createPredictor(engine, { timestep: 1000 / 60 }), ball, { x: 4, y: -3 }, () => {
    Engine.update(engine, 1000 / 60);
    return [ball.position.x, ball.position.y];
  });
}

export function p2({ World, Body, Plane, Circle }, { createPredictor }) {
  const world = new World({ gravity: [0, -10] });
  world.defaultContactMaterial.restitution = 0.6;
  const ground = new Body();
  ground.addShape(new Plane());
  world.addBody(ground);
  const ball = new Body({ mass: 1, position: [0, 3] });
  ball.addShape(new Circle({ radius: 0.25 }));
  world.addBody(ball);
  return play(createPredictor(world, { timestep: 1 / 60 }), ball, [4, 3], () => {
    world.step(1 / 60);
    return Array.from(ball.position);
  });
}

/** Phaser as a whole runs only in a browser. */
function startScene({ Game, CANVAS }, physics) {
  return new Promise((resolve) => {
    new Game({
      type: CANVAS,
      audio: { noAudio: true },
      physics,
      scene: {
        create() {
          resolve(this);
        },
      },
    });
  });
}

export async function phaser(Phaser, { createPredictor }) {
  const scene = await startScene(Phaser, { default: "matter", matter: { autoUpdate: false } });
  scene.matter.add.rectangle(400, 500, 4000, 40, { isStatic: true });
  const ball = scene.matter.add.sprite(100, 300, "__DEFAULT").setCircle(10).setBounce(0.6);
  return play(createPredictor(scene, { timestep: 1000 / 60 }), ball, { x: 4, y: -3 }, () => {
    scene.matter.world.step(1000 / 60);
    return [ball.body.position.x, ball.body.position.y];
  });
}

/** Takes the headless scenes of test/support, which are made of the installed Phaser's own classes. */
export function arcade({ arcadeScene, loadArcade }, { createPredictor }) {
  const scene = arcadeScene(loadArcade("phaser"), { gravity: { y: 300 } });
  const ball = scene.disc(100, 300, 10);
  ball.body.setBounce(0.6);
  scene.physics.add.collider(ball, scene.box(400, 400, 4000, 40, true));
  return play(createPredictor(scene), ball, { x: 120, y: -90 }, () => {
    scene.frame();
    return [ball.body.center.x, ball.body.center.y];
  });
}

export async function arcadeInBrowser(Phaser, { createPredictor }) {
  const scene = await startScene(Phaser, { default: "arcade", arcade: { gravity: { y: 300 } } });
  const { add, world } = scene.physics;
  const ball = add.sprite(100, 300, "__DEFAULT").setCircle(10).setBounce(0.6);
  add.collider(ball, add.existing(scene.add.zone(400, 400, 4000, 40), true));
  return play(createPredictor(scene), ball, { x: 120, y: -90 }, () => {
    world.update(0, 1000 / 60);
    world.postUpdate();
    return [ball.body.center.x, ball.body.center.y];
  });
}

/** The compat builds have to be initialised, and the bundler build has no need of it. */
export async function rapier(RAPIER, { createPredictor }) {
  await RAPIER.init?.();
  const { World, RigidBodyDesc, ColliderDesc } = RAPIER;
  const world = new World({ x: 0, y: -10 });
  world.createCollider(ColliderDesc.cuboid(200, 0.5));
  const ball = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(0, 3));
  world.createCollider(ColliderDesc.ball(0.25).setRestitution(1.2), ball);
  return play(createPredictor(world, { rapier: RAPIER }), ball, { x: 4, y: 3 }, () => {
    world.step();
    const { x, y } = ball.translation();
    return [x, y];
  });
}
