// A whole Phaser.Game in Node, with its own scene loop, tweens, timers and groups. Tests play its frames by hand.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";

const require = createRequire(import.meta.url);

export const FRAME = 1000 / 60;

/** The game's time in ms. Tweens read it from `Date.now`. */
let clock = 0;

/** An object that accepts any call or setting that it has no answer for. */
function lenient(known = {}) {
  return new Proxy(known, { get: (own, key) => (key in own ? own[key] : () => {}) });
}

/** As much of a browser as Phaser needs in order to boot. Every image is 32 px square. */
function fakeBrowser() {
  const pixels = () => ({ data: [0, 0, 0, 0] });
  const element = () =>
    lenient({
      style: {},
      parentNode: lenient(),
      parentElement: undefined,
      getContext: (kind) =>
        kind === "2d" ? lenient({ getImageData: pixels, createImageData: pixels }) : null,
      getBoundingClientRect: () => ({ left: 0, top: 0, width: 800, height: 600 }),
    });
  const document = {
    readyState: "complete",
    createElement: element,
    documentElement: { clientLeft: 0, clientTop: 0 },
    body: element(),
    addEventListener() {},
    removeEventListener() {},
  };
  const browser = {
    document,
    navigator: { userAgent: "", appVersion: "" },
    screen: {},
    performance: { now: () => clock },
    Date: class extends Date {
      static now = () => clock;
    },
    Image: class {
      width = 32;
      height = 32;
      set src(_url) {
        setTimeout(() => this.onload?.());
      }
    },
    HTMLCanvasElement: class {},
    HTMLVideoElement: class {},
    Element: class {},
    addEventListener() {},
    removeEventListener() {},
    requestAnimationFrame() {},
    cancelAnimationFrame() {},
    setTimeout,
    clearTimeout,
  };
  const window = { ...browser };
  return { ...browser, window, self: window, globalThis: window };
}

const loaded = new Map();

/** The Phaser of a package, such as "phaser" or "phaser-3". It sees a browser of its own, so no global changes. */
export function loadPhaser(folder) {
  if (!loaded.has(folder)) {
    const filename = `${dirname(require.resolve(`${folder}/package.json`))}/dist/phaser.js`;
    const module = { exports: {} };
    const scope = { ...fakeBrowser(), module, exports: module.exports };
    const source = readFileSync(filename, "utf8");
    compileFunction(source, Object.keys(scope), { filename })(...Object.values(scope));
    loaded.set(folder, module.exports);
  }
  return loaded.get(folder);
}

/**
 * Boots a game with one scene, which calls its `onCreate` after a restart and its `onUpdate` in each frame, if it
 * has them. `physics` is the game's config of that name. `frame` plays one frame of so many ms.
 */
export async function bootPhaser(
  folder = "phaser",
  physics = { default: "arcade", arcade: { gravity: { x: 0, y: 300 } } },
) {
  const Phaser = loadPhaser(folder);
  const game = await new Promise((postBoot) => {
    new Phaser.Game({
      type: Phaser.HEADLESS,
      width: 800,
      height: 600,
      banner: false,
      audio: { noAudio: true },
      input: { keyboard: false, mouse: false, touch: false },
      physics,
      scene: {
        create() {
          this.onCreate?.();
        },
        update(time, delta) {
          this.onUpdate?.(time, delta);
        },
      },
      callbacks: { postBoot },
    });
  });
  const [scene] = game.scene.scenes;
  let time = clock;
  const frame = (delta = FRAME) => {
    // Each game keeps its own time, so that two can take turns.
    clock = time += delta;
    game.headlessStep(time, delta);
  };
  return { Phaser, game, scene, frame };
}
