import { type ReactNode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { HistoryPage } from "./HistoryPage.tsx";
import { RunPage } from "./run/RunPage.tsx";
import { isJob } from "./start/JobChoice.tsx";
import { StartPage } from "./start/StartPage.tsx";
import { keepToken } from "./token.ts";

function App(): ReactNode {
  // An edit changes the address without a visit, so the same address can be visited twice in a row.
  const [visit, setVisit] = useState({ hash: location.hash, count: 0 });
  useEffect(() => {
    const go = (): void => {
      setVisit(({ count }) => ({ hash: location.hash, count: count + 1 }));
      scrollTo(0, 0);
      // What had the focus may be gone with its page.
      requestAnimationFrame(() => {
        if (document.activeElement === document.body) document.querySelector("main")?.focus({ preventScroll: true });
      });
    };
    addEventListener("hashchange", go);
    return () => removeEventListener("hashchange", go);
  }, []);
  const [, place = "write", id = "", mode] = visit.hash.split("/");

  return (
    <>
      <header className="top">
        <a className="brand" href="#/write">
          Copydesk
        </a>
        <nav aria-label="Desk">
          <a href="#/write" aria-current={isJob(place) ? "true" : undefined}>
            Start
          </a>
          <a href="#/history" aria-current={place === "history" ? "page" : undefined}>
            History
          </a>
        </nav>
      </header>
      <main tabIndex={-1}>
        {place === "runs" ? (
          <RunPage key={visit.count} id={id} showsChanges={mode === "changes"} />
        ) : place === "history" ? (
          <HistoryPage />
        ) : (
          <StartPage job={isJob(place) ? place : "write"} />
        )}
      </main>
    </>
  );
}

keepToken();
// A file that misses its target would otherwise replace the page.
for (const type of ["dragover", "drop"] as const)
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
const root = document.getElementById("desk");
if (root) createRoot(root).render(<App />);
