import { unescape as decode } from "node:querystring";

/** A shorter secret may well be an ordinary word, such as the key "ollama" or the password "postgres". */
const SHORTEST_DISTINCT = 12;

/** For the name of a field, a header or a query parameter. */
export const isSecretName = (name: string): boolean =>
  /key|token|secret|pass|pwd|auth|credential|cookie|sig/i.test(name);

const looksLikeToken = (text: string): boolean => /^(?=.*\d)[\w%+=~-]{20,}$/.test(text);

export const basicCredentials = (user: string, password: string): string =>
  Buffer.from(`${decode(user)}:${decode(password)}`).toString("base64");

/** The password and the keys in an address. It goes by the text, since an address that doesn't parse is quoted in errors too. */
export function secretsInAddress(address: string | undefined = ""): string[] {
  const [, user = "", password = ""] = /^(?:\w+:\/\/)?([^:/]*)(?::(.*))?@/s.exec(address) ?? [];
  // On the web, a user with no password is a token.
  const login = password || (/^postgres(?:ql)?:/i.test(address) ? "" : user);
  const credentials = login ? [login, basicCredentials(user, password)] : [];
  const named = [...address.matchAll(/[?&]([^=&]+)=([^&#]+)/g)].flatMap(([, name = "", value = ""]) =>
    isSecretName(name) ? [value] : [],
  );
  const tokens = address
    .split(/[/:@?&#]/)
    .flatMap((part) => [part.replace(/^\w+=(?=[^=])/, "")].filter(looksLikeToken));
  return [...credentials, ...named, ...tokens].flatMap((secret) => [secret, decode(secret)]);
}

/** A secret as it may come back: plain, in an address, or in JSON. */
const spellings = (secret: string): string[] => [
  secret,
  encodeURIComponent(secret),
  JSON.stringify(secret).slice(1, -1),
  secret.replaceAll("/", "\\/"),
];

function patternFor(secret: string): string {
  const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return secret.length < SHORTEST_DISTINCT ? `(?<![A-Za-z\\d])${literal}(?![A-Za-z\\d])` : literal;
}

/** Use it on whatever a server said, and before any cut, which could leave part of a key. */
export function redact(text: string, secrets: readonly string[]): string {
  const longestFirst = secrets
    .filter(Boolean)
    .flatMap(spellings)
    .sort((a, b) => b.length - a.length);
  return longestFirst.length > 0
    ? text.replace(new RegExp(longestFirst.map(patternFor).join("|"), "g"), "[key]")
    : text;
}

const mayBeAWord = (secret: string): boolean =>
  secret.length < 6 || (secret.length < SHORTEST_DISTINCT && /^(?:\p{L}+|\d+)$/u.test(secret));

/** The secrets that can be taken out of a model's reply with no harm to an honest one, which may quote its prompt. */
export const secretsForeignTo = (prompt: string, secrets: readonly string[]): string[] =>
  secrets.filter((secret) => !mayBeAWord(secret) && !prompt.includes(secret));
