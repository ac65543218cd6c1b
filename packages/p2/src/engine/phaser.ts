// What Phaser CE puts around p2, as it is at run time.

/** Phaser's listeners for a whole world, or for one body. */
export type Signals = Record<"onBeginContact" | "onEndContact", { getNumListeners(): number }>;

/** A `Phaser.Physics.P2.Body`. Its impact callbacks are kept by the other body's id, and by collision group. */
export interface PhaserBody extends Signals {
  _bodyCallbacks: Record<number, unknown>;
  _groupCallbacks: Record<number, unknown>;
}

/** `game.physics.p2`. */
export interface PhaserPhysics extends Signals {
  world: unknown;
  frameRate: number;
  useElapsedTime: boolean;
  postBroadphaseCallback: unknown;
  /** The bodies of killed sprites. Phaser takes them out as the next frame begins. */
  _toRemove: unknown[];
}

export function asPhaser(value: unknown): PhaserPhysics | undefined {
  const physics = value as PhaserPhysics | undefined;
  return physics?.frameRate && physics.world ? physics : undefined;
}
