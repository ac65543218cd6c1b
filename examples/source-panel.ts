import { version } from "../packages/core/package.json";
import { create, element } from "./playground/page/dom.ts";

/** A game that is all in one file. */
export interface Listing {
  /** Its path under examples/. */
  file: string;
  source: string;
  /** The engine's npm package. */
  engine: string;
  /** The adapter's name, as in `@truearc/planck`. */
  adapter: string;
}

/** Some code under a caption, with a button that copies it. */
function block(id: string, caption: string, text: string): HTMLElement {
  const code = create("code", { id }, text);
  const button = create("button", { type: "button", id: `copy-${id}`, ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // A browser may refuse, and gives a page that is not on https no clipboard at all.
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected: copy it by hand";
    }
  };
  button.onblur = () => button.replaceChildren("Copy");
  const title = create("span", { id: `${id}-caption` }, caption);
  return create("figure", {}, create("figcaption", {}, title, button), create("pre", {}, code));
}

/** Ends the page with the game's source, and the commands that install what it imports. */
export function showSource({ file, source, engine, adapter }: Listing): void {
  const tarballs = ["truearc", `truearc-${adapter}`].map(
    (name) => `../truearc/${name}-${version}.tgz`,
  );
  const commands = [
    "(cd ../truearc && npm ci && npm pack -w packages)",
    `npm install ${engine} ${tarballs.join(" ")}`,
  ];
  element("screen").append(
    block("install", "In your game's folder, beside a checkout of truearc", commands.join("\n")),
    block("source", `examples/${file}`, source),
  );
}
