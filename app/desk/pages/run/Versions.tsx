import type { ReactNode } from "react";
import type { Version } from "../../api.ts";
import { StateBadge, When } from "../parts.tsx";

interface Props {
  versions: Version[];
  current: string;
  /** Each can be shown beside the one before. */
  canCompare?: boolean;
}

export const Versions = ({ versions, current, canCompare = false }: Props): ReactNode => (
  <ul className="rows scrolls">
    {versions.toReversed().map(({ id, parent, change, createdAt, state }) => (
      <li key={id}>
        <div>
          {id === current ? (
            <b dir="auto">{change} (shown)</b>
          ) : (
            <a className="name" dir="auto" href={`#/runs/${id}`}>
              {change}
            </a>
          )}
          <p className="small">
            <When at={createdAt} />{" "}
            {parent && canCompare && (
              <>
                · <a href={`#/runs/${id}/changes`}>What changed</a>
              </>
            )}
          </p>
        </div>
        <StateBadge state={state} />
      </li>
    ))}
  </ul>
);
