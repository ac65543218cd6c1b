import type { Aabb, Body, FixtureProxy, TreeNode } from "../engine/internals.js";

/**
 * A tree node that copies its neighbours from the live tree when the engine first looks at them.
 * The engine rewrites every link that it changes, so a link that is still unread is still true.
 */
export class MirrorNode implements TreeNode {
  id = 0;
  height = -1;
  userData: FixtureProxy | null = null;
  /** The body of a leaf's proxy when the leaf was made. The game may have destroyed that proxy since. */
  owner: Body | undefined = undefined;
  /** The live node that it was last made the mirror of, in this run. */
  mirrors: TreeNode | undefined = undefined;
  private source: TreeNode | null = null;
  private up: TreeNode | null | undefined = null;
  private left: TreeNode | null | undefined = null;
  private right: TreeNode | null | undefined = null;

  constructor(
    private readonly tree: { mirror(source?: TreeNode | null): TreeNode | null },
    readonly aabb: Aabb,
  ) {}

  reset(id: number, source: TreeNode | null): this {
    this.id = id;
    this.source = source;
    this.height = source ? source.height : -1;
    this.userData = source ? source.userData : null;
    this.owner = this.userData?.fixture.m_body;
    this.up = this.left = this.right = source ? undefined : null;
    if (source) this.aabb.set(source.aabb);
    return this;
  }

  /** Reads every link that is still unread, and lets go of the live node. */
  readLinks(): void {
    this.up = this.parent;
    this.left = this.child1;
    this.right = this.child2;
    this.source = null;
  }

  unlink(): void {
    this.source = this.up = this.left = this.right = null;
  }

  isLeaf(): boolean {
    return this.height === 0;
  }

  get parent(): TreeNode | null {
    if (this.up === undefined) this.up = this.tree.mirror(this.source?.parent);
    return this.up;
  }
  set parent(node: TreeNode | null) {
    this.up = node;
  }

  get child1(): TreeNode | null {
    if (this.left === undefined) this.left = this.tree.mirror(this.source?.child1);
    return this.left;
  }
  set child1(node: TreeNode | null) {
    this.left = node;
  }

  get child2(): TreeNode | null {
    if (this.right === undefined) this.right = this.tree.mirror(this.source?.child2);
    return this.right;
  }
  set child2(node: TreeNode | null) {
    this.right = node;
  }
}
