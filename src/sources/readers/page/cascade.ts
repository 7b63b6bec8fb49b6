import { compile } from "css-select";
import {
  AttributeAction,
  isTraversal,
  parse as parseSelectors,
  type Selector,
  SelectorType,
  stringify,
} from "css-what";
import { type Container, parse as parseCss } from "postcss";
import { checkNesting } from "../limits.ts";
import type { Element, Node } from "./nodes.ts";

/** An element's own values, by property, in small letters. */
export type Style = ReadonlyMap<string, string>;

/** Of two declarations, the one with the higher `weight` wins, and then the later one. */
type Declaration = { property: string; value: string; weight: number; order: number };
type Rule = { matches: (element: Element) => boolean; declarations: Declaration[]; countsSiblings: boolean };

/** The properties that decide whether text shows, and what it says. */
const PROPERTY =
  /^(?:display|visibility|opacity|position|top|bottom|left|text-indent|clip(?:-path)?|(?:max-)?height|overflow(?:-y)?|color|font(?:-size|-family|-variant-position)?|vertical-align|text-decoration(?:-line)?|transform|transition|animation(?:-name)?)$/;
const WEIGHTS = { tag: 1, class: 1e2, id: 1e4, outsideLayers: 1e6, inline: 1e7, important: 1e8 };
/** In pixels. A page is read as a desktop shows it. */
const SCREEN_WIDTH = 1280;
const PIXELS_PER_EM = 16;
/** How many times a selector is tried on an element, so that a huge page with a huge stylesheet still ends. */
const MOST_TRIES = 5_000_000;
/** A selector such as `:nth-child` looks through an element's siblings, of which this many count as one try. */
const SIBLINGS_PER_TRY = 50;
const MOST_RULES_RESCUED = 10_000;

/** The rules of a page's stylesheets, and which of them wins for an element. */
export class Cascade {
  /** False once a stylesheet could not be applied in full. */
  isComplete = true;
  /** By the id, class or tag that an element must have to match. */
  readonly #rules = new Map<string, Rule[]>();
  #order = 0;
  #tries = 0;

