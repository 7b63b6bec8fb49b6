import { z } from "zod";
import type { ProposeEdits } from "../../src/coding/edit-request.ts";
import { isTestFile } from "../../src/coding/outline.ts";
import { shownFiles } from "../../src/coding/shown-files.ts";
import type { Edit } from "../../src/coding/workspace/edits.ts";
import { clipped } from "../../src/coding/workspace/process.ts";
import { role } from "../../src/models/role.ts";

const smallCoder = role({
  name: "coder",
  fixed: true,
  instructions: 'Fix the code. Copy the one wrong line exactly as "wrong_line", and give it corrected as "fixed_line".',
  output: z.object({ wrong_line: z.string(), fixed_line: z.string() }),
});

/** Code picks the file, and the model one line of it. */
export const fixOneLine: ProposeEdits = async ({ brief, paths, files, faultOf, run, runtime }, ask) => {
  const code = paths.filter((path) => !isTestFile(path) && !/\.(?:md|txt|json|toml|ini|cfg)$|(?:^|\/)\./.test(path));
  const [file] = await shownFiles(
    code.slice(0, 1),
    files,
    `${brief.subtask} ${brief.objective}`,
    run.evidenceTokens / 2,
  );
  if (!file) return { reply: undefined, warnings: [] };
  const editOf = (reply: z.infer<typeof smallCoder.output>): Edit[] => [
    { file: file.path, old: reply.wrong_line.trim(), new: reply.fixed_line.trim() },
  ];
  const input = `${file.path}:\n${file.text}\n${brief.failing_output && `The tests say:\n${clipped(brief.failing_output, 800)}\n`}\nAttempt ${brief.attempt}. ${brief.objective}`;
  const faultIn = (reply: z.infer<typeof smallCoder.output>) =>
    reply.wrong_line.trim() === reply.fixed_line.trim() ? "it changes nothing" : faultOf(editOf(reply));
  const { reply, warnings } = await ask(smallCoder, input, { run, runtime, maxTokens: 300, faultIn });
  return { reply: reply && { edits: editOf(reply), blocker: null }, warnings };
};
