import type { Vec } from "truearc";
import { atMost, minus, plus, times } from "./geometry.ts";
import { COLOURS, type Pen } from "./pen.ts";
import type { Play } from "./scene.ts";
import { GROUND } from "./stage.ts";

const ANCHOR = { x: 160, y: 410 };
const MAX_PULL = 125;

/** Pixels per second of launch speed for each pixel of pull. */
const STIFFNESS = 6.5;

/** A slingshot's band and fork, in board pixels. A drag that starts anywhere moves the pouch. */
export class Sling {
  /** Where the pointer would be with no pull. */
  private grip?: Vec;
  private touched = false;

  constructor(private pull: Vec) {}

  get pouch(): Vec {
    return plus(ANCHOR, this.pull);
  }

  /** In pixels per second. */
  get velocity(): Vec {
    return times(this.pull, -STIFFNESS);
  }

  /** A scene's answers to the pointer. `load` puts the ball in the pouch, and `shoot` lets it fly. */
  gestures(
    load: () => void,
    shoot: () => void,
  ): Pick<Play, "press" | "move" | "release" | "cancel"> {
    const cancel = () => {
      this.grip = undefined;
    };
    return {
      press: (point) => {
        this.touched = true;
        this.grip = minus(point, this.pull);
        load();
      },
      move: (point) => {
        if (this.grip) this.pull = atMost(minus(point, this.grip), MAX_PULL);
      },
      release() {
        cancel();
        load();
        shoot();
      },
      cancel,
    };
  }

  draw(pen: Pen, loaded: boolean, time: number): void {
    const crotch = plus(ANCHOR, { x: 0, y: 55 });
    const [left, right] = [-22, 22].map((x) => plus(ANCHOR, { x, y: -6 }));
    pen.line([{ x: ANCHOR.x, y: GROUND }, crotch], COLOURS.wood, 12);
    pen.line([left, crotch, right], COLOURS.wood, 9);
    pen.line([left, loaded ? this.pouch : ANCHOR, right], "#f08f7a", 4);
    if (this.touched) return;
    pen.ring(this.pouch, 30 + 4 * Math.sin(4 * time), COLOURS.ball, 2);
    pen.label("pull", plus(this.pouch, { x: -36, y: -50 }), COLOURS.ball);
  }
}
