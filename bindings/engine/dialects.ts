import { GOOGLE, GOPHER, RFC9309, ROBOTS2 } from "../../assembly/layout/dialects.js";
import type { Dialect } from "../api/types.js";

export const SWITCHES: Readonly<Record<Dialect, number>> = {
  google: GOOGLE,
  rfc9309: RFC9309,
  robots2: ROBOTS2,
  gopher: GOPHER,
};
