import { z } from "zod";
import { handOff, RepositoryContext } from "../../src/coding/hand-offs.ts";
import { asWords, definitionsIn, dependenciesOf } from "../../src/coding/outline.ts";
import { placeOf } from "../../src/coding/place.ts";
import { type CodeState, type CodeUpdate, planOf } from "../../src/coding/state.ts";
import { filesAt } from "../../src/coding/workspace/tree.ts";
import { type Runtime, working } from "../../src/events.ts";
import { fitting } from "../../src/models/chat.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import type { Services } from "../../src/services.ts";
import { shareIn, stemsOf } from "../../src/text/words.ts";

const MOST_CANDIDATES = 30;
const MOST_FILES = 8;
const MOST_FUNCTIONS = 12;

const researcher = role({
  name: "researcher",
  instructions: `Pick the files that a coder must see in order to do the objective and its subtasks: those that will change, their tests, and what they rely on. Give up to ${MOST_FILES} paths from the candidates, the most important first. You write nothing else: code reads the files. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ paths: z.array(z.string()).min(1) }),
});

/** The paths of the files whose words best match, through the same index as any sources. */
async function search(
  { sources }: Pick<Services, "sources">,
  files: ReadonlyMap<string, string>,
  query: string,
): Promise<string[]> {
  const texts = [...files].map(([path, text]) => ({ name: `${path}.txt`, text: asWords(`${path}\n\n${text}`) }));
  const { id } = await sources.snapshot(texts, { mayBeEmpty: true });
  return sources.withIndex(id, async (index) =>
    index.find(asWords(query), 4 * MOST_CANDIDATES).map(({ source }) => source.slice(0, -".txt".length)),
  );
}

/** Leaves context.json. A model may choose among files, but every path, name and import in it is read from the repository. */
export const researcherNode =
  (services: Pick<Services, "ask" | "settings" | "sources">) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeUpdate> => {
    const { objective, run, before } = state;
    const { task_id, subtasks, constraints } = planOf(state);
    const { project, folder } = await placeOf(services.settings(), state);
    const files = await filesAt(project.root, project.base, project.prefix);
    working(runtime, "researcher", `${files.size} files`);

    const failing = before.cases.flatMap(({ name, outcome }) => (outcome === "failed" ? name : [])).slice(0, 5);
    const query = [
      ...new Set([objective, ...state.wishes, ...subtasks.map(({ description }) => description), ...failing]),
    ].join("\n");
    const namedIn = (text: string): string[] =>
      [...files.keys()].filter((path) => text.includes(path.slice(project.prefix.length)));
    const found = [
      ...namedIn(`${query} ${constraints.target_files.join(" ")}`),
      ...(await search(services, files, query)),
    ];
    const first = [...new Set([...found.slice(0, 3), ...(before.exitCode === 0 ? [] : namedIn(before.output))])];
    // A failing test is found by its words, and the code at fault by the test's imports.
    const paths = [
      ...new Set([...first, ...first.flatMap((path) => dependenciesOf(path, files)), ...found, ...files.keys()]),
    ];

    const wanted = stemsOf(asWords(query));
    const nearness = (name: string): number => shareIn(stemsOf(asWords(name)), wanted);
    const entryOf = (path: string): RepositoryContext["relevant_files"][number] => ({
      path,
      key_functions: definitionsIn(files.get(path) ?? "")
        .sort((a, b) => nearness(b) - nearness(a))
        .slice(0, MOST_FUNCTIONS),
      dependencies: dependenciesOf(path, files),
    });
    const candidates = paths
      .filter((path) => files.has(path))
      .slice(0, MOST_CANDIDATES)
      .map(entryOf);
    const faultIn = (reply: { paths: string[] }): string | undefined =>
      reply.paths.some((path) => files.has(path)) ? undefined : "none of its paths is a file's";
    // With so few, there is nothing to choose.
    const answer =
      candidates.length > MOST_FILES
        ? await services.ask(
            researcher,
            { objective, subtasks, candidates: fitting(candidates, run.evidenceTokens) },
            { run, runtime, faultIn },
          )
        : undefined;
    const picked = answer?.reply && [...new Set(answer.reply.paths)].filter((path) => files.has(path)).map(entryOf);
    const findings = await handOff(folder, RepositoryContext, {
      task_id,
      relevant_files: (picked ?? candidates).slice(0, MOST_FILES),
    });
    return { findings, warnings: answer?.warnings ?? [] };
  };
