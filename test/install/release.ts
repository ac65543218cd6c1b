// Global setup: makes what a user would get from the working tree, in a folder outside the checkout.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { TestProject } from "vitest/node";
import { install, run } from "./run.js";

declare module "vitest" {
  interface ProvidedContext {
    /** A temporary folder that holds the tarballs. */
    release: string;
    /** A project with nothing in it but truearc, installed from a git URL. */
    gitProject: string;
    /** A git repository that holds the working tree. */
    repository: string;
  }
}

/** Commits the working tree to a new repository, so that edits are tested before they are committed. */
async function snapshot(repository: string): Promise<void> {
  const files = await run(".", "git", "ls-files", "-z", "-co", "--exclude-standard");
  for (const file of files.split("\0").filter(existsSync)) cpSync(file, join(repository, file));
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  await run(repository, "git", "init", "--initial-branch", "main");
  await run(repository, "git", "add", ".");
  await run(repository, "git", ...identity, "commit", "--no-gpg-sign", "-m", "Snapshot");
}

export default async function setup(project: TestProject): Promise<() => void> {
  const release = mkdtempSync(join(tmpdir(), "truearc-"));
  await run(".", "npm", "pack", "-w", "packages", "--pack-destination", release);

  // A git install fetches every dev dependency and builds, so it is done once and copied per game.
  const repository = join(release, "repository");
  const gitProject = join(release, "from-git");
  await snapshot(repository);
  mkdirSync(gitProject);
  writeFileSync(join(gitProject, "package.json"), "{}");
  await install(gitProject, `git+${pathToFileURL(repository)}`);

  project.provide("release", release);
  project.provide("gitProject", gitProject);
  project.provide("repository", repository);
  return () => rmSync(release, { recursive: true });
}
