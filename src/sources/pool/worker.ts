// What each thread of the pool runs.
import { readAsJson } from "./reading.ts";

// With this, PDF.js waits for a stream and another thread at every page. Its own inflater is faster on pieces so small.
Reflect.deleteProperty(globalThis, "DecompressionStream");

export default readAsJson;
