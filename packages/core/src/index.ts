export type { PredictorOptions } from "./adapter/checks.js";
export type { AimOptions, Hint, ShotOptions, Spread, Target } from "./aim/options.js";
export type {
  AdvanceOptions,
  Found,
  FoundBy,
  FoundData,
  Search,
  SearchMiss,
  SearchOptions,
} from "./aim/search/options.js";
export type {
  By,
  Closest,
  Miss,
  MissData,
  MissReason,
  Shot,
  ShotBy,
  ShotData,
} from "./aim/shot.js";
export { createFlight, type FlightStart } from "./flight/create-flight.js";
export type { Doubt, DoubtCause, DoubtData } from "./flight/doubt.js";
export type { Drift, DriftCause } from "./flight/drift.js";
export { matterScheme, p2Scheme, planckScheme, rapierScheme } from "./flight/engine-schemes.js";
export type { Flight } from "./flight/flight.js";
export type { Line } from "./flight/line.js";
export type { Scheme } from "./flight/scheme.js";
export type { ForceEachStep } from "./flight/stepper.js";
export type { State } from "./flight/track.js";
export { type ErrorCode, TruearcError } from "./input/error.js";
export type { Launch, Pose } from "./input/launch.js";
export type { Span } from "./input/span.js";
export { type View, type ViewportOptions, viewport } from "./input/viewport.js";
export type { FlightOptions, LitePredictor } from "./lite-predictor.js";
export type { Follower } from "./live/follow/follow.js";
export type { FollowOptions } from "./live/follow/plan.js";
export type { Measurable, Route } from "./live/follow/route.js";
export type { Vec, VecLike } from "./math/vector.js";
export type { Contact, ContactRule } from "./predict/contact-rule.js";
export type { PathOptions, PredictOptions, WorldOptions } from "./predict/options.js";
export type { EndedBy, Hit, HitData, Path, PathData, Removal } from "./predict/path.js";
export type { PointsOptions } from "./predict/path-points.js";
export type { Predictor } from "./predictor.js";
export type {
  Actor,
  Bodies,
  Rule,
  RuleContact,
  RuleData,
  RuleHit,
  RuleWorld,
} from "./rules/rule.js";
