import type { Miss, Path, PointsOptions, Predictor, Shot, Vec, View } from "truearc";
import { type Blueprint, BOARD, type Engine, PIXELS_PER_METRE, type Shape } from "./engine.ts";
import { minus, times, withLength } from "./geometry.ts";
import { Meter } from "./meter.ts";
import { COLOURS } from "./pen.ts";
import { wordRefusal } from "./refusal.ts";
import type { Scene, Settings } from "./scene.ts";

/** The top of the ground, in board pixels. */
export const GROUND = 560;

/** How a body behaves and looks. By default it is static scenery. */
export interface Traits extends Partial<Omit<Blueprint, "shape" | "position">> {
  /** By which to find it in `stage.things`. */
  name?: string;
  /** Null leaves the drawing to the scene. */
  colour?: string | null;
  /** Damping on top of the page's setting, per second. */
  drag?: number;
}

const SCENERY = {
  type: "static",
  bounce: 0,
  friction: 0.6,
  weight: 1,
  sensor: false,
  apart: false,
} as const;

interface Thing extends Traits {
  shape: Shape;
}

/** One world of one engine, which scenes lay out in board pixels whatever its own units are. */
export class Stage<B> {
  readonly predictor: Predictor<B>;
  readonly view: View;
  readonly meter: Meter<B>;
  /** The bodies in the world. A rule that removes one deletes it here too. */
  readonly things = new Map<B, Thing>();
  /** Evenly spaced dots on the board, for `path.points`. */
  readonly dotted: PointsOptions;
  /** Simulated seconds. */
  time = 0;
  /** Wind on top of the page's setting, in m/s². */
  gust = 0;
  /** How the scene is going, for the page to show under the board. */
  status = "";
  /** True if the status is bad news. */
  warns = false;
  /** Why the scene has no shot, if it has none. */
  refusal = "";
  settings!: Settings;
  /** The scene's own code, which runs before each of the engine's steps. */
  beforeStep?: () => void;
  private sail?: { body: B; mass: number };
  private readonly held = new Set<B>();
  private alarm?: { time: number; ring(): void };

  constructor(
    readonly engine: Engine<B>,
    settings: Settings,
    private readonly without: Scene["without"] = [],
  ) {
    this.meter = new Meter(engine, (body) => this.things.has(body));
    this.predictor = this.meter.predictor;
    this.view = engine.view;
    this.dotted = { spacing: this.length(15), view: this.view };
    this.tune(settings);
  }

  /** Applies settings to the running world. That ends the check of a path, which assumed others. */
  tune(settings: Settings): void {
    this.meter.stop();
    const newRate = settings.rate !== this.settings?.rate;
    this.settings = { ...settings };
    for (const name of this.without ?? []) this.settings[name] = 0;
    this.engine.setGravity(this.acceleration({ x: 0, y: this.settings.gravity }));
    for (const [body, thing] of this.things) this.damp(body, thing);
    // The predictor learns the timestep from a step, so take one before anything is predicted.
    if (newRate) this.stepWorld();
  }

  /** Pixels, in the engine's units. */
  length(pixels: number): number {
    return pixels * this.engine.units.length;
  }

  /** Pixels per second, in the engine's units. */
  speed(pixelsPerSecond: number): number {
    return pixelsPerSecond * this.engine.units.speed;
  }

  /** Pixels per second on the board, in the engine's units and directions. */
  velocity(onBoard: Vec): Vec {
    return this.vector(onBoard, this.engine.units.speed);
  }

  /** One of the engine's velocities, in pixels per second on the board. */
  boardVelocity(velocity: Vec): Vec {
    const direction = minus(this.view.toScreen(velocity), this.view.toScreen([0, 0]));
    return withLength(direction, Math.hypot(velocity.x, velocity.y) / this.engine.units.speed);
  }

  /** The force that the stage applies to the windblown body before every step. It is 0 in a calm. */
  get wind(): Vec | undefined {
    const x = this.settings.wind + this.gust;
    return this.sail && times(this.acceleration({ x, y: 0 }), this.sail.mass);
  }

  circle(at: Vec, radius: number, traits: Traits = {}): B {
    return this.add(at, { radius }, { radius: this.length(radius) }, traits);
  }

