// Makes the script-tag files from tsc's output. Usage: node scripts/bundle.js [package folder]
import { basename, dirname } from "node:path";
import { build } from "vite";
import { SCRIPT_BUILDS } from "./script-builds.js";

const [only] = process.argv.slice(2);

for (const { name, folder, entry, file } of SCRIPT_BUILDS) {
  if (only && folder !== only) continue;
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    build: {
      target: "es2022",
      outDir: dirname(file),
      emptyOutDir: false,
      lib: { entry, name: `truearc.${name}`, formats: ["iife"], fileName: () => basename(file) },
      rolldownOptions: {
        external: ["matter-js"],
        output: {
          globals: { "matter-js": "Matter" },
          // Each adapter keeps its own namespace, and the last one loaded is also `truearc` itself.
          footer: `Object.assign(truearc, truearc.${name});`,
        },
      },
    },
  });
}
