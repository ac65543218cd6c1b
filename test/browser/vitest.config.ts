import { defineConfig } from "vitest/config";
import { alias } from "../../vitest.config.js";

export default defineConfig({
  resolve: { alias },
  test: {
    include: ["test/browser/**/*.test.ts"],
    globalSetup: ["test/browser/builds.ts"],
    chaiConfig: { truncateThreshold: 400 },
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