  box(at: Vec, width: number, height: number, traits: Traits = {}): B {
    const scaled = { width: this.length(width), height: this.length(height) };
    return this.add(at, { width, height }, scaled, traits);
  }

  /** A ball that the wind blows on, held until it is launched. */
  ball(at: Vec, radius: number, traits: Traits = {}): B {
    const usual: Traits = { name: "ball", colour: COLOURS.ball, bounce: 0.5, friction: 0.2 };
    const ball = this.circle(at, radius, { type: "dynamic", ...usual, ...traits });
    this.blowOn(ball);
    this.hold(ball, at);
    return ball;
  }

  ground(): B {
    const at = { x: BOARD.width / 2, y: GROUND + 100 };
    return this.box(at, 5 * BOARD.width, 200, { colour: COLOURS.ground });
  }

  /** Walls just outside the board's left and right edges. */
  walls(): void {
    for (const x of [-50, BOARD.width + 50]) this.box({ x, y: 0 }, 100, 3 * BOARD.height);
  }

  /** Makes this dynamic body the one that the wind acts on. */
  blowOn(body: B): void {
    this.sail = { body, mass: this.engine.mass(body) };
  }

  /** Pins a body at a point of the board until it is launched. */
  hold(body: B, at: Vec): void {
    if (body === this.meter.body) this.meter.stop();
    this.held.add(body);
    this.engine.hold(body, this.view.toWorld(at));
  }

  /** Sets a dynamic body down at a point of the board, at rest. */
  place(body: B, at: Vec): void {
    const still = { velocity: [0, 0], angle: 0, angularVelocity: 0 };
    this.predictor.launch(body, { ...still, from: this.view.toWorld(at) });
  }

  /** Where a body is on the board. */
  where(body: B): Vec {
    return this.view.toScreen(this.engine.position(body));
  }

  /** Has the page's readout compare a path, which starts now, with what the engine does. */
  check(path: Path<B>): void {
    this.held.delete(path.body);
    this.meter.start(path);
  }

  /** Has the page say why no shot does what was `sought`, such as "hits the tank", or stop saying so. */
  report(answer: Shot<B> | Miss<B>, sought: string): void {
    this.refusal = answer.ok ? "" : wordRefusal(answer, sought, this.engine);
  }

  /** Calls `ring` after this much simulated time. There is one alarm, so this replaces the last. */
  after(seconds: number, ring: () => void): void {
    this.alarm = { time: this.time + seconds, ring };
  }

  /** As `after`, when this many steps have been taken. */
  afterSteps(steps: number, ring: () => void): void {
    this.after((steps - 0.5) / this.settings.rate, ring);
  }

  cancelAlarm(): void {
    this.alarm = undefined;
  }

  step(): void {
    this.stepWorld();
    this.meter.afterStep();
    const { alarm } = this;
    if (alarm && alarm.time <= this.time) {
      this.alarm = undefined;
      alarm.ring();
    }
  }

  dispose(): void {
    this.predictor.dispose();
    this.engine.free?.();
  }

  private stepWorld(): void {
    this.beforeStep?.();
    const { wind, sail } = this;
    if (wind && sail && !this.held.has(sail.body)) this.engine.applyForce(sail.body, wind);
    this.engine.step(this.settings.rate);
    this.time += 1 / this.settings.rate;
  }

  private add(at: Vec, shape: Shape, scaled: Shape, traits: Traits): B {
    const position = this.view.toWorld(at);
    const body = this.engine.create({ ...SCENERY, ...traits, shape: scaled, position });
    this.things.set(body, { ...traits, shape });
    this.damp(body, traits);
    return body;
  }

  private damp(body: B, { type, drag = 0 }: Traits): void {
    if (type === "dynamic") this.engine.setDamping(body, this.settings.damping + drag);
  }

  private acceleration(metric: Vec): Vec {
    return this.vector(metric, PIXELS_PER_METRE * this.engine.units.acceleration);
  }

  private vector(onBoard: Vec, unit: number): Vec {
    const direction = minus(this.view.toWorld(onBoard), this.view.toWorld([0, 0]));
    return withLength(direction, Math.hypot(onBoard.x, onBoard.y) * unit);
  }
}
