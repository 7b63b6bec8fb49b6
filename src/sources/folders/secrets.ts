import { basename } from "node:path";

/** Files that hold keys whatever else they are called, and the kinds of file that hold them under a telling name. */
const KEY_FILE =
  /^\.env(?:$|[.\-_])|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|ovpn)(?:\.\w+)?$|^id_(?:rsa|dsa|ecdsa|ed25519)|^\.?(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|kubeconfig)\b|^wp-config\.php$/i;
const PROSE = /\.(?:md|markdown|mdx|rst|html?|pdf|docx?|odt|rtf|epub|pptx|odp|eml|msg|mbox|vtt|srt)$/i;
const TELLING_NAME =
  /(?:^|[._ -])(?:secrets?|credentials?|creds|passwords?|passwd|(?:api|access|private|secret|account)[-_ ]?keys?|service[-_]?account)(?:[._ -]|$)|^\.?(?:tokens?|keys?|auth)\.(?:json|ya?ml|toml|txt|ini|conf)$/i;
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n|[\w-]+: .*)*[A-Za-z\d+/]{40}|\bclient-key-data: *\S{40}|\baws_secret_access_key *[=:] *["']?[\w/+]{40}/;

/** Key files are small, so only a file's start is searched. */
export const BYTES_SEARCHED = 64 * 1024;

export const isProse = (path: string): boolean => PROSE.test(path);

/** Whether a file's name, or a key in it, marks it as one of keys or credentials. A report on trade secrets is none. */
export function isSecret(path: string, bytes?: Uint8Array): boolean {
  const name = basename(path);
  if (isProse(name)) return /^\.env/i.test(name);
  if (KEY_FILE.test(name) || TELLING_NAME.test(name)) return true;
  return bytes !== undefined && PRIVATE_KEY.test(Buffer.from(bytes.subarray(0, BYTES_SEARCHED)).toString("latin1"));
}
