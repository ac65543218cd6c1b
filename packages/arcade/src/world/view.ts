import { type Box, boxTree, type Fingerprints, overlap, type WorldView } from "truearc/adapter";
import {
  type Body,
  type Bounds,
  enabledIn,
  isMover,
  type Pair,
  type Part,
  type World,
} from "../engine/internals.js";
import { boxOf, comingBox, tilesIn } from "./outlines.js";
import {
  collidersOf,
  type HandPairLists,
  inGroup,
  layersOf,
  Members,
  names,
  secondOf,
  sidesMetBy,
} from "./pairs.js";

/** A half size is rounded down, so a body's box reaches up to this much further on one side, in px. */
const SLACK = 1;

/** Up to this many movers are looked at one by one. More go into a tree. */
const FEW_MOVERS = 12;

type Visit = (part: Part) => void;

export const bodiesOf = ({ bodies, staticBodies }: World): Body[] =>
  enabledIn(bodies).concat(enabledIn(staticBodies));

const search = ({ staticTree }: World, box: Box) =>
  staticTree.search({ minX: box[0], minY: box[1], maxX: box[2], maxY: box[3] });

const within = (box: Box, { x, y, right, bottom }: Bounds) =>
  box[0] > x && box[1] > y && box[2] < right && box[3] < bottom;

/** What a body can hit, and what it can only overlap. */
type Partners = [solid: Members, sensors: Members];

/** A look at the live world that costs only what is asked of it. */
export class ArcadeView implements WorldView<Part> {
  /** The full entry gives fingerprints, and has bodies meet by contact where recordings then pay. */
  coupling: "links" | "contact" = "links";
  fingerprints?: Fingerprints<Part>;
  readonly slack = SLACK;
  readonly looksAhead = false;
  readonly colliders: readonly Pair[];
  /** The colliders, and the pairs that are collided by hand. */
  readonly pairs: readonly Pair[];
  private readonly partners = new Map<Part | undefined, Partners>();
  private readonly tied = new Map<Pair, Body[]>();
  private all?: Body[];
  private moversIn?: (box: Box, visit: (body: Body) => void) => void;

  constructor(
    private readonly world: World,
    readonly byHand: HandPairLists,
    readonly timestep: number,
  ) {
    this.colliders = collidersOf(world);
    this.pairs = this.colliders.concat(byHand.afterStep, byHand.beforeStep);
  }

  get bodies(): readonly Body[] {
    this.all ??= bodiesOf(this.world);
    return this.all;
  }

  activity(part: Part): "active" | "fixed" {
    return isMover(part) ? "active" : "fixed";
  }

  bounds = comingBox;

  near(box: Box, visit: Visit, mover?: Part): void {
    const { world } = this;
    const body = mover && isMover(mover) ? mover : undefined;
    const [solid, sensors] = this.partnersOf(body);
    this.among(solid, box, true, visit);
    this.among(sensors, box, false, visit);
    if (!body) {
      for (const other of search(world, box))
        if (other.enable && overlap(boxOf(other), box)) visit(other);
      this.moversNear(box, visit);
    } else if (body.collideWorldBounds && !within(box, body.customBoundsRectangle))
      visit(body.customBoundsRectangle);
  }

  /** Visits those of the `members` that meet a box, and perhaps other movers that do. */
  among(members: Members, box: Box, solid: boolean, visit: Visit): void {
    const { movers, statics, staticGroups, layers } = members;
    for (const body of statics) if (body.enable && overlap(boxOf(body), box)) visit(body);
    if (staticGroups.length) {
      for (const body of search(this.world, box))
        if (body.enable && staticGroups.some((group) => inGroup(group, body))) visit(body);
    }
    if (movers.length > FEW_MOVERS) this.moversNear(box, visit);
    else for (const body of movers) if (body.enable && overlap(comingBox(body), box)) visit(body);
    for (const layer of layers) {
      // Phaser looks for tiles by a box's corners, which on other grids says nothing of a smaller box inside it.
      if (layer.layer.orientation) visit(this.world.bounds);
      tilesIn(layer, box, solid).forEach(visit);
    }
  }

  private moversNear(box: Box, visit: Visit): void {
    this.moversIn ??= boxTree(enabledIn(this.world.bodies), comingBox);
    this.moversIn(box, visit);
  }

  /** All movers of a pair hang together, so each is linked to the first, and the first to all. */
  links(part: Part, visit: Visit): void {
    if (!isMover(part) || this.coupling !== "links") return;
    for (const pair of this.pairs) {
      if (!names(pair.object1, part) && !names(pair.object2, part)) continue;
      const tied = this.tiedBy(pair);
      if (tied[0] === part || (tied.length && !part.enable)) for (const body of tied) visit(body);
      else if (tied.length) visit(tied[0]);
    }
  }

  /** The movers of a pair, if it can bring two of them together. */
  private tiedBy(pair: Pair): Body[] {
    let tied = this.tied.get(pair);
    if (!tied) {
      const [first, second] = [pair.object1, secondOf(pair)];
      const seconds = new Members().add(second).movers;
      const firsts = seconds.length && first !== second ? new Members().add(first).movers : seconds;
      tied = firsts.length
        ? [...new Set([...firsts, ...seconds])].filter((body) => body.enable)
        : [];
      this.tied.set(pair, tied);
    }
    return tied;
  }

  /** With no body, the layers that any pair names. */
  partnersOf(body: Body | undefined): Partners {
    let partners = this.partners.get(body);
    if (!partners) {
      partners = [new Members(), new Members()];
      for (const pair of this.pairs) {
        const sides = body ? sidesMetBy(pair, body) : [layersOf([pair])];
        for (const side of sides) partners[+pair.overlapOnly].add(side);
      }
      this.partners.set(body, partners);
    }
    return partners;
  }
}
