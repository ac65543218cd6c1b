// Random rules for a Level. Most read `game.strength`, which the game changes between frames.

/** Each makes a rule. `game` has the level, its `strength`, and a `ball` that is being shot. */
const makers = {
  wind: ({ sim }, game) => ({
    beforeStep: (self) => self.applyForce([game.strength * self.mass * sim.accelerationUnit, 0]),
  }),

  "a gust that comes and goes": ({ sim, random, movers }, game) => ({
    bodies: movers.filter(() => random.chance(0.5)),
    beforeStep(self, { step }) {
      if (step % 50 < 20 && self.position.y > 2 * sim.unit) {
        self.applyForce([0, 4 * game.strength * self.mass * sim.accelerationUnit]);
      }
    },
  }),

  "a speed limit": ({ sim }, game) => ({
    beforeStep(self) {
      const { x, y } = self.velocity;
      const cut = ((9 + game.strength) * sim.speedUnit) / Math.hypot(x, y);
      if (cut < 1) self.setVelocity([x * cut, y * cut]);
    },
  }),

  "breakable bodies": (level, game) => ({
    bodies: [...level.fixed.slice(3), ...level.movers].filter(() => level.random.chance(0.4)),
    onHit({ self, impulse, other, approachSpeed }, world) {
      const blow = impulse / Math.min(self.mass, other.mass) + approachSpeed;
      self.data.damage = (self.data.damage ?? 0) + blow / level.sim.speedUnit;
      if (self.data.damage < 14 + game.strength) return;
      if (world.live) level.forget(self.body);
      self.remove();
    },
  }),

  "portals in the sensors": ({ sim }, game) => ({
    onHit({ self, sensor }) {
      if (sensor) self.launch({ from: sim.point(game.strength, 11), velocity: self.velocity });
    },
  }),

  "one-way walls": ({ fixed, random }) => ({
    bodies: fixed.filter(() => random.chance(0.5)),
    onContact({ normal, first, passing, pass }) {
      if (first ? normal.y > -0.5 : passing) pass();
    },
  }),

  "changed surfaces": ({ sim, fixed, random }, game) => {
    const change = random.pick([
      (contact) => contact.setSurfaceSpeed(game.strength * sim.speedUnit),
      (contact) => contact.setFriction(0.01),
      (contact) => contact.setRestitution(0.8),
    ]);
    return { bodies: fixed.filter(() => random.chance(0.5)), onContact: change };
  },

  bumpers: ({ sim, fixed, random }) => ({
    bodies: fixed.slice(3).filter(() => random.chance(0.3)),
    onContact({ other, normal, first }) {
      if (first) other.setVelocity(sim.speed(-7 * normal.x, -7 * normal.y));
    },
  }),

  "a magnet": ({ sim, fixed, movers, random }, game) => ({
    bodies: [random.pick([...fixed, ...movers])].filter(Boolean),
    beforeStep(self, world) {
      const { x, y } = self.position;
      for (const other of world.near({ x, y }, 3 * sim.unit)) {
        if (other.mass === Infinity) continue;
        const pull = (game.strength * other.mass * sim.accelerationUnit) / sim.unit;
        other.applyForce([(x - other.position.x) * pull, (y - other.position.y) * pull]);
      }
    },
  }),

  "a body that runs at another": (level) => {
    const { sim, fixed, movers, random } = level;
    const quarry = random.pick([...fixed, ...movers]);
    return {
      bodies: [random.pick(movers)].filter(Boolean),
      beforeStep(self, world) {
        const toward = Math.sign(world.actor(quarry).position.x - self.position.x);
        self.applyForce([3 * toward * self.mass * sim.accelerationUnit, 0]);
      },
    };
  },

  "a split on the first hit": (level, game) => {
    const { sim, random } = level;
    const half = sim.ball(0, 0, { added: false });
    return {
      bodies: [random.pick([game.ball, ...level.movers])],
      onHit({ self }, world) {
        const piece = world.actor(half);
        if (piece.data.used) return;
        piece.data.used = true;
        const { x, y } = self.position;
        piece.launch({ from: [x, y + sim.unit], velocity: sim.speed(-2, 5) });
      },
    };
  },

  "joints that snap": (level) => ({
    bodies: level.joints.map(({ ends }) => ends[1]),
    onHit({ self }, world) {
      if (world.live) level.unjoin(self.body, false);
      self.release();
    },
  }),
};

/** The names of the rules that need something which an engine may lack, by that engine flag. */
const needs = { "changed surfaces": "contactSettings", "joints that snap": "joints" };

export function randomRule(level, game) {
  const names = Object.keys(makers).filter((name) => level.engine[needs[name]] !== false);
  const name = level.random.pick(names);
  return { name, rule: makers[name](level, game) };
}
