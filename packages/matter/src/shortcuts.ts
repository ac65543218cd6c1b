import type { Modules } from "./host.js";
import type { Body } from "./internals.js";
import { rememberingIds } from "./pair-ids.js";
import { type Radii, withFewerAxes } from "./round-parts.js";

/**
 * Quicker ways to the same answers for two of Matter's functions. Matter finds its functions in its modules, so
 * these are put there for the length of a shadow's collision detection, in which none of the game's code runs.
 */
export class Shortcuts {
  private own?: { collides: Modules["Collision"]["collides"]; id: Modules["Pair"]["id"] };
  private quick?: Shortcuts["own"];
  private inPlace = false;

  constructor(
    private readonly modules: Modules,
    private readonly radiiOf: (part: Body) => Radii | null,
  ) {}

  put(): void {
    const { collides } = this.modules.Collision;
    const { id } = this.modules.Pair;
    if (collides !== this.own?.collides || id !== this.own.id) {
      this.own = { collides, id };
      this.quick = { collides: withFewerAxes(collides, this.radiiOf), id: rememberingIds(id) };
    }
    this.install(this.quick);
    this.inPlace = true;
  }

  takeBack(): void {
    if (this.inPlace) this.install(this.own);
    this.inPlace = false;
  }

  private install(functions: Shortcuts["own"]): void {
    // A frozen module keeps its own.
    Reflect.set(this.modules.Collision, "collides", functions?.collides);
    Reflect.set(this.modules.Pair, "id", functions?.id);
  }
}
