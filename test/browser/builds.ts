import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    builds: string;
  }
}

/** Gives a run one folder for its builds of the examples, so that its test files share them. */
export default function setUp(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "truearc-examples-"));
  project.provide("builds", folder);
  project.onTestsRerun(() => rmSync(folder, { recursive: true, force: true }));
  return () => rmSync(folder, { recursive: true, force: true });
}
