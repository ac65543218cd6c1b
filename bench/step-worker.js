// Plays rounds in a JavaScript engine of its own, whose JIT has seen only one kind of game.
import { parentPort, workerData } from "node:worker_threads";
import { newest } from "../test/support/engines.js";
import { playRound } from "./step-speed.js";

const { create } = newest.find(({ family }) => family === workerData.family);
parentPort.on("message", () => parentPort.postMessage(playRound(create, workerData.game)));
