import { contains, type Edge, edgesOf } from "../../math/outline.js";
import { between, distance, type Vec } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import { stops } from "./faces.js";

/** Cells along each side of the grid that is laid around a goal. */
const CELLS = 160;

/** A cell's side, in the body's inner radii. Its centre cannot be in a cell so small that an edge crosses. */
const CELL_SIZE = 0.7;

/** The most shapes that are tried out as walls. */
const MAX_WALLS = 48;

/** The clock is read after this many cells. */
const CELLS_PER_CHECK = 1024;

const FILLED = -1;

/** A solid shape, and a point of it that borders the enclosure. */
interface Wall<B> {
  body: B;
  border?: Vec;
}

/**
 * Whether fixed walls shut all of `points` off from the start, so that no shot reaches them however it
 * bounces. It fills a grid outward from them; if the fill gets to the start or off the grid, they may not.
 * `standIns` are points that only stand for a surface or a `target` body, so one inside a wall shows nothing.
 */
export function isEnclosed<B>(
  launcher: Launcher<B>,
  points: Vec[],
  standIns: boolean,
  target?: B,
): boolean {
  if (launcher.mayPass || !points.length) return false;
  const surroundings = launcher.surroundings();
  const inner = surroundings.innerRadius();
  const size = CELL_SIZE * inner;
  if (!size || (launcher.tolerance ?? 0) > inner) return false;
  const [middle] = points;
  const half = (size * CELLS) / 2;
  const index = (value: number, origin: number) => Math.floor((value - origin + half) / size);
  const cellOf = ({ x, y }: Vec) => {
    const [column, row] = [index(x, middle.x), index(y, middle.y)];
    return Math.min(column, row) < 0 || Math.max(column, row) >= CELLS ? -1 : row * CELLS + column;
  };

  // A cell holds 0 if it is free, or the number of a wall that crosses it.
  const grid = new Int32Array(CELLS * CELLS);
  const walls: Wall<B>[] = [];
  let seeds = points;
  for (const body of surroundings.bodiesNear(middle, half)) {
    if (body === target || !surroundings.isFixed(body)) continue;
    launcher.effort.checkTime();
    for (const outline of surroundings.outlines(body)) {
      const number = walls.push({ body });
      if (standIns) seeds = seeds.filter((point) => !contains(outline, point));
      for (const edge of edgesOf(outline)) {
        const [from, to] = clipped(edge, middle, half);
        const pieces = Math.ceil(distance(from, to) / (size / 2));
        for (let i = 0; i <= pieces; i++) {
          const cell = cellOf(between(from, to, i / pieces || 0));
          if (cell >= 0) grid[cell] = number;
        }
      }
    }
  }

  const stack = seeds.map(cellOf).filter((cell) => cell < 0 || !grid[cell]);
  if (!stack.length || stack.includes(-1)) return false;
  let filled = 0;
  const startCell = cellOf(launcher.stepper.start);
  for (let cell = stack.pop(); cell !== undefined; cell = stack.pop()) {
    const content = grid[cell];
    if (cell === startCell) return false;
    if (content === FILLED) continue;
    const [column, row] = [cell % CELLS, Math.floor(cell / CELLS)];
    if (content) {
      const centre = (i: number, origin: number) => origin - half + (i + 0.5) * size;
      walls[content - 1].border ??= { x: centre(column, middle.x), y: centre(row, middle.y) };
      continue;
    }
    if (Math.min(column, row) === 0 || Math.max(column, row) === CELLS - 1) return false;
    grid[cell] = FILLED;
    if (++filled % CELLS_PER_CHECK === 0) launcher.effort.checkTime();
    stack.push(cell - 1, cell + 1, cell - CELLS, cell + CELLS);
  }
  const bordering = walls.filter((wall) => wall.border);
  if (bordering.length > MAX_WALLS) return false;
  // A muzzle may poke through a wall.
  if (launcher.barrel && isNearFill(launcher.stepper.start, launcher.barrel)) return false;
  return bordering.every(({ body, border }) => border && stops(launcher, body, border));

  function isNearFill(point: Vec, range: number): boolean {
    const [column, row] = [index(point.x, middle.x), index(point.y, middle.y)];
    const within = (cell: number) =>
      Math.hypot((cell % CELLS) - column, Math.floor(cell / CELLS) - row) <= range / size + 2;
    return grid.some((content, cell) => content === FILLED && within(cell));
  }
}

/** The part of an edge that is within `half` of a point on both axes. Any one point of it, if none is. */
function clipped({ from, to }: Edge, middle: Vec, half: number): [Vec, Vec] {
  let [enter, leave] = [0, 1];
  for (const axis of ["x", "y"] as const) {
    const run = to[axis] - from[axis];
    if (!run) continue;
    const [a, b] = [-half, half].map((off) => (middle[axis] + off - from[axis]) / run);
    enter = Math.max(enter, Math.min(a, b));
    leave = Math.min(leave, Math.max(a, b));
  }
  return enter > leave ? [from, from] : [between(from, to, enter), between(from, to, leave)];
}
