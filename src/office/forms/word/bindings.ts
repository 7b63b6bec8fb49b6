import { prefixed } from "../../../sources/readers/xml.ts";
import type { OfficePackage } from "../../package.ts";
import type { XmlElement } from "../../xml.ts";
import { controlSetting, isTyped } from "./controls.ts";

/** Word's fixed ids for the document's own properties, with the type of each one's relation. */
const PROPERTY_STORES = new Map([
  ["{6C3C8BC8-F283-45AE-878A-BAB7291924A1}", "core-properties"],
  ["{6668398D-A668-4E3E-A5EB-62B293D839F1}", "extended-properties"],
]);

/** On opening, Word replaces a bound control's text with its data. So an answer must be written to the data too. */
export class Bindings {
  readonly #written = new Map<XmlElement, string>();

  constructor(private readonly file: OfficePackage) {}

  /** Gives the other controls that show the same data. A control whose data can't take the answer is unbound. */
  store(control: XmlElement, value: string): XmlElement[] {
    const binding = controlSetting(control, "dataBinding");
    if (!binding || this.#stores(binding).length === 0) return [];
    const data = this.#data(control);
    const hasOtherAnswer = data && (this.#written.get(data) ?? value) !== value;
    if (!data || data.children.length > 0 || hasOtherAnswer || !isTyped(control)) {
      binding.remove();
      return [];
    }
    this.#written.set(data, value);
    data.setText(value);
    data.set("xsi:nil", undefined);
    return this.#controls().filter((other) => other !== control && isTyped(other) && this.#data(other) === data);
  }

  #controls(): XmlElement[] {
    const { file } = this;
    const margins = ["header", "footer"].flatMap((type) => file.related(file.main, type));
    return [file.main, ...margins].flatMap((path) => file.xml(path).descendants()).filter(({ name }) => name === "sdt");
  }

  #data(control: XmlElement): XmlElement | undefined {
    const binding = controlSetting(control, "dataBinding");
    if (!binding) return undefined;
    return this.#stores(binding)
      .map((path) => follow(this.file.xml(path), prefixed(binding, "xpath")))
      .find(Boolean);
  }

  /** The part with the binding's id, or else all custom parts, since Word then looks for one that has the path. */
  #stores(binding: XmlElement): string[] {
    const { file } = this;
    const id = prefixed(binding, "storeItemID").toUpperCase();
    const properties = PROPERTY_STORES.get(id);
    if (properties) return file.related("", properties);
    const custom = file.related(file.main, "customXml");
    const named = custom.filter((path) =>
      file.related(path, "customXmlProps").some((props) => prefixed(file.xml(props), "itemID").toUpperCase() === id),
    );
    return named.length > 0 ? named : custom.filter((path) => follow(file.xml(path), rootStep(binding)));
  }
}

const rootStep = (binding: XmlElement): string => prefixed(binding, "xpath").split("/").find(Boolean) ?? "";

/** Follows a path as Word writes it: "/ns0:root[1]/ns0:name[1]". */
function follow(root: XmlElement, path: string): XmlElement | undefined {
  let element = root.parent;
  for (const step of path.replace(/^\//, "").split("/")) {
    const [, name, number = "1"] = /^(?:[^:[@]+:)?([^:[@]+)(?:\[(\d+)\])?$/.exec(step) ?? [];
    element = element?.children.filter((child) => child.name === name)[Number(number) - 1];
  }
  return element;
}
