import { readFileSync } from "node:fs";

export function loadModule(build = process.env.WASM_BUILD) {
  return new WebAssembly.Module(
    readFileSync(new URL(`../../build/${build}.wasm`, import.meta.url)),
  );
}
