import { prefixed } from "../../sources/readers/xml.ts";
import type { OfficePackage } from "../package.ts";
import { AUTHOR, COMMENT_ANCHORS } from "./comments.ts";

/** Takes Copydesk's comments out of a Word file's body. Tells whether there were any. */
export function removeOwnComments(file: OfficePackage): boolean {
  const own = file
    .related(file.main, "comments")
    .flatMap((path) => file.xml(path).findAll("comment"))
    .filter((comment) => prefixed(comment, "author") === AUTHOR);
  if (own.length === 0) return false;
  const ids = new Set(own.map((comment) => prefixed(comment, "id")));
  const anchors = COMMENT_ANCHORS.flatMap((name) => file.xml(file.main).findAll(name));
  for (const element of [...own, ...anchors.filter((anchor) => ids.has(prefixed(anchor, "id")))]) element.remove();
  return true;
}
