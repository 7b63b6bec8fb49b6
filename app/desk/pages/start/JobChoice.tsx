import type { ReactNode } from "react";

export const JOBS = {
  write: { name: "Write a text", about: "A report, minutes or an answer", heading: "What should it write?" },
  check: { name: "Check a text", about: "Hold it against your sources", heading: "Which text should it check?" },
  table: { name: "Make a table", about: "A row for each document", heading: "What should the table show?" },
  fill: { name: "Fill in a form", about: "A questionnaire in Word or Excel", heading: "Which form should it fill in?" },
  update: {
    name: "Update your work",
    about: "When files have changed",
    heading: "What should it bring up to date?",
  },
};
export type Job = keyof typeof JOBS;

export const isJob = (place: string): place is Job => Object.hasOwn(JOBS, place);

export const JobChoice = ({ job }: { job: Job }): ReactNode => (
  <nav className="jobs" aria-labelledby="jobs">
    <h1 id="jobs">What do you want to do?</h1>
    <ul>
      {Object.entries(JOBS).map(([place, { name, about }]) => (
        <li key={place}>
          <a href={`#/${place}`} aria-current={place === job ? "page" : undefined}>
            <b>{name}</b> <span className="small">{about}</span>
          </a>
        </li>
      ))}
    </ul>
  </nav>
);
