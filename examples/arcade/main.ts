// Runs the game and shows its source. The game does not need this.
import { showSource } from "../source-panel.ts";
import { game } from "./slingshot.ts";
import source from "./slingshot.ts?raw";

showSource({ file: "arcade/slingshot.ts", source, engine: "phaser", adapter: "arcade" });

// For the browser's console.
Object.assign(window, { game });
