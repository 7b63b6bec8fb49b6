import type { OfficePackage } from "../../package.ts";
import { removeOwnComments } from "../../word/own-comments.ts";
import type { OpenForm } from "../form.ts";
import { fillPieces } from "./fill.ts";
import { wordLines } from "./spots.ts";

export function openWordForm(file: OfficePackage): OpenForm {
  const lines = wordLines(file);
  const section = { name: "document", lines: lines.map((line) => line.map(({ spot }) => spot)) };
  return {
    sections: lines.length > 0 ? [section] : [],
    removeEvidence: () => removeOwnComments(file),
    fill(entries) {
      const bySpot = new Map(entries.map((entry) => [entry.spot, entry]));
      const targets = lines.flat().flatMap(({ spot, piece }) => {
        const entry = bySpot.get(spot.id);
        return entry && (entry.text !== undefined || entry.note) ? [{ piece, entry }] : [];
      });
      fillPieces(file, targets);
    },
  };
}
