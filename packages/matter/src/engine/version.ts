import { fail } from "truearc/adapter";
import { allBodies } from "./composites.js";
import { type Engine, isVersion20 } from "./internals.js";

/** Refuses a Matter that steps differently, and an engine that another Matter made. */
export function checkVersion(engine: Engine, version: string): void {
  const [body] = engine.world.bodies;
  if ("wrapBounds" in engine.world || (body && "onCollideWith" in body)) {
    fail(
      "unsupported",
      "This engine is Phaser's. Use createPredictor(scene) from @truearc/matter/phaser.",
    );
  }
  const refuse = (release: string) =>
    fail("unsupported", `matter-js ${release} steps differently. truearc supports 0.19 and 0.20.`);
  if (!/^0\.(19|20)\./.test(version)) refuse(version);
  // The engine is from another copy of Matter, whose version it does not name.
  if (!engine.detector) refuse("before 0.18");
  if (allBodies(engine.world).some((each) => each.deltaTime === undefined)) refuse("0.18");
  if (version.startsWith("0.20") !== isVersion20(engine)) {
    fail(
      "unsupported",
      `This engine was not made by matter-js ${version}. Pass the game's module as { matter }; 0.18 is not supported.`,
    );
  }
}
