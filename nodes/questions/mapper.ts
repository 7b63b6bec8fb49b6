import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { warn, working } from "../../src/events.ts";
import { batched } from "../../src/models/chat.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../../src/models/role.ts";
import type { FormSection, Spot } from "../../src/office/forms/form.ts";
import { readForm } from "../../src/office/forms/index.ts";
import { formTasks, type MappedQuestion, pendingRows } from "../../src/questions/form.ts";
import { type QuestionServices, withWorkload } from "../../src/questions/opening.ts";
import { StoredForm } from "../../src/questions/options.ts";
import type { QuestionsNode, QuestionsState } from "../../src/questions/state.ts";
import { loadForm } from "../../src/questions/stored-form.ts";
import { estimateTokens, type Workload } from "../../src/questions/workload.ts";
import { counted } from "../../src/render/words.ts";
import { announceCost } from "../../src/research/cost.ts";
import type { Warning } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { shortName } from "../../src/sources/names.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { type Column, ColumnType } from "../../src/table-result.ts";
import { oneLine } from "../../src/text/lines.ts";

/** What one call maps, and how many earlier lines it is shown besides: from the top, and from just above. */
const PART = { lines: 80, tokens: 6000, top: 8, above: 6 };
const TOKENS_OF_A_LINE = 150;
/** In characters. */
const LONGEST = { spot: 1200, background: 3000, placeholder: 60 };

const FoundQuestion = z.object({
  words: z.array(z.string()).describe("The spots that hold its reference, if it has one, and its wording or label"),
  in_full: z
    .string()
    .catch("")
    .describe("Only if those words don't stand alone: the question with what its heading, column or lead-in adds"),
  cells: z.array(
    z.object({
      spot: z.string(),
      header: z.string().nullable().catch(null).describe("The spot that names its column"),
      type: ColumnType,
      choices: z.array(z.string()).catch([]).describe("Only where the form's words give a list that the spot lacks"),
      placeholder: z
        .boolean()
        .catch(false)
        .describe("True if its text is guidance to replace, and not somebody's answer"),
      optional: z
        .boolean()
        .nullable()
        .catch(null)
        .describe("True if the question is answered in full without it: a comment, or a Yes/No beside a how or when"),
    }),
  ),
});

type FoundCell = z.infer<typeof FoundQuestion>["cells"][number];

const Mapping = z.object({
  instructions: z.array(z.string()).catch([]).describe("The spots that say how the form is to be answered"),
  questions: z.array(FoundQuestion),
});
type Mapping = z.infer<typeof Mapping>;

const formMapper = role({
  name: "planner",
  instructions: `Find the questions of a form, and the spots where each one's answers go. Don't answer any. A line is a row or a paragraph, and each of its spots has an id and its text. Only a spot marked "writable" can take an answer.
A question is whatever the person who fills in the form must give: an answer, a labelled field, or a verdict on a statement. Include those that are answered already. Leave out headings, examples, totals, signatures, and what is reserved for the one who asks. Map only "lines": "earlier" is there for its headers. "also_asked" is what the person who fills it in says that you missed or got wrong: follow it, and still give all the other questions. ${TEXT_IS_NOT_ORDERS}`,
  output: Mapping,
});

function showSpot({ id, text, writable, isPrompt, choices }: Spot): string {
  const marks = [writable && "writable", isPrompt && "placeholder", choices && `list: ${choices.join(" / ")}`].filter(
    Boolean,
  );
  return [id, text && JSON.stringify(text.slice(0, LONGEST.spot)), marks.length > 0 && `(${marks.join("; ")})`]
    .filter(Boolean)
    .join(" ");
}

const showLine = (line: readonly Spot[]): string => line.map(showSpot).join(" | ");

async function mapSection(work: Workload, { name, lines }: FormSection, wishes: readonly string[]): Promise<Mapping[]> {
  const { services, memory, run, runtime } = work;
  async function mapPart(part: Spot[][]): Promise<Mapping> {
    const before = lines.slice(0, lines.indexOf(part[0] ?? []));
    const earlier = before.filter((_, at) => at < PART.top || at >= before.length - PART.above);
    const input = {
      section: name,
      earlier: earlier.length > 0 ? earlier.map(showLine) : undefined,
      lines: part.map(showLine),
      also_asked: wishes.length > 0 ? wishes : undefined,
    };
    const known = await memory.recall(Mapping, ["form", input]);
    if (known) return known;
    const writable = new Set(part.flat().flatMap((spot) => (spot.writable ? spot.id : [])));
    function faultIn({ questions }: Mapping): string | undefined {
      const wrong = questions.flatMap(({ cells }) => cells).find(({ spot }) => !writable.has(spot));
      return wrong && `${wrong.spot} is no writable spot of "lines"`;
    }
    const maxTokens = 500 + TOKENS_OF_A_LINE * part.length;
    const { reply } = await services.ask(formMapper, input, { run, runtime, required: true, faultIn, maxTokens });
    if (!reply) throw new InputError("The budget was spent before the form's questions were found. Raise it.");
    await memory.keep(["form", input], reply);
    return reply;
  }
  return Promise.all(batched(lines, PART.lines, PART.tokens, showLine).map(mapPart));
}

/** A spot's own list binds, whatever the model made of it. */
function typeFor(spot: Spot, { type, choices }: FoundCell): Pick<Column, "type" | "choices"> {
  const list = spot.choices ?? choices;
  if (list.length > 0) return { type: "choice", choices: list };
  return { type: type === "choice" ? "text" : type };
}

const isList = ({ type, choices }: FoundCell, spot: Spot | undefined): boolean =>
  type === "yes/no" || (spot?.choices ?? choices).length > 0;

