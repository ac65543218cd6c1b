import { scenes } from "../scenes/index.ts";
import { engines } from "../stage/engines.ts";
import { clamp } from "../stage/geometry.ts";
import type { Settings } from "../stage/scene.ts";

/** All that the URL's hash holds, so that a link shows what its sender saw. */
export interface State extends Settings {
  scene: string;
  engine: string;
}

export const SLIDERS = {
  gravity: { label: "Gravity", unit: "m/s²", min: 3, max: 20, step: 0.5, usual: 10 },
  damping: { label: "Damping", unit: "/s", min: 0, max: 1, step: 0.05, usual: 0.2 },
  wind: { label: "Wind", unit: "m/s²", min: -4, max: 4, step: 0.5, usual: 0 },
  rate: { label: "Step rate", unit: "Hz", min: 30, max: 144, step: 6, usual: 60 },
};

export type SliderName = keyof typeof SLIDERS;

/** Whatever is missing or makes no sense takes its usual value. */
export function fromHash(hash: string): State {
  const given = new URLSearchParams(hash.replace(/^#/, ""));
  const choice = (name: string, choices: string[]) =>
    choices.find((each) => each === given.get(name)) ?? choices[0];
  const number = (name: SliderName) => {
    const { min, max, usual } = SLIDERS[name];
    const value = Number.parseFloat(given.get(name) ?? "");
    return Number.isNaN(value) ? usual : clamp(value, min, max);
  };
  const scene = choice("scene", Object.keys(scenes));
  return {
    scene,
    engine: choice("engine", Object.keys(engines)),
    gravity: number("gravity"),
    damping: number("damping"),
    wind: number("wind"),
    rate: number("rate"),
    option: choice("option", scenes[scene].option?.choices ?? ["on", "off"]),
  };
}

/** Leaves out the settings that have their usual values. */
export function toHash({ scene, engine, ...settings }: State): string {
  const hash = new URLSearchParams({ scene, engine });
  const usual = fromHash(`${hash}`);
  for (const [name, value] of Object.entries(settings)) {
    if (value !== "" && value !== usual[name as keyof Settings]) hash.set(name, `${value}`);
  }
  return `#${hash}`;
}
