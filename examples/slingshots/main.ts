// Runs the file of ./engines that the URL names, and shows its source. The games do not need this.
import { create } from "../playground/page/dom.ts";
import { showSource } from "../source-panel.ts";

const games = import.meta.glob("./engines/*.ts");
const sources = import.meta.glob<string>("./engines/*.ts", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The npm package of each game's engine. */
const ENGINES: Record<string, string> = {
  planck: "planck",
  matter: "matter-js",
  p2: "p2-es",
  rapier: "@dimforge/rapier2d-compat",
};

const names = Object.keys(ENGINES);
const asked = new URLSearchParams(location.search).get("engine");
const chosen = names.find((name) => name === asked) ?? "planck";

for (const name of names) {
  const link = { href: `?engine=${name}`, ariaCurrent: name === chosen ? "page" : null };
  document.querySelector("nav")?.append(create("a", link, name));
}
const file = `engines/${chosen}.ts`;
showSource({
  file: `slingshots/${file}`,
  source: sources[`./${file}`],
  engine: ENGINES[chosen],
  adapter: chosen,
});
await games[`./${file}`]();
