import type { ReactNode } from "react";
import type { Setup } from "../../api.ts";
import { FillForm } from "../form/FillForm.tsx";
import { Button, Problem, Waiting } from "../parts.tsx";
import { useAction, useLoaded } from "../server.ts";
import { TableForm } from "../table/TableForm.tsx";
import { CheckForm } from "./CheckForm.tsx";
import { useChosenCollection } from "./chosen-collection.ts";
import { EarlierWork } from "./EarlierWork.tsx";
import { JOBS, type Job, JobChoice } from "./JobChoice.tsx";
import { ModelNote } from "./ModelNote.tsx";
import { IsAddingFiles } from "./NoSourcesYet.tsx";
import { Sources } from "./Sources.tsx";
import { WriteForm } from "./WriteForm.tsx";

export function StartPage({ job }: { job: Job }): ReactNode {
  const { data: setup, error } = useLoaded<Setup>("/setup");
  const chosen = useChosenCollection();
  const action = useAction();
  const fault = error || chosen.error;
  if (!setup || !chosen.all)
    return <div className="narrow">{fault ? <Problem>{fault}</Problem> : <Waiting>Opening the desk…</Waiting>}</div>;
  const isAdding = action.busy || chosen.upload.waiting.length > 0;
  const collection = chosen.current?.sources.length && !isAdding ? chosen.current : undefined;

  return (
    <div className="start">
      <JobChoice job={job} />
      <Button
        className="skip"
        onClick={() => document.querySelector<HTMLElement>(".job :is(textarea, button, a)")?.focus()}
      >
        Skip the sources
      </Button>
      <Sources chosen={chosen} action={action} mostBytes={setup.mostBytes} />
      <section className="job">
        <h2>{JOBS[job].heading}</h2>
        <IsAddingFiles value={isAdding}>
          {job === "write" && <WriteForm setup={setup} collection={collection} chosen={chosen} />}
          {job === "check" && <CheckForm setup={setup} collection={collection} />}
          {job === "table" && <TableForm setup={setup} collection={collection} />}
          {job === "fill" && <FillForm setup={setup} collection={collection} />}
          {job === "update" && <EarlierWork isAdding={isAdding} />}
        </IsAddingFiles>
        {job !== "update" && <ModelNote setup={setup} job={job} />}
      </section>
    </div>
  );
}
