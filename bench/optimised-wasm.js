// V8 first runs WebAssembly through a quick compiler, and takes seconds to replace that code. A baseline that is
// timed meanwhile is several times too slow, so the optimising compiler is used from the start.
import { setFlagsFromString } from "node:v8";

setFlagsFromString("--no-liftoff");
