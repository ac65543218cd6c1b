import type { Launch, Path, Shot, Vec } from "truearc";
import { drawPath } from "../stage/drawing.ts";
import { BOARD, PIXELS_PER_METRE } from "../stage/engine.ts";
import { atMost, clamp, minus, plus, times, turned, withLength } from "../stage/geometry.ts";
import { COLOURS } from "../stage/pen.ts";
import type { Play, Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";
import {
  BARREL,
  drawBurst,
  drawFlag,
  drawHills,
  drawTank,
  FORT,
  layOut,
  ROAD,
} from "./parts/battlefield.ts";

// #region truearc
/** The most by which the opponent's hand is off: in radians, and as a share of the speed. */
const SKILLS: Record<string, { angle: number; speed: number }> = {
  Gunner: { angle: 0.035, speed: 0.04 },
  Rookie: { angle: 0.1, speed: 0.12 },
  Ace: { angle: 0.005, speed: 0.006 },
};
// #endregion

/** In seconds: how long the opponent watches before it aims, its wind-up, and a burst. */
const TIMES = { watch: 0.8, windUp: 0.8, burst: 0.6 };

/** The player's dots show this many seconds of a shot. */
const SIGHT = 1;

/** The tank's speed, in pixels per second. */
const PACE = 35;

/** Both guns reach this many metres on level ground with no wind or damping, whatever the gravity. */
const RANGE = 40;

export const artillery: Scene = {
  title: "Artillery",
  hint: "On their turn, click to drive: they lead you, so change course. On yours, point and let go; further away is harder.",
  option: { label: "Opponent", choices: Object.keys(SKILLS) },
  start,
};

/** A random number from -most to most. */
const within = (most: number) => most * (2 * Math.random() - 1);

function start<B>(stage: Stage<B>): Play {
  const { predictor, view } = stage;
  const { tank, enemy } = layOut(stage);
  const shell = stage.ball(FORT, 8, { bounce: 0 });
  const score = { theirs: { shots: 0, hits: 0 }, yours: { shots: 0, hits: 0 } };
  let turn: keyof typeof score = "theirs";
  let state: "aiming" | "winding up" | "flying" | "burst" = "aiming";
  let [x, goal] = [stage.where(tank).x, ROAD.right];
  let [pointer, theirHeading] = [
    { x: 330, y: 300 },
    { x: -1, y: -1 },
  ];
  let [rounds, touched, firing] = [0, false, false];
  let path: Path<B> | undefined;
  /** Where the opponent expects the tank to be when its shell comes down. */
  let lead: Vec | undefined;
  let lastShot: Shot<B> | undefined;
  let callOff: (() => void) | undefined;

  const topSpeed = () => PIXELS_PER_METRE * Math.sqrt(RANGE * stage.settings.gravity);
  const canFire = () => turn === "yours" && state === "aiming";

  // #region truearc
  // The game drives the tank by hand. truearc is not told: it sees that, and expects more of the same.
  function drive() {
    x += clamp(goal - x, -PACE / stage.settings.rate, PACE / stage.settings.rate);
    stage.hold(tank, { x, y: ROAD.y });
  }

  function windUp() {
    const spread = SKILLS[stage.settings.option];
    const delay = Math.round(TIMES.windUp * stage.settings.rate);
    const shot = predictor.aim(shell, tank, {
      from: view.toWorld(FORT),
      barrel: stage.length(BARREL),
      maxSpeed: stage.speed(topSpeed()),
      forceEachStep: stage.wind,
      delay, // for the moment at which the wind-up ends
      spread, // the arc that best forgives such a hand
      hint: lastShot,
    });
    stage.report(shot, "hits your tank in this wind");
    if (!shot.ok) return stage.after(2, nextTurn);
    lastShot = shot;

    // Its hand really is off by up to that much.
    const meant = turned(shot.velocity, within(spread.angle));
    const launch = { from: shot.from, velocity: times(meant, 1 + within(spread.speed)), delay };
    const flight = preview(launch, 10);
    callOff = predictor.launch(shell, launch);
    const steps = delay + flight.steps;
    lead = view.toScreen(predictor.predict(tank, { steps }).at(steps).position);
    // #endregion
    [state, theirHeading] = ["winding up", stage.boardVelocity(launch.velocity)];
    stage.afterSteps(delay, () => fly(flight));
  }

  function preview(launch: Launch, duration: number): Path<B> {
    // #region truearc
    path = predictor.predict(shell, { ...launch, forceEachStep: stage.wind, duration, maxHits: 1 });
    // #endregion
    return path;
  }

  /** The player's shot, in pixels per second on the board. It always goes upward. */
  function heading(): Vec {
    const toward = minus({ x: pointer.x, y: Math.min(pointer.y, ROAD.y - 20) }, { x, y: ROAD.y });
    return atMost(times(toward, topSpeed() / 450), topSpeed());
  }

  function lineUp(): Launch {
    const muzzle = plus({ x, y: ROAD.y }, withLength(heading(), BARREL));
    stage.hold(shell, muzzle);
    return { velocity: stage.velocity(heading()) };
  }

  function fly(flight: Path<B>) {
    state = "flying";
    stage.check(flight);
  }

  // A shot is scored by what the real shell touches.
  predictor.addRule({
    bodies: [shell],
    onHit({ other }, world) {
      if (world.live && state === "flying") burst(other.body);
    },
  });

  function burst(struck?: B) {
    state = "burst";
    score[turn].shots++;
    if (struck === (turn === "theirs" ? tank : enemy)) score[turn].hits++;
    stage.after(0, () => {
      stage.hold(shell, stage.where(shell));
      stage.after(TIMES.burst, nextTurn);
    });
  }

  /** Until it is touched, the tank drives itself and never fires. The wind shifts after each round. */
  function nextTurn() {
    turn = turn === "theirs" && touched ? "yours" : "theirs";
    if (turn === "theirs") rounds++;
    if (!touched) goal = x - ROAD.left > ROAD.right - x ? ROAD.left : ROAD.right;
    startTurn();
  }

  /** Calls back a shell that is on its way, which then counts for nothing. */
  function startTurn() {
    callOff?.();
    [state, path] = ["aiming", undefined];
    stage.gust = 2.2 * Math.cos(2.4 * rounds + 0.5);
    stage.refusal = "";
    stage.hold(shell, FORT);
    stage.beforeStep = turn === "theirs" ? drive : undefined;
    stage.cancelAlarm();
    if (turn === "theirs") stage.after(TIMES.watch, windUp);
  }

  function remark(): string {
    const chance = lastShot?.chance;
    if (state === "winding up") return "winding up…";
    return chance === undefined ? "" : `${Math.round(100 * chance)}% if you hold your course`;
  }

  function move(point: Vec, pressed: boolean) {
    if (canFire()) pointer = point;
    else if (pressed && turn === "theirs") goal = clamp(point.x, ROAD.left, ROAD.right);
  }

  startTurn();
  return {
    press(point) {
      [touched, firing] = [true, canFire()];
      move(point, true);
    },
    move,
    release() {
      if (!firing || !canFire()) return;
      const launch = lineUp();
      fly(preview(launch, SIGHT));
      predictor.launch(shell, launch);
    },
    retune() {
      path = undefined;
      if (state !== "burst") startTurn();
    },
    update() {
      const { theirs, yours } = score;
      const isGone = Math.abs(stage.where(shell).x - BOARD.width / 2) > BOARD.width;
      if (state === "flying" && isGone) burst();
      if (canFire()) preview(lineUp(), SIGHT);
      stage.status = `They have hit ${theirs.hits} of ${theirs.shots}, and you ${yours.hits} of ${yours.shots}.`;
    },
    backdrop: drawHills,
    draw(pen) {
      const wind = stage.settings.wind + stage.gust;
      if (turn === "theirs" && x !== goal) drawFlag(pen, goal);
      if (turn === "theirs" && path && lead) drawTank(pen, lead, `${COLOURS.good}38`, heading());
      drawTank(pen, stage.where(tank), COLOURS.good, heading());
      drawTank(pen, FORT, COLOURS.other, theirHeading);
      if (path) drawPath(pen, stage, path);
      if (state === "burst") drawBurst(pen, stage.where(shell));
      pen.label(
        turn === "theirs" ? "their turn: drive" : "your turn: fire",
        { x: 450, y: 28 },
        COLOURS.good,
      );
      pen.label(`wind ${wind < 0 ? "←" : "→"} ${Math.abs(wind).toFixed(1)} m/s²`, { x: 0, y: 28 });
      if (turn === "theirs" && path) pen.label(remark(), { x: FORT.x, y: 560 }, COLOURS.other);
    },
  };
}
