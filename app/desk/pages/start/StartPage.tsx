import type { ReactNode } from "react";
import type { Collection, Setup } from "../../api.ts";
import { FillForm } from "../form/FillForm.tsx";
import { Problem, Waiting } from "../parts.tsx";
import { useLoaded } from "../server.ts";
import { useKept } from "../storage.ts";
import { TableForm } from "../table/TableForm.tsx";
import { CheckForm } from "./CheckForm.tsx";
import { ModelNote } from "./ModelNote.tsx";
import { Sources } from "./Sources.tsx";
import { WriteForm } from "./WriteForm.tsx";

const FORMS = new Map(Object.entries({ check: CheckForm, table: TableForm, fill: FillForm }));

export function StartPage({ job }: { job: string }): ReactNode {
  const checks = job === "check";
  const { data: setup, error } = useLoaded<Setup>("/setup");
  const { data: collections, error: unlisted, reload } = useLoaded<Collection[]>("/collections");
  const [chosen, choose] = useKept("collection", localStorage);
  if (!setup || !collections)
    return error || unlisted ? <Problem>{error || unlisted}</Problem> : <Waiting>Opening the desk…</Waiting>;
  const collection = collections.find(({ id }) => id === chosen) ?? collections[0];
  const Form = FORMS.get(job) ?? WriteForm;

  return (
    <div className="start">
      <Sources {...{ collections, collection, choose, reload }} mostBytes={setup.mostBytes} />
      <section>
        <h1>{checks ? "Check a text" : "What should it write?"}</h1>
        <Form setup={setup} collection={collection?.sources.length ? collection : undefined} />
        <ModelNote setup={setup} checks={checks} />
      </section>
    </div>
  );
}
