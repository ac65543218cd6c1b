// Runs page.js in Chromium.
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

const file = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A page's clock is coarse unless it is served with these. */
const ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

/** Gives `use` a function that opens a new page. That in turn gives one that calls an export of page.js there. */
export async function inChromium(use) {
  const { build, runnerImport } = await import("vite");
  const [{ output }] = await build({
    configFile: false,
    logLevel: "error",
    define: { "process.env.SCALE": "1" },
    resolve: { alias: { "./measure.js": file("page-measure.js") } },
    build: { write: false, lib: { entry: file("page.js"), formats: ["es"] } },
  });
  const { module } = await runnerImport(file("../test/browser/chromium.ts"));
  const browser = await module.launchChromium();
  const server = createServer(({ url }, response) => {
    const code = output.find(({ fileName }) => `/${fileName}` === url)?.code;
    response.writeHead(200, {
      ...ISOLATED,
      "Content-Type": code ? "text/javascript" : "text/html",
    });
    response.end(code);
  });
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    return await use(async () => {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      await page.evaluate(`import("/${output[0].fileName}").then((all) => (window.bench = all))`);
      return (...call) => page.evaluate(([name, ...args]) => globalThis.bench[name](...args), call);
    });
  } finally {
    await browser.close();
    server.close();
  }
}
