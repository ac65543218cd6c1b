import type { Predictor } from "truearc";
import { bindPredictor } from "truearc/adapter";
import { connect, type RapierBody, type RapierOptions, type RapierWorld } from "./connect.js";
import { listenToContacts } from "./live/event-tap.js";
import { fingerprintsOf } from "./recording/fingerprints.js";
import { recorderOf } from "./recording/recorder.js";
import { SideChannels } from "./recording/side-channels.js";
import { Skipper } from "./shadow/skipper.js";

export * from "truearc";
export type { RapierBody, RapierOptions, RapierWorld };

export type RapierPredictor<W extends RapierWorld = RapierWorld> = Predictor<RapierBody<W>>;

/** Makes a predictor for a live Rapier world. Lengths are in the world's units and times in seconds. */
export function createPredictor<W extends RapierWorld>(
  world: W,
  options: RapierOptions<W>,
): RapierPredictor<W> {
  const adapter = connect(world, options, {
    fingerprintsOf,
    recorderOf,
    sideChannelsOf: (shadow) => new SideChannels(shadow),
    skipperOf: Skipper.of,
    listenToContacts,
  });
  return bindPredictor(adapter, options);
}
