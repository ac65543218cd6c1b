import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { alias } from "../vitest.config.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here("."),
  base: "./",
  resolve: { alias },
  build: {
    // Phaser is one large module, and only its own page loads it.
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { input: [here("index.html"), here("phaser.html"), here("slingshot.html")] },
  },
});