  add(css: string): void {
    const root = parsed(css.replace(/<!--|-->|<!\[CDATA\[|\]\]>/g, ""));
    if (root) {
      this.#addRules(root, WEIGHTS.outsideLayers);
      return;
    }
    // A browser passes over a faulty rule and keeps the rest.
    this.isComplete = false;
    for (const rule of css.replace(/@[^{};@]*\{(?:[^{}]*\{[^{}]*\})*/g, "").split("}", MOST_RULES_RESCUED)) {
      const alone = parsed(`${rule}}`);
      if (alone) this.#addRules(alone, WEIGHTS.outsideLayers);
    }
  }

  styleOf(element: Element): Style {
    const { id, class: classes = "", style = "" } = element.attribs;
    const keys = ["*", element.name, `#${id}`, ...classes.split(/\s+/).map((name) => `.${name}`)];
    const candidates = this.#tries > MOST_TRIES ? [] : keys.flatMap((key) => this.#rules.get(key) ?? []);
    const siblings = (element.parent?.children.length ?? 0) / SIBLINGS_PER_TRY;
    for (const { countsSiblings } of candidates) this.#tries += countsSiblings ? 1 + siblings : 1;
    if (this.#tries > MOST_TRIES) this.isComplete = false;
    const rules = candidates.filter(({ matches }) => matches(element));
    const declarations = rules.flatMap((rule) => rule.declarations).concat(inlineDeclarations(style));
    declarations.sort((a, b) => a.weight - b.weight || a.order - b.order);
    return new Map(declarations.map(({ property, value }) => [property, value]));
  }

  #addRules(parent: Container, weight: number, depth = 0): void {
    checkNesting(depth);
    for (const node of parent.nodes ?? []) {
      if (node.type === "rule") this.#addRule(node.selector, node, weight);
      if (node.type !== "atrule") continue;
      if (node.name === "layer") this.#addRules(node, 0, depth + 1);
      else if (node.name === "media" && isForScreen(node.params)) this.#addRules(node, weight, depth + 1);
      else if (node.name === "supports" && !node.params.startsWith("not")) this.#addRules(node, weight, depth + 1);
    }
  }

  #addRule(selectors: string, body: Container, weight: number): void {
    const own = (body.nodes ?? []).flatMap((node) =>
      node.type === "decl" ? declared(node.prop, node.value, node.important === true, this.#order++) : [],
    );
    if (own.length === 0) return;
    for (const { selector, matches } of compiled(selectors)) {
      const added = weight + specificity(selector);
      const key = keyOf(selector);
      const rules = this.#rules.get(key) ?? [];
      rules.push({
        matches,
        countsSiblings: /:(?:nth|has|only|last)|-of-type|[~+]/.test(selectors),
        declarations: own.map((each) => ({ ...each, weight: each.weight + added })),
      });
      this.#rules.set(key, rules);
    }
  }
}

function parsed(css: string): Container | undefined {
  try {
    // Without `map: false`, a comment in the page could name a file to be opened as a source map.
    return parseCss(css, { map: false });
  } catch {
    return undefined;
  }
}

function declared(name: string, text: string, isImportant: boolean, order: number): Declaration[] {
  const property = name.trim().toLowerCase();
  if (!PROPERTY.test(property)) return [];
  const weight = isImportant ? WEIGHTS.important : 0;
  return [{ property: property.replace(/-(?:line|name|y)$/, ""), value: text.trim().toLowerCase(), weight, order }];
}

function inlineDeclarations(style: string): Declaration[] {
  return style.split(";").flatMap((declaration, order) => {
    const [name = "", value = "", importance] = declaration.split(/[:!]/);
    const own = declared(name, value, importance !== undefined, order);
    return own.map((each) => ({ ...each, weight: each.weight + WEIGHTS.inline }));
  });
}

/** Leaves out what selects no element of a page at rest, such as `::before` or `:focus`. */
function compiled(selectors: string): { selector: Selector[]; matches: Rule["matches"] }[] {
  const attempt = <Result>(run: () => Result[]): Result[] => {
    try {
      return run();
    } catch {
      return [];
    }
  };
  return attempt(() => parseSelectors(selectors)).flatMap((selector) =>
    attempt(() => [{ selector, matches: compile<Node, Element>(stringify([selector])) }]),
  );
}

/** "#id", ".class" or a tag's name. */
function nameOf(part: Selector): string | undefined {
  if (part.type === SelectorType.Tag) return part.name.toLowerCase();
  if (part.type !== SelectorType.Attribute || part.ignoreCase !== "quirks") return undefined;
  return (part.action === AttributeAction.Element ? "." : "#") + part.value;
}

function keyOf(selector: readonly Selector[]): string {
  const subject = selector.slice(selector.findLastIndex(isTraversal) + 1);
  return subject.flatMap((part) => nameOf(part) ?? []).at(-1) ?? "*";
}

const specificity = (selector: readonly Selector[]): number => selector.reduce((sum, part) => sum + weightOf(part), 0);

function weightOf(part: Selector): number {
  if (part.type === SelectorType.Tag) return WEIGHTS.tag;
  if (part.type === SelectorType.Attribute) return nameOf(part)?.startsWith("#") ? WEIGHTS.id : WEIGHTS.class;
  if (part.type !== SelectorType.Pseudo || part.name === "where") return 0;
  return Array.isArray(part.data) ? Math.max(0, ...part.data.map(specificity)) : WEIGHTS.class;
}

/** Whether a media query holds on a desktop's screen. A condition on anything but the width counts as not met. */
export function isForScreen(queries: string): boolean {
  return queries.split(",").some((query) => {
    const text = query.trim().toLowerCase();
    const terms = text.replace(/^(?:only|not)\s+/, "").split(/\sand\s/);
    return terms.every((term) => holds(term.trim())) !== text.startsWith("not ");
  });
}

function holds(term: string): boolean {
  const [, condition = "", number, unit] =
    /^\(\s*((?:min|max)-(?:device-)?width|width\s*[<>])\s*[:=]?\s*([\d.]+)(\w*)\s*\)$/.exec(term) ?? [];
  if (!condition) return /^(?:all|screen|)$/.test(term);
  const width = Number(number) * (unit?.endsWith("em") ? PIXELS_PER_EM : 1);
  return /min|>/.test(condition) ? SCREEN_WIDTH >= width : SCREEN_WIDTH <= width;
}
