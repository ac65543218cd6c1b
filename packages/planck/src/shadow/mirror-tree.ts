import type { Aabb, Tree, TreeNode } from "../engine/internals.js";
import { aabbClass } from "../engine/probe-world.js";
import { MirrorNode } from "./mirror-node.js";

/**
 * Makes a shadow's broadphase behave as a full copy of the live one, at the cost of the nodes that
 * it visits. planck solves simultaneous contacts in the order in which its tree found them, so a
 * smaller tree of nearby bodies would bounce differently. A leaf with no proxy only keeps its place.
 */
export class MirrorTree {
  /** Kept from run to run, so that it need not grow again. An entry holds while its node `mirrors` the key. */
  private readonly mirrors = new WeakMap<TreeNode, MirrorNode>();
  readonly used: MirrorNode[] = [];
  /** Nodes in `used` that the engine has taken out of the tree. */
  private readonly freed: MirrorNode[] = [];
  private readonly spare: MirrorNode[] = [];
  private readonly Aabb: new () => Aabb;
  /** True once it has copied the whole live tree, so that the live one may change. */
  detached = false;

  constructor(readonly tree: Tree) {
    this.Aabb = aabbClass(tree);
    // planck's own node pool is shared by all worlds, and must never be given one of these.
    tree.freeNode = (node) => this.free(node as MirrorNode);
    tree.allocateNode = () => this.take(++tree.m_lastProxyId, null);
    const { createProxy } = tree;
    tree.createProxy = (box, proxy) => {
      // The engine asks for the leaf first, and so gets this one.
      const leaf = this.take(0, null);
      this.freed.push(leaf);
      const id = createProxy.call(tree, box, proxy);
      tree.m_nodes[id] = leaf;
      leaf.owner = proxy?.fixture.m_body;
      return id;
    };
  }

  open(live: Tree): void {
    this.detached = false;
    this.tree.m_nodes = {};
    this.tree.m_lastProxyId = live.m_lastProxyId;
    this.tree.m_root = this.mirror(live.m_root);
  }

  /** The leaf that stands for a live one. */
  leafOf(source: TreeNode): TreeNode {
    return this.detached ? this.tree.m_nodes[source.id] : (this.mirror(source) as TreeNode);
  }

  mirror(source: TreeNode | null | undefined): TreeNode | null {
    if (!source) return null;
    let node = this.mirrors.get(source);
    if (node?.mirrors !== source) {
      node = this.take(source.id, source);
      node.mirrors = source;
      this.mirrors.set(source, node);
      if (node.isLeaf()) this.tree.m_nodes[node.id] = node;
    }
    return node;
  }

  close(): void {
    for (let node = this.used.pop(); node; node = this.used.pop()) {
      node.mirrors = undefined;
      this.spare.push(node.reset(0, null));
    }
    while (this.freed.pop());
  }

  /** A node like a live one, or a blank one. */
  take(id: number, source: TreeNode | null): MirrorNode {
    let node = this.freed.pop();
    if (!node) {
      node = this.spare.pop() ?? new MirrorNode(this, new this.Aabb());
      this.used.push(node);
    }
    return node.reset(id, source);
  }

  private free(node: MirrorNode): void {
    if (node.isLeaf()) delete this.tree.m_nodes[node.id];
    node.owner = undefined;
    // A leaf stays the mirror of its source, so that it is not mirrored a second time.
    if (!node.isLeaf() || this.detached) this.freed.push(node);
  }
}
