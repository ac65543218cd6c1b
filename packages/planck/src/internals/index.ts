export * from "./queries.js";
export type * from "./values.js";
export type * from "./world.js";
