// Phaser hands positions to the sprites and back, and clears `blocked`, once in a frame. So the second step of a
// frame is not quite the same as a first. This makes it so, and leaves the game what it reads of the whole frame.
import { setVec } from "truearc/adapter";
import { type Body, enabledIn, type Sides, type World } from "../engine/internals.js";
import { steppedCorner } from "../engine/sprite.js";

const SIDES = ["up", "down", "left", "right"] as const;

/** To be called for a world whose sprites have just been given their moves. Only Phaser 3.60 needs it. */
export function keepCorners(world: World): void {
  if (world.singleStep as unknown) return;
  for (const body of enabledIn(world.bodies)) setVec(steppedCorner(body), body.position);
}

/** The round trips between the steps of one frame. */
export class StepSync {
  /** The flags that earlier steps have set. `touching` needs no care, since no step reads it. */
  private flags: [body: Body, blocked: Sides, embedded: boolean][] = [];
  /** The moves that sprites have been given so far. */
  private moves: [body: Body, x: number, y: number][] = [];

  constructor(private readonly world: World) {}

  /** Ends the last step as a frame would. */
  toSprites(): void {
    for (const body of enabledIn(this.world.bodies)) {
      const { _tx, _ty } = body;
      body.postUpdate();
      if (body._tx || body._ty) this.moves.push([body, body._tx, body._ty]);
      // Until the frame ends, these tell of the last one.
      body._tx = _tx;
      body._ty = _ty;
    }
    keepCorners(this.world);
  }

  /** Starts the next as a frame would. */
  fromSprites(delta: number): void {
    for (const body of enabledIn(this.world.bodies)) {
      const { blocked, embedded } = body;
      if (embedded || SIDES.some((side) => blocked[side])) {
        this.flags.push([body, { ...blocked }, embedded]);
        for (const side of SIDES) blocked[side] = false;
        blocked.none = true;
        body.embedded = false;
      }
      body.preUpdate(false, delta);
    }
  }

  /** Adds the flags of the frame's earlier steps to those of the one that has just ended. */
  endStep(): void {
    for (const [body, earlier, embedded] of this.flags.splice(0)) {
      for (const side of SIDES) body.blocked[side] ||= earlier[side];
      body.blocked.none &&= earlier.none;
      body.embedded ||= embedded;
    }
  }

  /** Makes `deltaXFinal` and `deltaYFinal` tell of the whole frame. */
  endFrame(): void {
    if (!this.moves.length) return;
    for (const [body, x, y] of this.moves.splice(0)) {
      body._tx += x;
      body._ty += y;
    }
  }
}
