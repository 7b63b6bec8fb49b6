import { useState } from "react";
import type { CollectedSource } from "../../api.ts";
import { bySourceName } from "../../source-order.ts";
import { api, messageOf } from "../server.ts";

interface Removal {
  source: CollectedSource;
  /** The server's list has been seen without it, so one that has it again has a new copy. */
  isGone: boolean;
}

interface RemovedSources {
  /** The sources, and in their old places those that were removed. */
  rows: CollectedSource[];
  isRemoved(source: CollectedSource): boolean;
  remove(source: CollectedSource): Promise<void>;
  error: string;
}

export function useRemovedSources(collection: string, sources: CollectedSource[], reload: () => void): RemovedSources {
  const [removals, setRemovals] = useState<Removal[]>([]);
  const [error, setError] = useState("");
  const isListed = ({ source }: Removal): boolean => sources.some(({ id }) => id === source.id);
  if (removals.some((each) => each.isGone === isListed(each))) {
    const standing = removals.filter((each) => !(each.isGone && isListed(each)));
    setRemovals(standing.map((each) => ({ ...each, isGone: !isListed(each) })));
  }

  async function remove(source: CollectedSource): Promise<void> {
    setError("");
    setRemovals((all) => [...all, { source, isGone: false }]);
    try {
      await api(`/collections/${collection}/${source.id}`, "DELETE");
    } catch (fault) {
      setError(messageOf(fault));
      setRemovals((all) => all.filter((each) => each.source !== source));
    }
    reload();
  }

  const gone = removals.filter((each) => !isListed(each)).map(({ source }) => source);
  return {
    rows: [...sources, ...gone].sort(bySourceName),
    isRemoved: ({ id }) => removals.some(({ source }) => source.id === id),
    remove,
    error,
  };
}
