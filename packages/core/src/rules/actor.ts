import { fail } from "../input/error.js";
import type { Launch } from "../input/launch.js";
import { optional, readNumber, readVec } from "../input/read.js";
import type { Vec, VecLike } from "../math/vector.js";
import type { Boundary } from "./checked-rule.js";
import type { Actor, RuleData } from "./rule.js";
import type { Stage } from "./stage.js";

/** Tells Actors whether their callback is still running. */
export interface Scope<B> {
  readonly boundary: Boundary<B>;
  /** The stage, while the callback of this number is running. Otherwise it throws. */
  stageOf(call: number): Stage<B>;
}

function readOnly(name: string, instead: string): never {
  fail("bad-input", `An Actor's ${name} cannot be assigned. Use ${instead}.`);
}

/** Checks what a rule passes, and hands it to the stage. */
export class StageActor<B> implements Actor<B> {
  constructor(
    readonly body: B,
    private readonly scope: Scope<B>,
    private readonly call: number,
  ) {}

  private get stage(): Stage<B> {
    return this.scope.stageOf(this.call);
  }

  get position(): Vec {
    const { x, y } = this.stage.read(this.body);
    return { x, y };
  }
  set position(_value: Vec) {
    readOnly("position", "launch({ from })");
  }

  get velocity(): Vec {
    const { vx, vy } = this.stage.read(this.body);
    return { x: vx, y: vy };
  }
  set velocity(_value: Vec) {
    readOnly("velocity", "setVelocity");
  }

  get angle(): number {
    return this.stage.read(this.body).angle;
  }
  set angle(_value: number) {
    readOnly("angle", "launch({ angle })");
  }

  get angularVelocity(): number {
    return this.stage.read(this.body).spin;
  }
  set angularVelocity(_value: number) {
    readOnly("angularVelocity", "setVelocity(velocity, spin)");
  }

  get mass(): number {
    return this.stage.massOf(this.body);
  }

  get data(): RuleData {
    return this.stage.dataOf(this.body);
  }
  set data(_value: RuleData) {
    readOnly("data", "its fields");
  }

  applyForce(force: VecLike, point?: VecLike): void {
    this.stage.applyForce(this.body, readVec("force", force), optional(readVec, "point", point));
  }

  applyTorque(torque: number): void {
    this.stage.applyTorque(this.body, readNumber("torque", torque));
  }

  setVelocity(velocity: VecLike, spin?: number): void {
    const checked = readVec("velocity", velocity);
    this.stage.setVelocity(this.body, checked, optional(readNumber, "spin", spin));
  }

  setDamping(linear: number, angular?: number): void {
    if (angular !== undefined) readNumber("The angular damping", angular, 0);
    this.stage.setDamping(this.body, readNumber("The linear damping", linear, 0), angular);
  }

  launch(launch: Launch): void {
    const { stage } = this;
    const checked = this.scope.boundary.launch(this.body, launch);
    if (checked) stage.launch(this.body, checked);
  }

  release(): void {
    this.stage.release(this.body);
  }

  remove(): void {
    this.stage.remove(this.body);
  }
}
