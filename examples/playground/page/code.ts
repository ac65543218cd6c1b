import { create, element, setText } from "./dom.ts";

const sources = import.meta.glob<string>("../scenes/**/*.ts", {
  query: "?raw",
  import: "default",
  eager: true,
});

const REGION = /^( *)\/\/ #region truearc\n([\s\S]*?)\n *\/\/ #endregion/gm;
const PART = /from "\.\/(parts\/.*)"/g;
const MARKER = /^ *\/\/ #(end)?region.*\n/gm;

/** Splitting on this leaves comments and truearc's names at the odd indices. */
const HIGHLIGHT = /(\/\/.*|predictor\.\w+|path\.(?:points|apex|hits|others|removed|at)\b)/;

/** The parts of a source file that are marked as truearc's, without their indentation. */
function excerpt(source: string): string {
  return [...source.matchAll(REGION)]
    .map(([, indent, lines]) => lines.replace(new RegExp(`^${indent}`, "gm"), ""))
    .join("\n\n");
}

function write(id: string, code: string): void {
  const pieces = code
    .split(HIGHLIGHT)
    .map((text, i) => (i % 2 ? create(text.startsWith("//") ? "i" : "b", {}, text) : text));
  element(id).replaceChildren(...pieces);
}

/** Shows the code that a scene really runs, with that of the parts that it imports. */
export function showCode(scene: string, adapter: string): void {
  const source = sources[`../scenes/${scene}.ts`];
  const parts = [...source.matchAll(PART)].map(([, file]) => sources[`../scenes/${file}`]);
  write("excerpt", excerpt([...parts, source].join("\n")));
  write("source", source.replace(MARKER, ""));
  setText("file", `${scene}.ts`);
  setText("adapter", adapter);
}
