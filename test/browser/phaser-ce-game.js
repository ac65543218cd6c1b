// Runs in a page with Phaser CE: a ball is thrown at a chain that has each kind of constraint and spring.
import { createPredictor, viewport } from "@truearc/p2";

const STEPS = 150;

function level(game) {
  game.physics.startSystem(globalThis.Phaser.Physics.P2JS);
  const { p2 } = game.physics;
  p2.gravity.y = 400;
  p2.restitution = 0.4;
  const sprite = (name, x, y) => {
    const made = Object.assign(game.add.sprite(x, y), { name });
    p2.enable(made);
    return made;
  };
  const hook = sprite("hook", 400, 60);
  hook.body.static = true;
  const links = [1, 2, 3, 4, 5, 6].map((i) => sprite("link", 400, 60 + 50 * i));
  p2.createRevoluteConstraint(hook, [0, 25], links[0], [0, -25]);
  p2.createDistanceConstraint(links[0], links[1], 50);
  p2.createLockConstraint(links[1], links[2], [0, -50]);
  p2.createPrismaticConstraint(links[2], links[3], true, [0, 0], [0, 0], [0, 1]).setLimits(-3, 3);
  p2.createGearConstraint(links[4], links[5], 0, 2);
  p2.createSpring(links[3], links[4], 50, 60, 1);
  p2.createRotationalSpring(links[3], links[4], 0, 20, 1);
  const ball = sprite("ball", 100, 400);
  ball.body.setCircle(14);
  return { p2, ball, links };
}

function shoot(game) {
  const { p2, ball, links } = level(game);
  const frame = () => game.updateLogic(1 / 60);
  const predictor = createPredictor(p2);
  const view = viewport({ scale: -20 });

  const gear = globalThis.p2.GearConstraint.prototype;
  const { update } = gear;
  let upkeep;
  gear.update = function () {
    upkeep++;
    update.call(this);
  };
  for (let i = 0; i < 20; i++) {
    frame();
    upkeep = 0;
    predictor.predict(ball, { from: view.toWorld([100, 100]), velocity: [0, i / 20], steps: 20 });
  }
  gear.update = update;

  let ruleCalls = 0;
  predictor.addRule({
    bodies: [ball.body],
    beforeStep(self, world) {
      self.applyForce([-0.5, 0]);
      if (world.live) ruleCalls++;
    },
  });
  const launch = { velocity: [-22, 14], steps: STEPS, also: links };
  const path = predictor.predict(ball, launch);
  const nameOf = (body) => body.parent?.sprite.name ?? "bounds";
  const eventOf = ({ message }) => message.split(" ")[2];
  const doubted = () => [...new Set(predictor.predict(ball, launch).doubts.map(eventOf))];
  p2.setImpactEvents(true);
  const doubts = [doubted()];
  for (const link of links) ball.body.createBodyCallback(link, () => {});
  doubts.push(doubted());
  p2.setImpactEvents(false);
  ball.body.onEndContact.add(() => {});
  doubts.push(doubted());
  ball.body.onEndContact.removeAll();
  p2.setPostBroadphaseCallback(() => true);
  doubts.push(doubted());
  p2.setPostBroadphaseCallback(null);
  const struck = [];
  ball.body.onBeginContact.add((_, other) => struck.push(nameOf(other)));
  predictor.launch(ball, launch);
  const real = [...ball.body.data.position];
  for (let step = 0; step < STEPS; step++) {
    frame();
    real.push(...ball.body.data.position);
  }
  const calls = ruleCalls;
  const end = view.toScreen(path.at(STEPS).position);
  const offScreen = Math.hypot(end.x - ball.x, end.y - ball.y);
  links[5].kill();
  const afterKill = [predictor.predict(ball, { steps: 5 }).exactSteps];
  p2.removeConstraint(p2.world.constraints.at(-1));
  frame();
  afterKill.push(predictor.predict(ball, { steps: 5 }).exactSteps);
  return {
    afterKill,
    doubts,
    foreseen: [...path.xy],
    real,
    exactSteps: path.exactSteps,
    hits: path.hits.map(({ body }) => nameOf(body)),
    struck,
    offScreen,
    ruleCalls: calls,
    upkeep,
  };
}

export function play() {
  const { Phaser } = globalThis;
  return new Promise((resolve, reject) => {
    const state = {
      create(game) {
        game.raf.stop();
        // Phaser is still in the middle of its own frame.
        Promise.resolve(game).then(shoot).then(resolve, reject);
      },
    };
    new Phaser.Game({
      width: 800,
      height: 600,
      renderer: Phaser.CANVAS,
      state,
      enableDebug: false,
    });
  });
}
