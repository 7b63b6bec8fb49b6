import { expect, test } from "vitest";
import { TeamAnnotation } from "../../graphs/state.ts";
import { buildTeam } from "../../graphs/team.ts";
import { GraphInput } from "../../src/change.ts";
import { Result } from "../../src/result.ts";
import { setUp } from "../support/team.ts";

test("the main graph has at most 8 nodes and 18 edges", async () => {
  const { nodes, edges } = await buildTeam(setUp().services).getGraphAsync();
  const roles = Object.keys(nodes).filter((name) => !["__start__", "__end__"].includes(name));
  expect(roles.length, roles.join()).toBeLessThanOrEqual(8);
  expect(edges.length).toBeLessThanOrEqual(18);
});

test("its state has at most 14 keys besides its input and result fields", () => {
  const own = Object.keys(TeamAnnotation.spec).filter((key) => !(key in GraphInput.shape || key in Result.shape));
  expect(own.length, own.join()).toBeLessThanOrEqual(14);
});
