import type { ReactNode } from "react";

/** A file, and its name with the folders that it was given in. */
export interface Picked {
  name: string;
  file: File;
}

/** A folder's hidden files and packages are no sources. */
const isHidden = (name: string): boolean => /\/(?:\.|~\$|node_modules(?:\/|$))/.test(name);

export function withinLimit(name: string, content: Blob, mostBytes: number): Blob {
  if (content.size > mostBytes) throw new Error(`${name}: too large; the limit is ${mostBytes / 2 ** 20} MB.`);
  return content;
}

async function filesOf(entry: FileSystemEntry): Promise<Picked[]> {
  const name = entry.fullPath.slice(1);
  if (isHidden(name)) return [];
  // Chromium has no global for either kind of entry.
  if (entry.isFile)
    return [{ name, file: await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)) }];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
  const found: Picked[] = [];
  for (let batch = await next(); batch.length > 0; batch = await next())
    for (const each of batch) found.push(...(await filesOf(each)));
  return found;
}

export async function droppedIn({ items }: DataTransfer): Promise<Picked[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry) return filesOf(entry);
    return file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

interface PickerProps {
  children: ReactNode;
  takes?: "files" | "folder";
  disabled: boolean;
  onFiles(files: Picked[]): void;
}

export const FilePicker = ({ children, takes, disabled, onFiles }: PickerProps): ReactNode => (
  <label className="button">
    {children}
    <input
      type="file"
      className="unseen"
      disabled={disabled}
      multiple={takes !== undefined}
      {...(takes === "folder" && { webkitdirectory: "" })}
      onChange={({ target }) => {
        const files = [...(target.files ?? [])].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
        onFiles(files.filter(({ name }) => !isHidden(name)));
        target.value = "";
      }}
    />
  </label>
);
