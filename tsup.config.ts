import { copyFile } from "node:fs/promises";
import { defineConfig } from "tsup";

const library = {
  index: "bindings/index.ts",
  reference: "bindings/reference/index.ts",
};

export default defineConfig([
  {
    entry: { ...library, "wasm/embedded": "bindings/wasm/embedded.ts" },
    format: ["esm", "cjs"],
    dts: process.env.NODTS ? false : { entry: library, banner: "" },
    // Shared chunks give every subpath the same engine.
    splitting: true,
    treeshake: true,
    external: ["#wasm"],
    loader: { ".wasm": "base64" },
    removeNodeProtocol: false,
    silent: true,
  },
  {
    entry: ["bindings/wasm/workerd.ts", "bindings/wasm/edge-light.ts"],
    outDir: "dist/wasm",
    format: "esm",
    bundle: false,
    silent: true,
    onSuccess: () => copyFile("build/simd.wasm", "dist/wasm/core.wasm"),
  },
]);
