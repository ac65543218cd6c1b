import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";

/** The parsed package.json of a folder. */
export function manifest(folder: string) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** The tarball that `npm pack` made of a folder under packages/. */
export function tarball(folder: string): string {
  const { name, version } = manifest(join("packages", folder));
  return join(inject("release"), `${name.replace("@", "").replace("/", "-")}-${version}.tgz`);
}
