import { InputError } from "../../errors.ts";
import type { Document } from "../document.ts";
import { speakerOf, turnLabels } from "../setting.ts";
import { assemble, type Draft } from "./assemble.ts";
import { htmlText } from "./html.ts";
import { endsSentence } from "./plain.ts";

type Line = { text: string; speaker: string | undefined; isNewTurn: boolean; start: number; end: number };
/** A line as its cue gives it. `said` is without markup, and may open with a name. */
type CueLine = {
  said: string;
  voice: string | undefined;
  isMarked: boolean;
  opensCue: boolean;
  start: number;
  end: number;
};

const TIME = String.raw`(?:(\d+):)?(\d\d?):(\d\d?)(?:[.,]\d+)?`;
const TIMING = new RegExp(String.raw`^\s*${TIME}\s*-->\s*${TIME}`);
const VOICE = /<v(?:\.[^\s>]*)?\s+([^>]+)>/;
/** Broadcasters and subtitlers mark a new speaker with one of these. */
const NEW_TURN = /^(?:>>+|-(?!\d))\s*/;
/** Without names, a paragraph ends with a sentence after this many seconds of silence, or this many characters. */
const PAUSE = 2;
const LONG_PARAGRAPH = 600;
/** A label that is longer, and that the file doesn't otherwise use as a name, is part of a sentence. */
const MOST_WORDS_IN_NAME = 6;
const LONGEST_WORD = 40;

/** WebVTT and SubRip. Cues are joined into turns, since a sentence runs over several. */
export function readCaptions(text: string): Document {
  const drafts: (Draft & { pieces: [string, string][] })[] = [];
  let last: Line | undefined;
  for (const line of linesIn(text)) {
    // Automatic captions roll: each cue repeats the last line of the one before.
    if (line.text === last?.text && line.speaker === last.speaker && line.start <= last.end && line.text.includes(" "))
      continue;
    const open = drafts.at(-1);
    const place = clockOf(line.start);
    const length = open?.text.length ?? 0;
    const isOver = endsSentence(last?.text ?? "")
      ? line.start - (last?.end ?? 0) > PAUSE || length > LONG_PARAGRAPH
      : length > 2 * LONG_PARAGRAPH;
    if (open && line.speaker === last?.speaker && !line.isNewTurn && !isOver) {
      open.text += `\n${line.text}`;
      open.pieces.push([line.text, place]);
    } else {
      const text = line.speaker ? `${line.speaker}: ${line.text}` : line.text;
      drafts.push({ kind: "paragraph", text, place, pieces: [[text, place]] });
    }
    last = line;
  }
  if (!last && !/^\s*(?:WEBVTT|$)/.test(text))
    throw new InputError(
      "not a transcript: no line gives times such as 00:01:02 --> 00:01:05; give the file its true extension",
    );
  // A date that someone says is not the transcript's.
  return { ...assemble(drafts), date: null };
}

function* linesIn(text: string): Iterable<Line> {
  const lines = [...cueLines(text)];
  const openings = lines.filter(({ opensCue }) => opensCue).map(({ said }) => said);
  const labels = turnLabels(openings);
  const namesEveryCue = repeatsNames(openings);
  let speaker: string | undefined;
  let before = "";
  for (const { said, voice, isMarked, opensCue, start, end } of lines) {
    const named = voice ? undefined : nameIn(said, labels);
    // Where a speaker is named again for each cue, a cue without a name is somebody else's.
    const isUnnamed = namesEveryCue && opensCue && !named && !voice && endsSentence(before);
    const isNewTurn = isMarked || (isUnnamed && speaker !== undefined);
    if (isNewTurn) speaker = undefined;
    speaker = voice ?? named ?? speaker;
    const text = said.slice(named ? named.length + 1 : 0).trim();
    if (text) yield { text, speaker, isNewTurn, start, end };
    before = text;
  }
}

/** Whether most cues have a name, even when the speaker stays the same. */
function repeatsNames(openings: readonly string[]): boolean {
  const names = openings.map(speakerOf);
  const isRepeated = names.some((name, at) => name !== undefined && name === names[at - 1]);
  return isRepeated && names.filter(Boolean).length > names.length / 2;
}

function* cueLines(text: string): Iterable<CueLine> {
  const lines = text.split(/\r\n?|\n/);
  let cue: { start: number; end: number } | undefined;
  for (const [at, raw] of lines.entries()) {
    const times = TIMING.exec(raw)
      ?.slice(1)
      .map((digits) => Number(digits ?? 0));
    const opensBlock = !lines[at - 1]?.trim();
    if (times) cue = { start: secondsOf(times.slice(0, 3)), end: secondsOf(times.slice(3)) };
    else if (opensBlock && /^(?:NOTE|STYLE|REGION)\b/.test(raw)) cue = undefined;
    const isName = TIMING.test(lines[at + 1] ?? "") && (opensBlock || /^\s*\d+\s*$/.test(raw));
    if (times || isName || !cue) continue;
    const voice = VOICE.exec(raw)?.[1];
    const said = htmlText(raw.replace(/<\/?v\b[^>]*>|<\d[\d:.]*>|\{\\[^}]*\}/g, "")).trim();
    const unmarked = said.replace(NEW_TURN, "");
    if (!said && !voice) continue;
    yield {
      said: unmarked,
      voice: voice && htmlText(voice).trim(),
      isMarked: unmarked !== said,
      opensCue: TIMING.test(lines[at - 1] ?? ""),
      ...cue,
    };
  }
}

/** One of the file's `labels`, or what looks like a name: "Ann Lee: Hello", but not "The plan is this: we wait". */
function nameIn(line: string, labels: ReadonlySet<string>): string | undefined {
  const name = speakerOf(`${line} `);
  if (name === undefined || labels.has(name)) return name;
  const words = name.split(" ");
  if (words.length > MOST_WORDS_IN_NAME) return undefined;
  // A word such as "iPhone" has its capital further in.
  const isName = (word = ""): boolean => !/^\p{Ll}\P{Lu}*$/u.test(word);
  if (words.length === 1) return name.length <= LONGEST_WORD ? name : undefined;
  return isName(words[0]) && isName(words.at(-1)) ? name : undefined;
}

const secondsOf = ([hours = 0, minutes = 0, seconds = 0]: number[]): number => hours * 3600 + minutes * 60 + seconds;

const clockOf = (seconds: number): string =>
  [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    .map((each) => String(Math.floor(each)).padStart(2, "0"))
    .join(":");
