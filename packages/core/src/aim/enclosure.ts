import { contains, distanceTo, edgesOf, nearestOn } from "../math/outline.js";
import { distance, minus, plus, type Vec, withLength } from "../math/vector.js";
import type { Course } from "./course.js";
import { GaveUp } from "./effort.js";

/** Cells along each side of the grid that is laid around a goal. */
const CELLS = 160;

/** A cell's side, in the body's inner radii. Its centre cannot be in a cell so small that an edge crosses. */
const CELL_SIZE = 0.7;

/** The most shapes that are tried out as walls. */
const MAX_WALLS = 48;

const FILLED = -1;

/**
 * Whether fixed walls shut the goal off from the start, so that no shot reaches it however it bounces.
 * It fills a grid outward from the goal. If the fill gets to the start or off the grid, they may not.
 */
export function isEnclosed<B>({ launcher, around, goal }: Course<B>): boolean {
  if (launcher.mayPass || goal.mark.moves || !launcher.collide) return false;
  const size = CELL_SIZE * around.innerRadius;
  if (!size || (launcher.tolerance ?? 0) > around.innerRadius) return false;
  const middle = goal.mark.at(0);
  const half = (size * CELLS) / 2;
  const corner = minus(middle, { x: half, y: half });
  const cellOf = ({ x, y }: Vec) => {
    const [column, row] = [Math.floor((x - corner.x) / size), Math.floor((y - corner.y) / size)];
    return Math.min(column, row) < 0 || Math.max(column, row) >= CELLS ? -1 : row * CELLS + column;
  };

  // A cell holds 0 if it is free, or the number of a wall that crosses it.
  const grid = new Int32Array(CELLS * CELLS);
  const walls: { body: B; border?: Vec }[] = [];
  let seeds = [goal.mark, ...goal.marks(false)].map((mark) => mark.at(0));
  for (const body of around.bodiesNear(middle, half)) {
    if (body === goal.body || !around.isFixed(body)) continue;
    if (launcher.effort.isSpent()) throw new GaveUp();
    for (const outline of around.outlines(body)) {
      const number = walls.push({ body });
      // A mark only stands for a surface or a body, so one inside a wall shows nothing.
      if (goal.size) seeds = seeds.filter((point) => !contains(outline, point));
      for (const edge of edgesOf(outline)) {
        if (distanceTo(edge, middle) > 2 * half) continue;
        // Only the part of a long edge that may be on the grid is drawn.
        const nearest = nearestOn(edge, middle);
        for (const end of [edge.from, edge.to]) {
          const length = Math.min(distance(nearest, end), 2 * half);
          const way = withLength(minus(end, nearest), 1);
          for (let along = length; along > -size / 2; along -= size / 2) {
            const cell = cellOf(plus(nearest, way, Math.max(along, 0)));
            if (cell >= 0) grid[cell] = number;
          }
        }
      }
    }
  }

  const stack = seeds.map(cellOf).filter((cell) => cell < 0 || !grid[cell]);
  if (!stack.length || stack.includes(-1)) return false;
  for (let cell = stack.pop(); cell !== undefined; cell = stack.pop()) {
    if (grid[cell] === FILLED) continue;
    const [column, row] = [cell % CELLS, Math.floor(cell / CELLS)];
    const centre = plus(corner, { x: column + 0.5, y: row + 0.5 }, size);
    // A muzzle may poke through a wall.
    if (distance(centre, launcher.start) <= launcher.barrel + size) return false;
    if (grid[cell]) walls[grid[cell] - 1].border ??= centre;
    else if (Math.min(column, row) === 0 || Math.max(column, row) === CELLS - 1) return false;
    else {
      grid[cell] = FILLED;
      stack.push(cell - 1, cell + 1, cell - CELLS, cell + CELLS);
    }
  }
  const faces = walls.flatMap(({ body, border }) =>
    border ? around.facesNear(border, size, [body]).slice(0, 1) : [],
  );
  return faces.length <= MAX_WALLS && faces.every((face) => around.feel(face)?.solid);
}
