/** The files that differ from those that a run has read, by name. */
export interface FileChanges {
  added: string[];
  changed: string[];
  gone: string[];
}

export const countChanges = ({ added, changed, gone }: FileChanges): number =>
  added.length + changed.length + gone.length;
