import pLimit from "p-limit";
import { untilAborted } from "../../models/embedded/loading.ts";
import { isText } from "../readers/index.ts";
import { type FileToRead, type Reading, readAsJson } from "./reading.ts";
import { readInThread } from "./threads.ts";

// Work is reckoned in bytes of text.
/** About a second's. Less is done sooner than threads can load their readers. */
const LITTLE_WORK = 2_000_000;
const WORK_PER_FILE = 4000;
const WORK_PER_PACKED_BYTE = 4;

const workOf = ({ fileName, bytes }: FileToRead): number =>
  WORK_PER_FILE + bytes.length * (isText(fileName) ? 1 : WORK_PER_PACKED_BYTE);

/** `onLongWork` is called if the file is part of work that a person has to wait for. */
export type Reader = (file: FileToRead, onLongWork: () => void) => Promise<Reading>;

/** For one set of files. It reads them in this thread while they add up to little, and the rest in the pool. */
export function createReader(signal: AbortSignal): Reader {
  const inTurn = pLimit(1);
  let work = 0;

  function readHere(file: FileToRead): Promise<Reading> {
    signal.throwIfAborted();
    return readAsJson(file);
  }

  async function read(file: FileToRead, onLongWork: () => void): Promise<Reading> {
    work += workOf(file);
    if (work <= LITTLE_WORK) return inTurn(readHere, file);
    onLongWork();
    return (await readInThread(file, signal)) ?? inTurn(readHere, file);
  }

  return (file, onLongWork) => untilAborted(read(file, onLongWork), signal);
}
