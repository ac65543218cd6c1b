import type { Body, Edge, FixtureProxy } from "./internals.js";

/** One of planck's linked lists as an array, newest first. */
export function listOf<T extends { m_next: T | null }>(first: T | null): T[] {
  const items: T[] = [];
  for (let item = first; item; item = item.m_next) items.push(item);
  return items;
}

/** The same for a body's contact or joint edges. */
export function edgesOf<T>(first: Edge<T>): (T & { other: Body })[] {
  const edges: (T & { other: Body })[] = [];
  for (let edge = first; edge; edge = edge.next) edges.push(edge);
  return edges;
}

/** The proxies that a body has in the broadphase. An inactive body has none. */
export function proxiesOf(body: Body): FixtureProxy[] {
  return listOf(body.m_fixtureList).flatMap((each) => each.m_proxies.slice(0, each.m_proxyCount));
}
