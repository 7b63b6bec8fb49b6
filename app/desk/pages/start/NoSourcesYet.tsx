import { createContext, type ReactNode, useContext } from "react";

export const IsAddingFiles = createContext(false);

/** Says why a job's form has no collection to work with. */
export const NoSourcesYet = (): ReactNode => (
  <p className="small">{useContext(IsAddingFiles) ? "You can start once all files are in." : "Add a source first."}</p>
);