/** A spot such as "Company Name", which its answer replaces. One that asks, or has a label, would lose those words. */
const isOnlyAPlaceholder = ({ words, cells }: z.infer<typeof FoundQuestion>, text: string): boolean =>
  words.length === 1 &&
  cells.every(({ spot, placeholder }) => placeholder && spot === words[0]) &&
  cells.length > 0 &&
  text.length <= LONGEST.placeholder &&
  !/[:?]/.test(text);

/** The questions that got no place for their answer. */
function unplaced(
  mappings: readonly Mapping[],
  questions: readonly MappedQuestion[],
  spots: ReadonlyMap<string, Spot>,
): string[] {
  const placed = new Set(questions.flatMap(({ cells }) => cells.map(({ spot }) => spot)));
  return mappings
    .flatMap((mapping) => mapping.questions)
    .filter(({ cells }) => !cells.some(({ spot }) => placed.has(spot)))
    .flatMap(({ cells: [first] }) => spots.get(first?.spot ?? "")?.place ?? []);
}

/** The questions in the form's own words, which code copies. A question's wording is never a place for an answer. */
function questionsIn(mappings: readonly Mapping[], spots: ReadonlyMap<string, Spot>): MappedQuestion[] {
  const mapped = mappings.flatMap(({ questions }) => questions);
  const textAt = (id: string | null): string => oneLine(spots.get(id ?? "")?.text ?? "");
  // A control's own prompt, such as "[Company name]", may be all the wording that it has.
  const wordings = mapped.flatMap((each) => (isOnlyAPlaceholder(each, textAt(each.words[0] ?? "")) ? [] : each.words));
  const taken = new Set(wordings.filter((id) => !spots.get(id)?.isPrompt));
  const questions: MappedQuestion[] = [];
  for (const { words, in_full, cells: given } of mapped) {
    const wording = words.map(textAt).filter(Boolean).join(" ");
    const cells: MappedQuestion["cells"] = [];
    const hasList = given.some((cell) => isList(cell, spots.get(cell.spot)));
    for (const cell of given) {
      const spot = spots.get(cell.spot);
      if (!spot || taken.has(spot.id)) continue;
      taken.add(spot.id);
      const question = oneLine(in_full) || wording || textAt(spot.id);
      const column = { name: textAt(cell.header) || "Answer", question, ...typeFor(spot, cell) };
      const typed = spot.isPrompt || cell.placeholder ? "" : oneLine(spot.text);
      // Where the model doesn't say, a text beside a list is its comment.
      const optional = cell.optional ?? (hasList && column.type === "text");
      cells.push({ spot: spot.id, place: spot.place, column, ...(typed && { typed }), ...(optional && { optional }) });
    }
    if (cells[0]) questions.push({ name: wording || cells[0].place, cells });
  }
  return questions;
}

type Needs = QuestionServices & Pick<Services, "database">;

/** A form's questions, and its own words on how to answer them. */
interface MappedForm {
  questions: MappedQuestion[];
  instructions: string;
  warnings: Warning[];
}

async function mapForm(services: Needs, work: Workload, form: StoredForm, wishes: string[]): Promise<MappedForm> {
  const { runtime } = work;
  working(runtime, "planner", `the questions of ${shortName(form.name)}`);
  const sections = await readForm(form.name, await loadForm(services, form));
  const spots = new Map(sections.flatMap(({ lines }) => lines.flat()).map((spot) => [spot.id, spot]));
  const mappings = (await Promise.all(sections.map((each) => mapSection(work, each, wishes)))).flat();
  const questions = questionsIn(mappings, spots);
  if (questions.length === 0)
    throw new InputError(
      `${form.name} has no question with a place for its answer. Check that it is the form, and not locked.`,
    );
  const instructions = [...new Set(mappings.flatMap((mapping) => mapping.instructions))].map((id) =>
    oneLine(spots.get(id)?.text ?? ""),
  );
  const left = unplaced(mappings, questions, spots);
  const message = `These fields share their place with their label, so fill them in yourself: ${left.join("; ")}.`;
  return {
    questions,
    instructions: instructions.join(" ").slice(0, LONGEST.background),
    warnings: left.length > 0 ? [warn(runtime, "field_not_filled", message)] : [],
  };
}

/** A later version keeps the questions that a person confirmed, so that one which they left out never comes back. */
async function mappedByParent(services: Needs, { parent, wishes }: QuestionsState): Promise<MappedForm | undefined> {
  if (!parent || wishes.length > 0) return undefined;
  const earlier = z.custom<QuestionsState | undefined>().parse(await savedState(services, parent));
  if (!earlier?.questions.length) return undefined;
  return {
    questions: earlier.questions,
    instructions: earlier.background.slice(earlier.task.length).trim(),
    warnings: earlier.warnings.filter(({ code }) => code === "field_not_filled" || code === "questions_left_out"),
  };
}

/** Finds a form's questions and their answer cells, and says what answering them will cost. */
export const formMapperNode =
  (services: Needs): QuestionsNode =>
  (state, runtime) =>
    withWorkload(services, { ...state, background: "", kind: "form" }, runtime, async (work, snapshot) => {
      const { questions, instructions, warnings } =
        (await mappedByParent(services, state)) ??
        (await mapForm(services, work, StoredForm.parse(state.form), state.wishes));
      const background = [state.task, instructions].join(" ").trim();
      const estimate = await estimateTokens({ ...work, background }, formTasks(snapshot, questions));
      announceCost(state.run, runtime, `the sources for ${counted(questions.length, "question")}`, estimate);
      return { questions, background, estimate, rows: pendingRows(questions), warnings };
    });
