// A whole Phaser game, written as for script tags. It runs on the browser's own frames.

const STEPS = 120;

/** A walled room of 20 by 12 tiles, with ledges. Tile 1 is solid. */
const TILES = Array.from({ length: 12 }, (_, row) =>
  Array.from({ length: 20 }, (_, column) => {
    const wall = row % 11 === 0 || column % 19 === 0;
    return wall || (row === 7 && column % 7 > 3) ? 1 : -1;
  }),
);

function build(scene) {
  scene.textures.createCanvas("tiles", 64, 32);
  const map = scene.make.tilemap({ data: TILES, tileWidth: 32, tileHeight: 32 });
  const layer = map.createLayer(0, map.addTilesetImage("tiles")).setCollision(1);
  const ball = scene.physics.add
    .sprite(90, 200, "__DEFAULT")
    .setScale(0.6)
    .setBounce(0.8)
    .setDragX(30);
  const crates = scene.physics.add.group({ dragX: 100 });
  for (const x of [400, 440]) crates.create(x, 336, "__DEFAULT");
  const tiles = [];
  scene.physics.add.collider(ball, layer, (_, tile) => tiles.push(tile));
  scene.physics.add.collider(crates, [layer, ball, crates]);
  return { ball, tiles };
}

/** Aims at a ledge from `update`, previews in every frame, and gives the predicted centres beside the real ones. */
export function play(Phaser, { createPredictor }, options) {
  return new Promise((resolve) => {
    let level;
    let predictor;
    let path;
    let frames = 0;
    const real = [];

    function create() {
      level = build(this);
      predictor = createPredictor(this, { trustListeners: true, ...options });
      this.physics.world.on(
        "worldstep",
        () => path && real.push(level.ball.body.center.x, level.ball.body.center.y),
      );
    }

    function update() {
      const { ball, tiles } = level;
      predictor.predict(ball, { velocity: [frames, -200] });
      if (++frames === 10) {
        const shot = predictor.aim(ball, { x: 400, y: 7 * 32 }, { from: [90, 200] });
        path = predictor.predict(ball, { ...shot, steps: STEPS });
        tiles.length = 0;
        predictor.launch(ball, shot);
      }
      if (real.length < 2 * STEPS) return;
      const [{ body }] = path.hits;
      resolve({
        hits: path.hits.length,
        exactSteps: path.exactSteps,
        tile: body instanceof Phaser.Tilemaps.Tile && body === tiles[0] && [body.x, body.y],
        predicted: Array.from(path.xy.subarray(2)),
        real: real.slice(0, 2 * STEPS),
      });
      this.scene.stop();
    }

    new Phaser.Game({
      type: Phaser.CANVAS,
      audio: { noAudio: true },
      physics: { default: "arcade", arcade: { gravity: { y: 600 } } },
      scene: { create, update },
    });
  });
}
