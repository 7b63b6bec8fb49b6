import { listed } from "../../../text/lines.ts";
import type { Box, Shape } from "./reading-order.ts";

/** In points. Text may run over the edge of its box. */
const OVERFLOW = 24;

/** Whether a shape may lie behind some of a box's text. */
export function mayOverlap(text: Box | undefined, shape: Box | undefined): boolean {
  if (!text || !shape) return true;
  const meetsAcross = text.x - OVERFLOW < shape.x + shape.width && shape.x < text.x + text.width + OVERFLOW;
  return meetsAcross && text.y - OVERFLOW < shape.y + shape.height && shape.y < text.y + text.height + OVERFLOW;
}

const isBeyond = (start: number, length: number, end: number): boolean =>
  start >= end || (start < 0 && start + length <= 0);

/** Leaves out the shapes that are parked wholly beside their slide, and remembers where. */
export class ParkedShapes {
  readonly #places: string[] = [];

  /** A slide whose size isn't known keeps all its shapes. */
  onSlide(shapes: readonly Shape[], size: Pick<Box, "width" | "height">, number: number): Shape[] {
    if (!(size.width > 0 && size.height > 0)) return [...shapes];
    const isParked = ({ box, isTurned }: Shape): boolean =>
      !!box && !isTurned && (isBeyond(box.x, box.width, size.width) || isBeyond(box.y, box.height, size.height));
    if (shapes.some((shape) => isParked(shape) && shape.blocks.length > 0)) this.#places.push(`slide ${number}`);
    return shapes.filter((shape) => !isParked(shape));
  }

  warnings(): string[] {
    return this.#places.length > 0 ? [`what lies outside the slide was left out: ${listed(this.#places, "; ")}`] : [];
  }
}
