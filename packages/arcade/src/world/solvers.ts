import { blankBody, copyBody, copySettings, privateWorld } from "../engine/copy.js";
import {
  type Body,
  bodyOf,
  type Callback,
  isMover,
  isTile,
  type Part,
  type Tile,
  type TileCall,
  type World,
} from "../engine/internals.js";
import type { Contacts } from "./contacts.js";
import { muted } from "./held.js";

/** Has a say in each meeting of a mover `a` with another part, and false lets them pass through each other. */
export interface Gate {
  admits(a: Body, b: Part): boolean;
}

/** The methods of a World in which contacts come about. They call Phaser's, which are `beneath`, and tell `contacts` what those do. */
export class Solvers {
  // The call under way. It is kept here, since a closure for each would cost as much as the call.
  private one: Body = undefined as never;
  private two: Body = undefined as never;
  private overlapOnly = false;
  private process: Callback = undefined;
  private context: unknown = undefined;
  private isLayer = false;
  /** The world in which separations are rehearsed, and its blank bodies by place in the pair and by type. */
  private stage: World | undefined = undefined;
  private readonly blanks: Body[][] = [[], []];

  constructor(
    private readonly world: World,
    private readonly beneath: World,
    private readonly contacts: Contacts,
    private readonly gate: Gate | undefined,
  ) {}

  separate(
    one: Body,
    two: Body,
    process: Callback,
    context: unknown,
    overlapOnly: boolean,
  ): boolean {
    this.one = one;
    this.two = two;
    this.overlapOnly = overlapOnly;
    this.process = process;
    this.context = context;
    const collided = this.beneath.separate.call(
      this.world,
      one,
      two,
      this.admit,
      this,
      overlapOnly,
    );
    this.contacts.part();
    return collided;
  }

  /** Phaser calls this in the place of a process callback, when it has found two bodies in each other. */
  private admit(first: unknown, second: unknown): boolean {
    const { one, two, overlapOnly, process } = this;
    if (process?.call(this.context, first, second) === false) return false;
    if (isMover(one)) return this.meet(one, two, overlapOnly);
    return !isMover(two) || this.meet(two, one, overlapOnly);
  }

  collideTiles(...call: TileCall): boolean {
    const { world, beneath, contacts } = this;
    const [sprite, tiles, collided, process, context, overlapOnly, isLayer] = call;
    const body = bodyOf(sprite) as Body;
    if (!isMover(body)) return beneath.collideSpriteVsTilesHandler.apply(world, call);
    this.isLayer = isLayer;
    const admit: Callback = (first, tile) => {
      contacts.part();
      if (process && !process.call(context, first, tile)) return false;
      return this.meet(body, tile as Tile, overlapOnly);
    };
    const done: Callback = (first, tile) => {
      contacts.part();
      collided?.call(context, first, tile);
    };
    const ours: TileCall = [sprite, tiles, done, admit, null, overlapOnly, isLayer];
    const any = beneath.collideSpriteVsTilesHandler.apply(world, ours);
    contacts.part();
    return any;
  }

  /** To be called after `updateMotion`. Phaser then moves the body and holds it within its bounds. */
  checkBounds(body: Body, delta: number): void {
    const { position, velocity, customBoundsRectangle: bounds } = body;
    const { contacts } = this;
    const checked = this.world.checkCollision;
    const x = body.directControl ? position.x : position.x + velocity.x * delta;
    const y = body.directControl ? position.y : position.y + velocity.y * delta;
    if (x < bounds.x && checked.left) contacts.leave(body, "left", bounds);
    else if (x + body.width > bounds.right && checked.right) contacts.leave(body, "right", bounds);
    if (y < bounds.y && checked.up) contacts.leave(body, "up", bounds);
    else if (y + body.height > bounds.bottom && checked.down) contacts.leave(body, "down", bounds);
  }

  /** Runs the separation under way on copies of its two parts, in a world of their own. */
  rehearse(a: Body, b: Part): [Body, Part] {
    this.stage ??= privateWorld(this.world);
    const { stage, blanks } = this;
    copySettings(stage, this.world);
    const [first, second] = [a, b].map((part, place) => {
      if (isTile(part)) return muted(part);
      const { physicsType } = part as Body;
      blanks[place][physicsType] ??= blankBody(part as Body, stage);
      return copyBody(blanks[place][physicsType], part as Body);
    }) as [Body, Body | Tile];
    if (isTile(second))
      stage.collideSpriteVsTilesHandler(first, [second], null, null, null, false, this.isLayer);
    else if (a === this.one) stage.separate(first, second, null, null, false);
    else stage.separate(second, first, null, null, false);
    return [first, second];
  }

  private meet(a: Body, b: Part, overlapOnly: boolean): boolean {
    const { contacts } = this;
    contacts.start(a, b, overlapOnly ? "sensor" : "solid");
    if (this.gate?.admits(a, b) === false) return false;
    if (!overlapOnly) return contacts.separate(this);
    // An overlap with a layer reports its empty cells too.
    if ((b as Tile).index !== -1) contacts.note();
    return true;
  }
}
