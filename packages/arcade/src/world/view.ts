import { type Box, boxTree, type Fingerprints, overlap, type WorldView } from "truearc/adapter";
import {
  type Body,
  isMover,
  listed,
  type Pair,
  type Part,
  type World,
} from "../engine/internals.js";
import type { Bounds } from "../engine/scenery.js";
import { boxOf, comingBox, tilesIn } from "./outlines.js";
import {
  collidersOf,
  type HandPairLists,
  inGroup,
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

export function bodiesOf({ bodies, staticBodies }: World): Body[] {
  return [...listed(bodies), ...listed(staticBodies)].filter((body) => body.enable);
}

const search = ({ staticTree }: World, box: Box) =>
  staticTree.search({ minX: box[0], minY: box[1], maxX: box[2], maxY: box[3] });

function meets({ position: { x, y }, width, height }: Body, box: Box): boolean {
  return x <= box[2] && y <= box[3] && x + width >= box[0] && y + height >= box[1];
}

/** Visits the static bodies among `members` that meet a box. */
export function staticsIn(world: World, members: Members, box: Box, visit: Visit): void {
  const { statics, staticGroups } = members;
  for (const body of statics) if (meets(body, box) && body.enable) visit(body);
  if (!staticGroups.length) return;
  for (const body of search(world, box)) {
    if (body.enable && staticGroups.some((group) => inGroup(group, body))) visit(body);
  }
}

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
    const partners = this.partnersOf(body);
    for (const members of partners) {
      if (body) staticsIn(world, members, box, visit);
      if (body) this.moversNear(box, visit, members.movers);
      for (const layer of members.layers) {
        // Phaser looks for tiles by a box's corners, which on other grids says nothing of a smaller box inside it.
        if (layer.layer.orientation) visit(world.bounds);
        tilesIn(layer, box, members === partners[0]).forEach(visit);
      }
    }
    if (body) {
      if (body.collideWorldBounds && !within(box, body.customBoundsRectangle))
        visit(body.customBoundsRectangle);
      return;
    }
    for (const other of search(world, box))
      if (other.enable && overlap(boxOf(other), box)) visit(other);
    this.moversNear(box, visit);
  }

  /** Visits the movers that meet a box. It may leave out those that are not `among` some. */
  private moversNear(box: Box, visit: Visit, among?: readonly Body[]): void {
    if (among && among.length <= FEW_MOVERS) {
      for (const body of among) if (body.enable && overlap(comingBox(body), box)) visit(body);
      return;
    }
    const enabled = () => listed(this.world.bodies).filter((body) => body.enable);
    this.moversIn ??= boxTree(enabled(), comingBox);
    this.moversIn(box, visit);
  }

  /** All movers of a pair hang together, so each is linked to the first, and the first to all. */
  links(part: Part, visit: Visit): void {
    if (!isMover(part) || this.coupling !== "links") return;
    for (const pair of this.pairs) {
      if (pair.ofTiles || !(names(pair.object1, part) || names(pair.object2, part))) continue;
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

  /** With no body, all that any pair names. */
  private partnersOf(body: Body | undefined): Partners {
    let partners = this.partners.get(body);
    if (!partners) {
      partners = [new Members(), new Members()];
      for (const pair of this.pairs) {
        if (pair.ofTiles) continue;
        const sides = body ? sidesMetBy(pair, body) : [pair.object1, pair.object2];
        for (const side of sides) partners[+pair.overlapOnly].add(side);
      }
      this.partners.set(body, partners);
    }
    return partners;
  }
}
