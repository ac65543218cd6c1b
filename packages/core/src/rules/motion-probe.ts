import type { Reason } from "../flight/doubt.js";

export const READS_MOTION: Reason = {
  cause: "game-code",
  message:
    "A rule's bodies or others test reads a body's motion. It sees the live body, which stands still during a prediction. Test the Actor's position or velocity in the callback instead.",
};

/** The names under which the engines give a body's place and speed. */
const MOTION = /position|velocity|speed|angle|rotation|translation|center|linvel|angvel|^[xy]$/i;

/** Whether a test looks at a body's motion, found by showing it a stand-in that notes what is read. */
export function readsMotion<B>(test: (body: B) => boolean, body: B): boolean {
  let reads = false;
  const standIn = new Proxy(body as object, {
    get(target, key) {
      reads ||= MOTION.test(String(key));
      const value = Reflect.get(target, key);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
  try {
    test(standIn as B);
  } catch {
    // A test that looks the body up may not know its stand-in. Its own errors show when it gets the real one.
  }
  return reads;
}
