import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Excerpt } from "../../api.ts";
import { reveal } from "./reveal.ts";

type Part = Excerpt["parts"][number];
type Span = { start: number; end: number };

const within = ({ start, text }: Part, spans: readonly Span[]): Span[] =>
  spans.filter((span) => span.start < start + text.length && span.end > start).sort((a, b) => a.start - b.start);

function marked(part: Part, spans: readonly Span[]): ReactNode[] {
  let done = 0;
  const pieces = within(part, spans).flatMap((span) => {
    const [start, end] = [Math.max(span.start - part.start, done), span.end - part.start];
    if (end <= start) return [];
    const before = part.text.slice(done, start);
    done = end;
    return [
      before,
      <mark key={start} data-first={span === spans[0] || undefined}>
        {part.text.slice(start, end)}
      </mark>,
    ];
  });
  return [...pieces, part.text.slice(done)];
}

function Rows({ rows, spans, figures }: { rows: Part[]; spans: Span[]; figures: string[] }): ReactNode {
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
          const own = within(row, spans);
          return (
            <tr
              key={row.start}
              title={row.place}
              className={own.length > 0 ? "cited" : undefined}
              data-first={own.some((span) => span === spans[0]) || undefined}
            >
              {row.cells?.map((cell, at) => (
                <td key={at}>
                  {own.length > 0 && figures.some((figure) => cell.includes(figure)) ? <mark>{cell}</mark> : cell}
                </td>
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
  spans: Span[];
  figures: string[];
  above: ReactNode;
  below: ReactNode;
}

export function SourceText({ parts, spans, figures, above, below }: Props): ReactNode {
  const frame = useRef<HTMLElement>(null);
  useLayoutEffect(() => reveal(frame.current, frame.current?.querySelector("[data-first]")), []);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it.
    <section className="source" ref={frame} tabIndex={0} aria-label="The source's text">
      {above}
      {grouped(parts).map(([part, ...rest]) =>
        !part ? null : part.cells ? (
          <Rows key={part.start} rows={[part, ...rest]} spans={spans} figures={figures} />
        ) : (
          <p key={part.start} className={`part-${part.kind}`} dir="auto" title={part.place}>
            {marked(part, spans)}
          </p>
        ),
      )}
      {below}
    </section>
  );
}
