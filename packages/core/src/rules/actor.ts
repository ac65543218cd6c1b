import { fail } from "../input/error.js";
import type { Launch } from "../input/launch.js";
import { optional, readNumber, readVec } from "../input/read.js";
import type { Vec, VecLike } from "../math/vector.js";
import { type BodyAccess, Op } from "./body-access.js";
import type { RuleContext } from "./context.js";
import type { Actor, RuleData } from "./rule.js";

/** Tells Actors whether their callback is still running. */
export interface Scope<B> {
  readonly context: RuleContext<B>;
  /** The access, while the callback of this number is running. Otherwise it throws. */
  accessOf(call: number): BodyAccess<B>;
}

function readOnly(name: string, instead: string): never {
  fail("bad-input", `An Actor's ${name} cannot be assigned. Use ${instead}.`);
}

/** Checks what a rule passes, and hands it to the access. */
export class CheckedActor<B> implements Actor<B> {
  constructor(
    readonly body: B,
    private readonly scope: Scope<B>,
    private readonly call: number,
  ) {}

  private get access(): BodyAccess<B> {
    return this.scope.accessOf(this.call);
  }

  get gameObject(): Actor<B>["gameObject"] {
    return this.scope.context.adapter.gameObjectOf?.(this.body) as Actor<B>["gameObject"];
  }

  get position(): Vec {
    const { x, y } = this.access.read(this.body);
    return { x, y };
  }
  set position(_value: Vec) {
    readOnly("position", "launch({ from })");
  }

  get velocity(): Vec {
    const { vx, vy } = this.access.read(this.body);
    return { x: vx, y: vy };
  }
  set velocity(_value: Vec) {
    readOnly("velocity", "setVelocity");
  }

  get angle(): number {
    return this.access.read(this.body).angle;
  }
  set angle(_value: number) {
    readOnly("angle", "launch({ angle })");
  }

  get angularVelocity(): number {
    return this.access.read(this.body).spin;
  }
  set angularVelocity(_value: number) {
    readOnly("angularVelocity", "setVelocity(velocity, spin)");
  }

  get mass(): number {
    return this.access.massOf(this.body);
  }

  get removed(): boolean {
    return this.access.isRemoved(this.body);
  }

  get data(): RuleData {
    return this.access.dataOf(this.body);
  }
  set data(_value: RuleData) {
    readOnly("data", "its fields");
  }

  applyForce(force: VecLike, point?: VecLike): void {
    this.access.change(
      Op.Force,
      this.body,
      readVec("force", force),
      optional(readVec, "point", point),
    );
  }

  applyTorque(torque: number): void {
    this.access.change(Op.Torque, this.body, readNumber("torque", torque));
  }

  setVelocity(velocity: VecLike, spin?: number): void {
    const checked = readVec("velocity", velocity);
    this.access.change(Op.Velocity, this.body, checked, optional(readNumber, "spin", spin));
  }

  setDamping(linear: number, angular?: number): void {
    if (angular !== undefined) readNumber("The angular damping", angular, 0);
    this.access.change(Op.Damping, this.body, readNumber("The linear damping", linear, 0), angular);
  }

  launch(launch: Launch): void {
    const { access } = this;
    const checked = this.scope.context.launch(this.body, launch);
    if (checked) access.change(Op.Launch, this.body, checked);
  }

  release(): void {
    this.access.change(Op.Release, this.body);
  }

  remove(): void {
    this.access.change(Op.Remove, this.body);
  }
}
