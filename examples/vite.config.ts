import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { alias } from "../vitest.config.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here("."),
  base: "./",
  resolve: { alias },
  build: {
    // Phaser and Rapier are large modules, each loaded only where it is used.
    chunkSizeWarningLimit: 4000,
    rolldownOptions: {
      input: ["index.html", "phaser.html", "arcade.html", "slingshot.html"].map(here),
    },
  },
});
