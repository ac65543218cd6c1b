// What lets a shadow's tree last while the live one changes.
import type { Body } from "../engine/internals.js";
import { proxiesOf } from "../engine/lists.js";
import type { WorldCopy } from "../shadow/copy.js";

/** A detached tree numbers its new nodes from this far beyond the live one, which goes on counting too. */
export const ID_GAP = 2 ** 28;

/** Copies the whole tree. Of the bodies that the shadow does not move, only static ones keep their proxies. */
export function detach({ tree: mirror, world }: WorldCopy): void {
  // Reading a link adds its node to the list.
  for (const node of mirror.used) {
    node.readLinks();
    const body = node.userData?.fixture.m_body;
    if (body?.m_world !== world && body?.m_type !== "static") node.userData = null;
  }
  for (const node of mirror.used) node.mirrors = undefined;
  mirror.detached = true;
  mirror.tree.m_lastProxyId += ID_GAP;
}

/** Replaces the leaves of some live bodies by those that the static ones among them have now. */
export function renewLeaves(
  { tree: mirror, engine, bodyMap }: WorldCopy,
  bodies: readonly Body[],
): void {
  if (!bodies.length) return;
  const { tree } = mirror;
  const owners = new Set([...bodies, ...bodies.map(bodyMap.copyOf)]);
  for (const { id } of mirror.used.filter(({ owner }) => owner && owners.has(owner)))
    tree.destroyProxy(id);
  const fixed = [...new Set(bodies)].filter((body) => body.m_type === "static");
  for (const { proxyId } of fixed.flatMap(proxiesOf)) {
    const leaf = mirror.take(proxyId, engine.live.m_broadPhase.m_tree.m_nodes[proxyId]);
    leaf.unlink();
    tree.m_nodes[proxyId] = leaf;
    tree.insertLeaf(leaf);
  }
}
