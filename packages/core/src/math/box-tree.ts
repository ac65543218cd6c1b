import type { Box } from "./box.js";

/** A node with this many boxes or fewer is scanned, not split. */
const LEAF_SIZE = 12;

/** Endless boxes (planes) are cut off here, so that their centres can be compared. */
const FAR = 1e30;

const median = (a: number, b: number, c: number) =>
  Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));

interface Node {
  start: number;
  end: number;
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
  low: Node | undefined;
  high: Node | undefined;
}

/**
 * Finds the items whose boxes meet a box, for engines that keep no spatial index of their own.
 * Nodes are split only when a query enters them, so regions far from the path are never sorted.
 */
export function boxTree<T>(
  items: readonly T[],
  bounds: (item: T) => Box,
): (box: Box, visit: (item: T) => void) => void {
  // Typed arrays cost microseconds to make, and many trees last for one call.
  const boxes: number[] = [];
  const order: number[] = [];
  for (let i = 0; i < items.length; i++) {
    const box = bounds(items[i]);
    boxes.push(
      Math.max(box[0], -FAR),
      Math.max(box[1], -FAR),
      Math.min(box[2], FAR),
      Math.min(box[3], FAR),
    );
    // An empty box, or one of a body that has gone NaN, meets nothing.
    if (box[0] <= box[2] && box[1] <= box[3]) order.push(i);
  }

  function enclose(start: number, end: number): Node {
    let minX = FAR;
    let minY = FAR;
    let maxX = -FAR;
    let maxY = -FAR;
    for (let k = start; k < end; k++) {
      const i = 4 * order[k];
      if (boxes[i] < minX) minX = boxes[i];
      if (boxes[i + 1] < minY) minY = boxes[i + 1];
      if (boxes[i + 2] > maxX) maxX = boxes[i + 2];
      if (boxes[i + 3] > maxY) maxY = boxes[i + 3];
    }
    return { start, end, minX, minY, maxX, maxY, low: undefined, high: undefined };
  }

  const centre = (k: number, axis: number) =>
    boxes[4 * order[k] + axis] + boxes[4 * order[k] + axis + 2];

  const spread = (i: number, j: number, k: number, axis: number) =>
    Math.max(centre(i, axis), centre(j, axis), centre(k, axis)) -
    Math.min(centre(i, axis), centre(j, axis), centre(k, axis));

  /** Splits at the median of three samples, on the axis along which they lie further apart. */
  function split(node: Node): void {
    const { start, end } = node;
    const half = (start + end) >> 1;
    const [a, b] = [(start + half) >> 1, (half + end) >> 1];
    const axis = spread(a, half, b, 1) > spread(a, half, b, 0) ? 1 : 0;
    const pivot = median(centre(a, axis), centre(half, axis), centre(b, axis));
    let left = start;
    let right = end - 1;
    while (left <= right) {
      while (centre(left, axis) < pivot) left++;
      while (centre(right, axis) > pivot) right--;
      if (left > right) break;
      const item = order[left];
      order[left++] = order[right];
      order[right--] = item;
    }
    const cut = left < end ? left : half;
    node.low = enclose(start, cut);
    node.high = enclose(cut, end);
  }

  function query(node: Node, box: Box, visit: (item: T) => void): void {
    if (node.minX > box[2] || node.maxX < box[0] || node.minY > box[3] || node.maxY < box[1])
      return;
    if (node.end - node.start > LEAF_SIZE) {
      if (!node.low) split(node);
      query(node.low as Node, box, visit);
      query(node.high as Node, box, visit);
      return;
    }
    for (let k = node.start; k < node.end; k++) {
      const i = 4 * order[k];
      const meetsInX = boxes[i] <= box[2] && boxes[i + 2] >= box[0];
      if (meetsInX && boxes[i + 1] <= box[3] && boxes[i + 3] >= box[1]) visit(items[order[k]]);
    }
  }

  const root = enclose(0, order.length);
  return (box, visit) => query(root, box, visit);
}
