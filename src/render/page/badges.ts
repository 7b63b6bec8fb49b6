import type { VerdictName } from "../../result.ts";
import { VERDICTS } from "../words.ts";
import { type Html, html } from "./html.ts";

export const badge = (tone: string, { sign, name }: { sign: string; name: string }): Html =>
  html`<span class="badge ${tone}" lang="en" dir="ltr"><span class="sign" aria-hidden="true">${sign}</span>${name}</span>`;

export const verdictBadge = (verdict: VerdictName): Html => badge(verdict, VERDICTS[verdict]);
