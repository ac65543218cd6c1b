import { scenes } from "../scenes/index.ts";
import { engines } from "../stage/engines.ts";
import { create, element, setText } from "./dom.ts";
import { SLIDERS, type SliderName, type State, toHash } from "./state.ts";

type Change = (change: Partial<State>) => void;

const SLIDER_NAMES = Object.keys(SLIDERS) as SliderName[];

/** Fills the page with its scene list, engine switch and sliders. */
export function buildControls(change: Change): void {
  for (const [id, { title }] of Object.entries(scenes)) {
    element("scenes").append(create("a", { id: `scene-${id}` }, title));
  }
  for (const [engine, { title }] of Object.entries(engines)) {
    const radio = create("input", { type: "radio", name: "engine", id: `engine-${engine}` });
    radio.onchange = () => change({ engine });
    element("engines").append(create("label", {}, radio, title));
  }
  for (const name of SLIDER_NAMES) {
    const { label, min, max, step } = SLIDERS[name];
    const range = { min: `${min}`, max: `${max}`, step: `${step}` };
    const slider = create("input", { type: "range", id: name, ...range });
    slider.oninput = () => change({ [name]: slider.valueAsNumber });
    const caption = create("label", { htmlFor: name }, label);
    const value = create("span", { id: `${name}-value` });
    element("sliders").append(create("div", { className: "slider" }, caption, value, slider));
  }
}

/** Puts up the control that belongs to a scene, if it has one. */
export function buildOption(scene: string, change: Change): void {
  const { option } = scenes[scene];
  const holder = element("scene-option");
  holder.replaceChildren();
  if (!option) return;
  const label = create("label", { htmlFor: "option" }, option.label);
  if (option.choices) {
    const select = create("select", { id: "option" }, ...option.choices.map((c) => new Option(c)));
    select.onchange = () => change({ option: select.value });
    holder.append(label, select);
  } else {
    const box = create("input", { id: "option", type: "checkbox" });
    box.onchange = () => change({ option: box.checked ? "on" : "off" });
    holder.append(box, label);
  }
}

/** Sets every control to a state. */
export function showControls(state: State): void {
  const scene = scenes[state.scene];
  document.title = `${scene.title} · truearc playground`;
  setText("hint", scene.hint);
  element("board").ariaLabel = `${scene.title}. ${scene.hint}`;
  for (const id of Object.keys(scenes)) {
    const link = element<HTMLAnchorElement>(`scene-${id}`);
    link.href = toHash({ ...state, scene: id, option: "" });
    link.ariaCurrent = id === state.scene ? "page" : null;
  }
  element<HTMLAnchorElement>("copy").search = `engine=${state.engine}`;
  element<HTMLInputElement>(`engine-${state.engine}`).checked = true;
  for (const name of SLIDER_NAMES) {
    const slider = element<HTMLInputElement>(name);
    slider.valueAsNumber = state[name];
    slider.disabled = !!scene.without?.some((each) => each === name);
    setText(
      `${name}-value`,
      slider.disabled ? "none here" : `${state[name]} ${SLIDERS[name].unit}`,
    );
  }
  const option = document.getElementById("option");
  if (option instanceof HTMLSelectElement) option.value = state.option;
  if (option instanceof HTMLInputElement) option.checked = state.option === "on";
}
