// Rapier's controllers push bodies from inside WASM, where no setter shows it.
import { wrapMethods } from "truearc/adapter";
import { type Body, DYNAMIC, type Method, type World } from "../engine/internals.js";
import type { Live } from "../world/live.js";

type Pid = ReturnType<World["createPidController"]>;
type Character = ReturnType<World["createCharacterController"]>;

function notePush(live: Live, body: Body): void {
  const ref = live.refOf(body);
  if (ref.type !== DYNAMIC) return;
  live.journal.edit(ref, "motion");
  live.journal.handled.add(ref);
}

function listenToPid(live: Live, pid: Pid): () => void {
  const correct =
    (beneath: Method): Method =>
    (body, ...target) => {
      notePush(live, body as Body);
      beneath.call(pid, body, ...target);
    };
  const corrections = { applyLinearCorrection: correct, applyAngularCorrection: correct };
  return wrapMethods(pid as object, corrections);
}

function listenToCharacter(live: Live, character: Character): () => void {
  return wrapMethods(character, {
    computeColliderMovement:
      (beneath) =>
      (...args) => {
        beneath.apply(character, args);
        if (!character.applyImpulsesToDynamicBodies()) return;
        for (let i = 0; i < character.numComputedCollisions(); i++) {
          const collider = character.computedCollision(i)?.collider;
          if (collider) notePush(live, live.bodyOf(collider));
        }
      },
  });
}

/** Listens to each of a world's controllers of one kind, present or to come. */
function listenToEach<T extends object>(all: Set<T>, listen: (each: T) => () => void): () => void {
  const stops = new WeakMap(Array.from(all, (each) => [each, listen(each)]));
  const unwrap = wrapMethods(all, {
    add: (beneath) => (each) => {
      stops.set(each, listen(each));
      return beneath.call(all, each);
    },
  });
  return () => {
    unwrap();
    for (const each of all) stops.get(each)?.();
  };
}

/** Starts to hear what controllers do to bodies. Returns the functions that stop. */
export function listenToControllers(live: Live): (() => void)[] {
  const { pidControllers, characterControllers } = live.world;
  return [
    listenToEach(pidControllers, (pid) => listenToPid(live, pid)),
    listenToEach(characterControllers, (character) => listenToCharacter(live, character)),
  ];
}
