import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inDeskTerms } from "../../app/desk/wording.ts";
import { TASK } from "../support/bridge.ts";
import { deskWith } from "./support.ts";

const FOR_A_TERMINAL = /copydesk [a-z]+|(?:^|\s)--[a-z]|npm install/;
const FOLDERS = ["app/jobs", "nodes", "src"];
/** The desk starts none of these jobs. */
const ELSEWHERE = /cod(?:e|ing)|queue|locks|batch|doctor|agents|idea/;

function messagesForATerminal() {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
  );
  return files
    .filter((file) => file.endsWith(".ts") && !ELSEWHERE.test(file))
    .flatMap((file) => readFileSync(file, "utf8").split("\n"))
    .filter((line) => !/^\s*(?:\/\*|\*|\/\/)/.test(line))
    .flatMap((line) => line.replace(/\$\{[^}]*\}/g, "x").match(/"[^"]*"|`(?:\\`|[^`])*`/g) ?? [])
    .map((literal) => literal.slice(1, -1).replaceAll("\\`", "`"))
    .filter((message) => FOR_A_TERMINAL.test(message) && message.includes(" "));
}

test("no message of a job names a command or an option at the desk", () => {
  const messages = messagesForATerminal();
  expect(messages.length).toBeGreaterThan(30);
  expect(messages.map(inDeskTerms).filter((message) => FOR_A_TERMINAL.test(message))).toEqual([]);
});

test("a user's own words in a message stay as they are", () => {
  for (const message of ["report --out.docx: it has no text.", "The manual says to give --force."])
    expect(inDeskTerms(message)).toBe(message);
});

test("the cause of a stop stays, though it ends with no full stop", () => {
  expect(inDeskTerms("socket hang up To go on: copydesk resume 2027-a1")).toBe("socket hang up");
});

test("a refusal names the field as the page does, on any route", async () => {
  const desk = await deskWith();
  const [run, paused] = [await desk.written(), await desk.written({ pause: true })];
  const refusal = async (path, body) => (await desk.ask(path, "POST", body)).text();
  const writing = (more) => refusal("/runs", { task: TASK, collection: "none", ...more });
  expect(await writing({ task: " " })).toBe("The request is empty: say what to write.");
  expect(await writing({ audience: "a".repeat(501) })).toBe("The audience is longer than 500 characters.");
  expect(await writing({ words: 20.5 })).toBe("The length must be a whole number from 20 to 10000.");
  for (const odd of [{ audience: 1 }, { outline: 1 }, { colour: "red" }])
    expect(await writing(odd)).toMatch(/^The desk didn't understand that/);
  expect(await refusal(`/runs/${run}/resume`, { approve: true })).toBe("This work is not waiting for a decision.");
  expect(await refusal(`/runs/${paused}/revise`, { instruction: "Shorter" })).toBe("This work is not finished.");
  expect(await refusal("/runs/gone/stop", {})).toBe("There is no such work. It may have been deleted.");
});
