// In a checkout, a thread loads TypeScript. Node doesn't pass its parent's loader on to it.
import { register } from "tsx/esm/api";

register();
