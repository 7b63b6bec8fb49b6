import { ChatAnthropic } from "@langchain/anthropic";
import { SimpleChatModel } from "@langchain/core/language_models/chat_models";
import { ChatOllama } from "@langchain/ollama";
import { ChatOpenAI } from "@langchain/openai";
import { expect, test, vi } from "vitest";
import { REWORDED } from "../support/bridge.ts";
import { EVERY_ROLE } from "../support/every-role.ts";
import { KEY, provider } from "../support/providers.ts";
import { HONEST } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";

/** The least that a LangChain model can be. It takes only plain text. */
class PlainModel extends SimpleChatModel {
  constructor(url) {
    super({});
    this.url = url;
  }

  _llmType() {
    return "plain";
  }

  async _call(given) {
    for (const { content } of given) expect(content).toBeTypeOf("string");
    const messages = given.map(({ type, content }) => ({ role: type === "human" ? "user" : type, content }));
    const response = await fetch(`${this.url}/chat/completions`, {
      method: "POST",
      body: JSON.stringify({ messages }),
    });
    return (await response.json()).choices[0].message.content;
  }
}

test.each([
  ["a class of their own", ({ url }) => new PlainModel(url)],
  ["ChatOpenAI", ({ url }) => new ChatOpenAI({ model: "own", apiKey: KEY, configuration: { baseURL: url } })],
  ["ChatAnthropic", ({ origin }) => new ChatAnthropic({ model: "own", apiKey: KEY, anthropicApiUrl: origin })],
  ["ChatOllama", ({ origin }) => new ChatOllama({ model: "own", baseUrl: origin })],
])(
  "a user's own model plays every role and repairs a reply, told each shape once and only in words: %s",
  async (_, make) => {
    const roles = { ...HONEST, judge: vi.fn(HONEST.judge).mockReturnValueOnce("All true.") };
    const server = await standIn(roles, (call) => {
      // The stand-in looks for a role's name only in the messages, and Anthropic's system text is not among them.
      if (`${call.body.system}`.includes("as the planner")) call.role = "planner";
    });
    const result = await (await provider()).run(make(server), EVERY_ROLE);
    expect(result).toMatchObject({ status: "approved", warnings: [], usage: { calls: 7 } });
    expect(result.final_output).toContain(REWORDED.p1s1);
    for (const { role, body, format } of server.requests) {
      expect(format.schema).toBeUndefined();
      expect(JSON.stringify(body)).not.toMatch(/cache_control|prompt_cache_breakpoint/);
      if (role === "judge") expect(JSON.stringify(body).match(/speaks_of/g)).toHaveLength(1);
    }
  },
);
