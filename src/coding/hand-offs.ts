import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { wholeNumber } from "../options.ts";
import { makePrivateFolder, PRIVATE } from "../private-files.ts";

export const MAX_ITERATIONS = 20;
export const MOST_SUBTASKS = 12;

const version = z.literal(1).default(1);
const task_id = z.string().regex(/^task-\d{4}$/);
const iteration = z.number().int().min(1);
const names = z.array(z.string());

export const Subtask = z.object({
  id: z.string().min(1),
  description: z.string().min(1),
  assignee: z.enum(["researcher", "coder", "qa", "reviewer"]),
  depends_on: names,
});
export type Subtask = z.infer<typeof Subtask>;

export const Constraints = z.object({
  max_iterations: wholeNumber(1, MAX_ITERATIONS),
  forbidden_packages: names,
  target_files: names.describe("Files, folders or globs from the repository's root. Empty allows any file."),
});
export type Constraints = z.infer<typeof Constraints>;

/** The subtasks with each after those that it depends on, or why there is no such order. */
export function inDependencyOrder(subtasks: readonly Subtask[]): Subtask[] | string {
  const ids = subtasks.map(({ id }) => id);
  if (new Set(ids).size < ids.length) return "two subtasks have one id";
  const unknown = subtasks.flatMap(({ depends_on }) => depends_on).find((id) => !ids.includes(id));
  if (unknown !== undefined) return `no subtask has the id ${JSON.stringify(unknown)}`;
  const ordered = new Map<string, Subtask>();
  while (ordered.size < subtasks.length) {
    const next = subtasks.find(
      ({ id, depends_on }) => !ordered.has(id) && depends_on.every((each) => ordered.has(each)),
    );
    if (!next) return `the dependencies of ${ids.filter((id) => !ordered.has(id)).join(", ")} form a cycle`;
    ordered.set(next.id, next);
  }
  return [...ordered.values()];
}

export const CodePlan = z.object({
  version,
  task_id,
  objective: z.string(),
  subtasks: z
    .array(Subtask)
    .min(1)
    .refine((subtasks) => typeof inDependencyOrder(subtasks) !== "string", "has a cycle or an unknown dependency")
    .describe("In dependency order, with no cycle and no unknown dependency."),
  constraints: Constraints,
});
export type CodePlan = z.infer<typeof CodePlan>;

export const RepositoryContext = z.object({
  version,
  task_id,
  relevant_files: z.array(
    z.object({
      path: z.string(),
      key_functions: names,
      dependencies: names.describe("The repository's files and the packages that it imports."),
    }),
  ),
});
export type RepositoryContext = z.infer<typeof RepositoryContext>;

export const CoderOutput = z.object({
  version,
  task_id,
  iteration,
  changes: z
    .array(z.object({ file: z.string(), action: z.enum(["created", "modified", "deleted"]), description: z.string() }))
    .describe("From git diff."),
  test_command: z.string(),
  status: z.enum(["complete", "partial", "blocked"]),
  blocker: z.string().nullable(),
});
export type CoderOutput = z.infer<typeof CoderOutput>;

const TestSummary = z.object({
  exit_code: z.number().nullable(),
  timed_out: z.boolean(),
  tests: z.number().nullable().describe("Null without JUnit XML or TAP."),
  coverage: z.number().nullable().describe("The percentage of lines, where the command writes lcov."),
});

export const QaReport = z.object({
  version,
  task_id,
  iteration,
  test_command: z.string(),
  passed: z.boolean(),
  before: TestSummary,
  after: TestSummary,
  regressions: names.describe("Fail now, and didn't before."),
  already_failing: names,
  fixed: names,
  not_run: names.describe("Ran before, and are now skipped or gone."),
  output: z.string(),
});
export type QaReport = z.infer<typeof QaReport>;

export const ReviewDecision = z.object({
  version,
  task_id,
  iteration,
  approved: z.boolean().describe("Computed: no blocker, and the reviewer's yes."),
  blockers: names.describe("What code found."),
  reviewer_approved: z.boolean().nullable().describe("Null if it abstained, or was not asked because of a blocker."),
  reasons: names.describe("What the reviewer said."),
});
export type ReviewDecision = z.infer<typeof ReviewDecision>;

export const HAND_OFFS = {
  plan: CodePlan,
  context: RepositoryContext,
  coder_output: CoderOutput,
  qa_report: QaReport,
  review_decision: ReviewDecision,
};

/** Validates a hand-off and saves it in the run's folder. One of an iteration is also kept in that iteration's folder. */
export async function handOff<Schema extends z.ZodType<object>>(
  folder: string,
  schema: Schema,
  given: z.input<Schema>,
): Promise<z.output<Schema>> {
  const value = schema.parse(given);
  const [name] = Object.entries<z.ZodType>(HAND_OFFS).find(([, each]) => each === schema) ?? [];
  for (const place of "iteration" in value ? [join(folder, `iteration-${value.iteration}`), folder] : [folder]) {
    makePrivateFolder(place);
    await writeFileAtomic(join(place, `${name}.json`), `${JSON.stringify(value, null, 2)}\n`, PRIVATE);
  }
  return value;
}
