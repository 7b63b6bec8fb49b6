export { graph as team } from "./team.ts";
