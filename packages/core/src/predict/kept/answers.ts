const CALLBACKS = ["forceEachStep", "ignore", "release", "contactRule"] as const;

/** No more answers than this are noted, which is a few megabytes. */
const MOST_ANSWERS = 20_000;

type Callback = (question: unknown) => unknown;
type Options = Partial<Record<(typeof CALLBACKS)[number], unknown>>;

/** An answer in a form that compares by value. A vector may be an object that the game uses again. */
function essenceOf(name: string, answer: unknown): unknown {
  if (!answer || name === "contactRule") return answer || false;
  if (name !== "forceEachStep") return true;
  const vector = answer as { x?: number; y?: number } & ArrayLike<number>;
  return `${vector.x ?? vector[0]} ${vector.y ?? vector[1]}`;
}

/** What a call's callbacks were asked and have answered. They may read the game's variables, so a kept run asks again. */
export class Answers<O extends Options> {
  /** The call's options, with callbacks that take notes and then ask the latest call's own. */
  readonly options: O;
  /** False while the answers are for something else than the run, such as a watch. */
  noting = true;
  private readonly notes: [name: keyof Options, question: unknown, essence: unknown][] = [];

  private latest: O;

  constructor(latest: O) {
    this.options = this.latest = latest;
    for (const name of CALLBACKS) {
      if (typeof latest[name] !== "function") continue;
      // The game may change its options object later.
      this.latest = { ...latest };
      const noted: Callback = (question) => {
        const answer = (this.latest[name] as Callback)(question);
        if (this.noting && this.whole) this.notes.push([name, question, essenceOf(name, answer)]);
        return answer;
      };
      this.options = { ...this.options, [name]: noted };
    }
  }

  /** False once there have been too many to note. */
  get whole(): boolean {
    return this.notes.length < MOST_ANSWERS;
  }

  /** Whether a later call's callbacks answer the same. From now on it is those that are asked. */
  holdFor(options: O): boolean {
    this.latest = { ...options };
    return this.notes.every(
      ([name, question, essence]) =>
        essenceOf(name, (options[name] as Callback)(question)) === essence,
    );
  }
}
