import type { Aabb, FixtureProxy, Tree, TreeNode } from "./internals.js";

/**
 * A tree node that copies its neighbours from the live tree when the engine first looks at them.
 * The engine rewrites every link that it changes, so a link that is still unread is still true.
 */
class MirrorNode implements TreeNode {
  id = 0;
  height = -1;
  userData: FixtureProxy | null = null;
  source: TreeNode | null = null;
  private up: TreeNode | null | undefined = null;
  private left: TreeNode | null | undefined = null;
  private right: TreeNode | null | undefined = null;

  constructor(
    private readonly tree: MirrorTree,
    readonly aabb: Aabb,
  ) {}

  reset(id: number, source: TreeNode | null): this {
    this.id = id;
    this.source = source;
    this.height = source ? source.height : -1;
    this.userData = source ? source.userData : null;
    this.up = this.left = this.right = source ? undefined : null;
    if (source) this.aabb.set(source.aabb);
    return this;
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

/**
 * Makes a shadow's broadphase behave as a full copy of the live one, at the cost of the nodes that
 * it visits. planck solves simultaneous contacts in the order in which its tree found them, so a
 * smaller tree of nearby bodies would bounce differently.
 */
export class MirrorTree {
  private readonly mirrors = new Map<TreeNode, MirrorNode>();
  private readonly used: MirrorNode[] = [];
  private readonly spare: MirrorNode[] = [];
  private readonly Aabb: new () => Aabb;

  constructor(readonly tree: Tree) {
    const sample = tree.allocateNode();
    this.Aabb = sample.aabb.constructor as new () => Aabb;
    tree.freeNode(sample);
    // planck's own node pool is shared by all worlds, and must never be given one of these.
    tree.freeNode = () => {};
    tree.allocateNode = () => this.take(++tree.m_lastProxyId, null);
    const { createProxy } = tree;
    tree.createProxy = (box, proxy) => {
      const leaf = this.used.length;
      const id = createProxy.call(tree, box, proxy);
      tree.m_nodes[id] = this.used[leaf];
      return id;
    };
  }

  open(live: Tree): void {
    this.tree.m_nodes = {};
    this.tree.m_lastProxyId = live.m_lastProxyId;
    this.tree.m_root = this.mirror(live.m_root);
  }

  mirror(source: TreeNode | null | undefined): TreeNode | null {
    if (!source) return null;
    let node = this.mirrors.get(source);
    if (!node) {
      node = this.take(source.id, source);
      this.mirrors.set(source, node);
      if (node.isLeaf()) this.tree.m_nodes[node.id] = node;
    }
    return node;
  }

  close(): void {
    for (const node of this.used) this.spare.push(node.reset(0, null));
    this.used.length = 0;
    this.mirrors.clear();
  }

  private take(id: number, source: TreeNode | null): MirrorNode {
    const node = this.spare.pop() ?? new MirrorNode(this, new this.Aabb());
    this.used.push(node);
    return node.reset(id, source);
  }
}
