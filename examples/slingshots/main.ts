// Runs the file of ./engines that the URL names, and shows its source. The games do not need this.
import { create, setText } from "../playground/page/dom.ts";

const games = import.meta.glob("./engines/*.ts");
const sources = import.meta.glob<string>("./engines/*.ts", {
  query: "?raw",
  import: "default",
  eager: true,
});

const names = Object.keys(games).map((file) => file.slice("./engines/".length, -".ts".length));
const asked = new URLSearchParams(location.search).get("engine");
const chosen = names.find((name) => name === asked) ?? "planck";

for (const name of names) {
  const link = { href: `?engine=${name}`, ariaCurrent: name === chosen ? "page" : null };
  document.querySelector("nav")?.append(create("a", link, name));
}
setText("source", sources[`./engines/${chosen}.ts`]);
await games[`./engines/${chosen}.ts`]();
