export { graph as check } from "./check.ts";
export { graph as code } from "./code.ts";
export { graph as ideas } from "./ideas.ts";
export { fill, table } from "./questions.ts";
export { graph as team } from "./team.ts";
export { graph as translate } from "./translate.ts";
