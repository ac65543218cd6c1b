// Makes the script-tag files from tsc's output. Usage: node scripts/bundle.js [package folder]
import { basename, dirname } from "node:path";
import { build } from "vite";
import { SCRIPT_BUILDS } from "./script-builds.js";

/** The modules that only the full entries need. The linter sees single imports, and this sees all that they lead to. */
const FULL_ONLY =
  /\/dist\/(.*\/)?(recordings?\/|kept\/|aim\/|follow\/|rules\/(?!body-list|contact-log)|predictor\.js)/;

const [only] = process.argv.slice(2);

for (const { name, folder, lite, entry, file } of SCRIPT_BUILDS) {
  if (only && folder !== only) continue;
  const [{ output }] = await build({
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
          strict: true,
          topLevelVar: false,
          // Each adapter keeps its own namespace, and the last one loaded is also `truearc` itself.
          footer: `Object.assign(truearc, truearc.${name});`,
        },
      },
    },
  });
  const strays = Object.entries(output[0].modules)
    .filter(([path, { renderedLength }]) => lite && renderedLength && FULL_ONLY.test(path))
    .map(([path]) => path);
  if (strays.length) {
    console.error(`${basename(file)} holds code of the full entry:\n${strays.join("\n")}`);
    process.exitCode = 1;
  }
}
