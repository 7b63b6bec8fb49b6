import { z } from "zod";
import { type Address, parseAddress, withQuery } from "../../network.ts";
import type { Settings } from "../../settings.ts";
import type { Fetcher, Request } from "./fetch.ts";
import { FetchError } from "./guard.ts";
import { EmptyPage, fetchPage, type Page } from "./page.ts";
import { keepToWikimediasRate } from "./rate.ts";

const RESULTS = 3;
const FOUND: Request = { trusted: false, crawled: true };
const SET_A_CONTACT = "set COPYDESK_CONTACT to your email address, which Wikimedia asks for";

/** A search result. Its snippet is never kept: evidence comes from the page. */
export interface SearchHit {
  /** The same for the same page, so that it is read once. */
  id: string;
  read(): Promise<Page>;
}

/** One search, in two wordings: some services take a question, and others want every word of it on the page. */
export interface WebQuery {
  question: string;
  keywords: string;
}

export interface Engine {
  name: string;
  search(query: WebQuery): Promise<SearchHit[]>;
}

/** `advice` words the statuses that a service uses for a fault of set-up. */
async function call<Reply>(
  fetcher: Fetcher,
  address: Address,
  path: string,
  reply: z.ZodType<Reply>,
  request: Partial<Request> = {},
  advice: Record<number, string> = {},
): Promise<Reply> {
  const url = withQuery(address.url + path, address);
  const headers = { ...request.headers, ...address.headers };
  // The service's own address comes from the user's environment.
  const { bytes } = await fetcher(url, { trusted: true, ...request, headers }).catch((error: unknown) => {
    const more = error instanceof FetchError && advice[error.status ?? 0];
    throw more ? new FetchError(`${error.message}: ${more}`) : error;
  });
  try {
    return reply.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    throw new FetchError("its answer is not what that service sends; check its address");
  }
}

const pageOf = (url: string, extension: string, text: string): Page => ({ url, extension, bytes: Buffer.from(text) });

function wikipedia(address: Address, contact: string | undefined, fetcher: Fetcher, signal?: AbortSignal): Engine {
  const Fault = z.object({ error: z.object({ info: z.string() }) });
  async function query<Reply>(parameters: Record<string, string>, reply: z.ZodType<Reply>): Promise<Reply> {
    const search = new URLSearchParams({ action: "query", format: "json", formatversion: "2", ...parameters });
    await keepToWikimediasRate(address.url, contact, signal);
    const advice: Record<number, string> = contact ? {} : { 403: SET_A_CONTACT, 429: SET_A_CONTACT };
    const answer = await call(
      fetcher,
      address,
      `/w/api.php?${search}`,
      z.union([Fault, z.object({ query: reply })]),
      {},
      advice,
    );
    // Its errors arrive with status 200.
    if ("error" in answer) throw new FetchError(answer.error.info);
    return answer.query;
  }
  const Article = z.object({ extract: z.string().default(""), lastrevid: z.number().optional() });
  const Articles = z.object({
    pages: z.union([z.array(Article), z.record(z.string(), Article).transform(Object.values)]),
  });

  async function read(title: string): Promise<Page> {
    const { pages } = await query(
      { prop: "extracts|info", explaintext: "1", exsectionformat: "wiki", redirects: "1", titles: title },
      Articles,
    );
    const { extract, lastrevid } = Article.parse(pages[0] ?? {});
    const prose = extract.replace(/\n== (?:See also|References|Notes|Further reading|External links) ==[\s\S]*/, "");
    if (!prose.trim()) throw new EmptyPage("the article has no text");
    const text = prose.replace(
      /^(={2,6}) (.+) \1$/gm,
      (_, marks: string, heading: string) => `${"#".repeat(marks.length)} ${heading}`,
    );
    // The permalink still shows these words after the article has changed.
    const link = new URLSearchParams({
      title: title.replaceAll(" ", "_"),
      ...(lastrevid && { oldid: String(lastrevid) }),
    });
    return pageOf(`${address.url}/w/index.php?${link}`, ".txt", `# ${title}\n\n${text.replace(/\n+/g, "\n\n")}`);
  }
  return {
    name: "Wikipedia",
    async search({ question, keywords }) {
      // It wants every word in the article, so the question's frame would only lose hits.
      const srsearch = keywords.slice(0, 280) || question;
      const Hits = z.object({ search: z.array(z.object({ title: z.string() })) });
      const { search } = await query({ list: "search", srsearch, srlimit: String(RESULTS), srprop: "" }, Hits);
      return search.slice(0, RESULTS).map(({ title }) => ({ id: title, read: () => read(title) }));
    },
  };
}

const Results = z.object({
  results: z.array(z.object({ url: z.string(), title: z.string().nullish(), raw_content: z.string().nullish() })),
});

function tavily(address: Address, key: string, fetcher: Fetcher): Engine {
  const advice = {
    401: "check TAVILY_API_KEY",
    432: "the plan's limit is reached",
    433: "the pay-as-you-go limit is reached",
  };
  return {
    name: "Tavily",
    async search({ question: query }) {
      const body = { query: query.slice(0, 400), max_results: RESULTS, include_raw_content: true };
      const { results } = await call(
        fetcher,
        address,
        "/search",
        Results,
        { body, headers: { authorization: `Bearer ${key}` } },
        advice,
      );
      return results.slice(0, RESULTS).map(({ url, raw_content }) => ({
        id: url,
        // `raw_content` is the whole page, as Tavily fetched it.
        read: async () =>
          raw_content?.trim() && /^https?:\/\//.test(url)
            ? pageOf(url, ".md", raw_content)
            : fetchPage(fetcher, url, FOUND),
      }));
    },
  };
}

function searxng(address: Address, fetcher: Fetcher): Engine {
  return {
    name: "SearXNG",
    async search({ question: q }) {
      const path = `/search?${new URLSearchParams({ q, format: "json" })}`;
      const advice = {
        403: "add json to search.formats in its settings.yml",
        429: "its limiter allows few JSON requests, so switch that off or list this machine under pass_ip",
      };
      const Reply = Results.extend({ unresponsive_engines: z.array(z.array(z.unknown())).catch([]) });
      const { results, unresponsive_engines: failed } = await call(fetcher, address, path, Reply, {}, advice);
      // It answers 200 even if every engine behind it has failed.
      if (results.length === 0 && failed.length > 0)
        throw new FetchError(`its engines failed (${failed.map((each) => each.slice(0, 2).join(": ")).join(", ")})`);
      return results.slice(0, RESULTS).map(({ url }) => ({ id: url, read: () => fetchPage(fetcher, url, FOUND) }));
    },
  };
}

export function engineFor({ web }: Settings, fetcher: Fetcher, signal?: AbortSignal): Engine {
  if (web.tavilyKey) return tavily(parseAddress(web.tavily), web.tavilyKey, fetcher);
  if (web.searxng) return searxng(parseAddress(web.searxng), fetcher);
  return wikipedia(parseAddress(web.wikipedia), web.contact, fetcher, signal);
}
