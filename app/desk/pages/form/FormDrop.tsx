import { type DragEvent, type ReactNode, useState } from "react";
import { Problem } from "../parts.tsx";

const ENDINGS = [".xlsx", ".xlsm", ".docx"];

function refusalOf([first, ...more]: File[]): string {
  if (!first) return "";
  if (more.length > 0) return "Drop one form at a time. The documents that hold the answers go under Sources.";
  if (ENDINGS.some((ending) => first.name.toLowerCase().endsWith(ending))) return "";
  return `${first.name} can't be filled in. Save the form as .xlsx in Excel, or as .docx in Word.`;
}

/** Takes one Excel or Word file, by drop or picker. */
export function FormDrop({ file, choose }: { file: File | undefined; choose(file: File): void }): ReactNode {
  const [isOver, setOver] = useState(false);
  const [refusal, setRefusal] = useState("");

  function take(files: File[]): void {
    const refused = refusalOf(files);
    setRefusal(refused);
    if (files[0] && !refused) choose(files[0]);
  }
  function dropped(event: DragEvent): void {
    // The form is no source, so nothing around this may take it for one.
    event.preventDefault();
    event.stopPropagation();
    setOver(false);
    take([...event.dataTransfer.files]);
  }

  return (
    <>
      <section
        className={isOver ? "form-drop over" : "form-drop"}
        aria-label="The form"
        onDragOver={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={dropped}
      >
        <p className="form-name" dir="auto" role="status">
          {file?.name ?? "Drop the form here"}
        </p>
        <p className="small">An Excel or Word file. You get the same file back, with the answers in it.</p>
        <label className="button">
          {file ? "Choose another form…" : "Choose the form…"}
          <input
            type="file"
            className="unseen"
            accept={ENDINGS.join()}
            onChange={({ target }) => {
              take([...(target.files ?? [])]);
              target.value = "";
            }}
          />
        </label>
      </section>
      <Problem>{refusal}</Problem>
    </>
  );
}
