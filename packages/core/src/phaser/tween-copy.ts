import { clone } from "../adapter/objects.js";

type ValueOf = (target: object, key: string, value: number) => number;

/** One property of one target of a tween. */
export interface TweenData {
  tween: Tween;
  key: string;
  targetIndex: number;
  delay: number;
  getStartValue?: ValueOf | null;
  getEndValue?: ValueOf | null;
  getActiveValue?: ValueOf | null;
}

/** A tween of Phaser 3.60 or later, whose data are properties, or a chain, whose data are tweens. */
export interface Tween {
  parent: object | null;
  targets?: object[] | null;
  data: (TweenData | Tween)[] | null;
  currentTween?: Tween | null;
  paused: boolean;
  isActive(): boolean;
  isLoopDelayed(): boolean;
  isStartDelayed(): boolean;
  /** True when it has ended. */
  update(milliseconds: number): boolean;
}

export const isPlaying = (tween: Tween): boolean =>
  !tween.paused && (tween.isActive() || tween.isLoopDelayed() || tween.isStartDelayed());

/** Visits each property that a tween or a chain drives. */
export function forEachProperty(tween: Tween, visit: (target: object, key: string) => void): void {
  for (const each of tween.data ?? []) {
    if (!("key" in each)) forEachProperty(each, visit);
    else if (tween.targets?.[each.targetIndex]) visit(tween.targets[each.targetIndex], each.key);
  }
}

/** The functions that Phaser makes of a number, a list or "+=10" return one plain sum, which is safe to work out. */
const ONE_SUM = /^[^{]*\{\s*return(?!.*(\+\+|--))( parseFloat\(\w+\)|[\w\s.[\]+*/-]*);?\s*\}$/;

const nothing = () => {};

/**
 * A tween that goes on from where this one is, by Phaser's own code, on stand-ins for its targets. It emits
 * no event and runs no callback. Where a value would be random or come from the game, the target stays put.
 */
export function copyTween(
  tween: Tween,
  parent: object,
  standIn: (target: object) => object,
): Tween {
  const copy = Object.assign(clone(tween), { parent, dispatchEvent: nothing });
  const safe = (get?: ValueOf | null): ValueOf | undefined =>
    get ? (...values) => (ONE_SUM.test(String(get)) ? get(...values) : values[2]) : undefined;
  const data = tween.data ?? [];
  copy.targets = tween.targets?.map(standIn);
  copy.data = data.map((each) =>
    "key" in each
      ? Object.assign(clone(each), {
          tween: copy,
          dispatchEvent: nothing,
          flipX: false,
          flipY: false,
          getDelay: () => each.delay,
          getStartValue: safe(each.getStartValue),
          getEndValue: safe(each.getEndValue),
          getActiveValue: safe(each.getActiveValue),
        })
      : copyTween(each, copy, standIn),
  );
  if (tween.currentTween) copy.currentTween = copy.data[data.indexOf(tween.currentTween)] as Tween;
  return copy;
}
