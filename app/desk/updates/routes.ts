import { Hono } from "hono";
import type { Desk } from "../desk.ts";

export function updateRoutes(_desk: Desk): Hono {
  return new Hono();
}
