// The queue: send now, collect later. Run it with: node examples/agents/queue.js
// With COPYDESK_DATABASE_URL set and a `copydesk worker` running, the same script uses the workers.
import { openQueue } from "copydesk";

const options = { sources: ["examples/sources"], words: 60, model: process.argv[2] ?? "none" };
const queue = await openQueue();
try {
  await queue.subscribe("progress", ({ session_id, event }) => {
    if (event.type === "working") console.error(session_id.slice(0, 8), event.role);
  });
  const sessions = [];
  for (const topic of ["When were the Voyager probes launched?", "What did Voyager 2 find at Neptune?"]) {
    const { session_id } = await queue.send({
      receiver_id: "team",
      message_type: "IDEA_PROPOSAL",
      payload: { topic, options },
    });
    sessions.push(session_id);
  }
  for (const session of sessions) {
    const { message_type, payload } = await queue.reply(session);
    console.log(message_type === "DRAFT_RESPONSE" ? payload.draft : `${payload.topic}: ${payload.error}`);
  }
} finally {
  await queue.close();
}
