// Runs the game and shows its source. The game does not need this.
import { showSource } from "../source-panel.ts";
import { game } from "./slingshot-scene.ts";
import source from "./slingshot-scene.ts?raw";

showSource({ file: "phaser/slingshot-scene.ts", source, engine: "phaser", adapter: "matter" });

// For the browser's console.
Object.assign(window, { game });
