import b2 from "@cocos/box2d";
import { planckScheme } from "truearc";
import { bindPredictor, fail } from "truearc/adapter";

export function createPredictor(world, timestep = 1 / 60) {
  return bindPredictor({
    world,
    timestep: () => timestep,
    toBody: (value) => (value instanceof b2.Body ? value : undefined),

    check(body, { from, velocity, ...rest } = {}) {
      const free = body.GetType() === b2.BodyType.b2_dynamicBody && !body.GetJointList();
      if (!free || Object.values(rest).some((field) => field !== undefined))
        fail("unsupported", "This adapter flies dynamic bodies with no joints, by from and velocity.");
    },

    describe(body, { from, velocity } = {}) {
      const { x, y } = from ?? body.GetWorldCenter();
      const { x: vx, y: vy } = velocity ?? body.GetLinearVelocity();
      const [gravity, scale] = [world.GetGravity(), body.GetGravityScale()];
      return {
        start: { x, y, vx, vy, angle: body.GetAngle(), spin: body.GetAngularVelocity() },
        scheme: planckScheme(timestep, body.GetLinearDamping()),
        spinScheme: planckScheme(timestep, body.GetAngularDamping(), Math.PI / 2),
        gravity: { x: scale * gravity.x, y: scale * gravity.y },
        mass: body.GetMass(),
        precision: 2 ** -23, // Its vectors are Float32.
        pendingForce: { x: body.m_force.x, y: body.m_force.y },
      };
    },

    launch(body, { from, velocity }) {
      const [origin, centre] = [body.GetPosition(), body.GetWorldCenter()];
      if (from) body.SetPositionXY(origin.x + from.x - centre.x, origin.y + from.y - centre.y);
      if (velocity) body.SetLinearVelocity(velocity);
      body.SetAwake(true);
    },
  });
}
