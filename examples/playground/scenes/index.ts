import type { Scene } from "../stage/scene.ts";
import { aim } from "./aim.ts";
import { artillery } from "./artillery.ts";
import { basketball } from "./basketball.ts";
import { level } from "./level.ts";
import { pegs } from "./pegs.ts";
import { platform } from "./platform.ts";
import { plinko } from "./plinko.ts";
import { pool } from "./pool.ts";
import { pot } from "./pot.ts";
import { slingshot } from "./slingshot.ts";
import { sweep } from "./sweep.ts";
import { tower } from "./tower.ts";

/** Each scene under the name of its file, in the order of the page's list. */
export const scenes: Record<string, Scene> = {
  slingshot,
  level,
  aim,
  pegs,
  tower,
  pool,
  pot,
  artillery,
  basketball,
  plinko,
  sweep,
  platform,
};
