// Runs the game and shows its source. The game does not need this.
import { setText } from "../playground/page/dom.ts";
import { game } from "./slingshot.ts";
import source from "./slingshot.ts?raw";

setText("source", source);

// For the browser's console.
Object.assign(window, { game });
