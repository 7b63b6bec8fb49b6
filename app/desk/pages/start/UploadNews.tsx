import { type ReactNode, useEffect, useRef } from "react";
import { counted } from "../../../../src/render/words.ts";
import { Button, Waiting } from "../parts.tsx";
import { dismissProblems, type Upload } from "./uploads.ts";

function UploadProblems({ collection, refusals, dropped }: Upload): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div ref={box} className="problem upload-problems" role="alert">
      <div className="line">
        <b className="grow">
          {dropped.length > 0
            ? "The page was reloaded before all files were in."
            : `${counted(refusals.length, "file")} could not be added.`}
        </b>
        <Button className="quiet" onClick={() => dismissProblems(collection)}>
          Dismiss
        </Button>
      </div>
      <ul>
        {dropped.length > 0 && <li dir="auto">Add these again: {dropped.join(", ")}</li>}
        {refusals.map((refusal) => (
          <li key={refusal} dir="auto">
            {refusal}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** How far an upload has come, and which files did not arrive. */
export function UploadNews({ upload }: { upload: Upload }): ReactNode {
  const { waiting, done, refusals, dropped } = upload;
  return (
    <>
      {waiting.length > 0 && (
        <Waiting>
          Reading {waiting[0]} ({done + 1} of {done + waiting.length})…
        </Waiting>
      )}
      {refusals.length + dropped.length > 0 && <UploadProblems key={upload.collection} {...upload} />}
    </>
  );
}
