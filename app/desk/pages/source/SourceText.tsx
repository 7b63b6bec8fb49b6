import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Part, Quotation } from "./quotations.ts";
import { keepCitedInSight } from "./reveal.ts";

function marked(part: Part, quotations: readonly Quotation[]): ReactNode[] {
  const pieces: ReactNode[] = [];
  let done = 0;
  const own = quotations.filter((each) => each.part === part).sort((a, b) => a.start - b.start);
  for (const { start, end, isFirst, segments } of own) {
    if (end <= done) continue;
    const words = segments.map(({ text, isFigure }, at) => (isFigure ? <b key={at}>{text}</b> : text));
    pieces.push(
      part.text.slice(done, start),
      <mark key={start} data-first={isFirst || undefined}>
        {start < done ? part.text.slice(done, end) : words}
      </mark>,
    );
    done = end;
  }
  return [...pieces, part.text.slice(done)];
}

function Rows({ rows, quotations }: { rows: Part[]; quotations: Quotation[] }): ReactNode {
  const { caption, unit, header = [] } = rows[0]?.table ?? {};
  return (
    <table>
      {(caption || unit) && <caption>{[caption, unit].filter(Boolean).join(", ")}</caption>}
      <thead>
        {header.map((names, at) => (
          <tr key={at}>
            {names.map((name, column) => (
              <th key={column}>{name}</th>
            ))}
          </tr>
        ))}
      </thead>
      <tbody>
        {rows.map((row) => {
          const cited = quotations.find(({ part }) => part === row);
          return (
            <tr
              key={row.start}
              title={row.place}
              className={cited ? "cited" : undefined}
              data-first={cited?.isFirst || undefined}
            >
              {row.cells?.map((cell, at) => (
                <td key={at}>{cited?.segments[at]?.isFigure ? <mark>{cell}</mark> : cell}</td>
              ))}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

/** The rows of one table stay together. */
function grouped(parts: readonly Part[]): Part[][] {
  const groups: Part[][] = [];
  for (const part of parts) {
    const open = groups.at(-1);
    if (part.cells && !part.table && open?.[0]?.cells) open.push(part);
    else groups.push([part]);
  }
  return groups;
}

interface Props {
  parts: Part[];
  quotations: Quotation[];
  above: ReactNode;
  below: ReactNode;
}

export function SourceText({ parts, quotations, above, below }: Props): ReactNode {
  const frame = useRef<HTMLElement>(null);
  useLayoutEffect(() => (frame.current ? keepCitedInSight(frame.current) : undefined), []);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it.
    <section className="source" ref={frame} tabIndex={0} aria-label="The source's text">
      {above}
      {grouped(parts).map(([part, ...rest]) =>
        !part ? null : part.cells ? (
          <Rows key={part.start} rows={[part, ...rest]} quotations={quotations} />
        ) : (
          <p key={part.start} className={`part-${part.kind}`} dir="auto" title={part.place}>
            {marked(part, quotations)}
          </p>
        ),
      )}
      {below}
    </section>
  );
}
