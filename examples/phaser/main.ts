import Phaser from "phaser";
import { SlingshotScene } from "./slingshot-scene.ts";

const game = new Phaser.Game({
  type: Phaser.AUTO,
  parent: "screen",
  width: 900,
  height: 600,
  backgroundColor: "#19274f",
  audio: { noAudio: true },
  physics: { default: "matter", matter: { gravity: { x: 0, y: 1 } } },
  scene: SlingshotScene,
});

// For the browser's console.
Object.assign(window, { game });
