import { engineClass, fail } from "truearc/adapter";
import type { World } from "./internals.js";
import { isPhasers } from "./overrides.js";

interface Namespace {
  VERSION?: string;
  Physics?: { Arcade?: { World?: unknown } };
}

/** The version of a world's Phaser. Only a Phaser that has made itself a global tells it, as Phaser 3 does. */
function versionOf(World: unknown): string | undefined {
  const { Phaser } = globalThis as { Phaser?: Namespace };
  return Phaser?.Physics?.Arcade?.World === World ? Phaser?.VERSION : undefined;
}

/** Refuses a Phaser before 3.90, which steps or separates bodies differently. */
export function checkVersion(world: World): void {
  const World = engineClass(world, "computeVelocity");
  const { prototype } = World;
  const version = versionOf(World);
  const [major, minor] = version?.split(".").map(Number) ?? [];
  const old = version
    ? major === 3 && minor < 90
    : !prototype.singleStep ||
      (isPhasers(prototype, "separate") && !String(prototype.separate).includes("collisionMask"));
  if (!old) return;
  fail(
    "unsupported",
    `Arcade steps differently in Phaser ${version ?? "before 3.90"}. truearc supports 3.90 and 4.`,
  );
}
