// What the author of an adapter needs: the interface to implement, and the parts that adapters share.
export type * from "./engine.js";
export { fail, reject } from "./error.js";
export { MATTER_BASE_DELTA } from "./flight/scheme.js";
export type { Push, Stepper } from "./flight/stepper.js";
export type { Kinematics, Track } from "./flight/track.js";
export { optional, readPositive } from "./input.js";
export { creepLeeway, withCreep } from "./kit/box.js";
export { boxTree } from "./kit/box-tree.js";
export { checkBody, checkNumbers, readTimestep } from "./kit/checks.js";
export { hash } from "./kit/hash.js";
export { type ListenerTable, listen } from "./kit/listen.js";
export { clone, deepClone, engineClass } from "./kit/objects.js";
export { byEnds, gather, inOrder, insertByEdge, ranker } from "./kit/order.js";
export { Twins } from "./kit/twins.js";
export type { Launched } from "./launch.js";
export { bindPredictor } from "./predictor.js";
export { ZERO } from "./vector.js";
export { placed } from "./world/outline.js";
