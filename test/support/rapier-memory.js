import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** A copy of Rapier with WASM memory of its own. The module does not show that, so it is caught as it is made. */
export async function loadWithMemory() {
  const file = require.resolve("@dimforge/rapier2d-compat");
  delete require.cache[file];
  const rapier = require(file);
  const { instantiate } = WebAssembly;
  let memory;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    // Node may make an instance of its own meanwhile, from a module and not from bytes.
    memory = made.instance?.exports.memory ?? memory;
    return made;
  };
  await rapier.init().finally(() => Object.assign(WebAssembly, { instantiate }));
  return { rapier, bytes: () => memory.buffer.byteLength };
}
