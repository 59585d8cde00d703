import { copyFile } from "node:fs/promises";
import { defineConfig } from "tsup";

const subpaths = {
  index: "bindings/index.ts",
  reference: "bindings/reference/index.ts",
  directives: "bindings/directives/index.ts",
  cache: "bindings/cache/index.ts",
  gopher: "bindings/gopher/index.ts",
  "robots-parser": "bindings/robots-parser/index.ts",
};

const shared = { removeNodeProtocol: false, silent: true };

export default defineConfig([
  {
    ...shared,
    entry: {
      ...subpaths,
      "gopher-portable": "bindings/gopher/portable.ts",
      "wasm/embedded": "bindings/wasm/embedded.ts",
    },
    format: ["esm", "cjs"],
    dts: process.env.NODTS ? false : { entry: subpaths },
    // Shared chunks give every subpath the same engine. Tree shaking hands CommonJS to Rollup,
    // which sets `module.exports` to a lone default export.
    splitting: true,
    treeshake: true,
    external: ["#wasm"],
    loader: { ".wasm": "base64" },
  },
  {
    ...shared,
    entry: ["bindings/wasm/workerd.ts", "bindings/wasm/edge-light.ts"],
    outDir: "dist/wasm",
    format: "esm",
    bundle: false,
    onSuccess: async () => {
      await copyFile("build/simd.wasm", "dist/wasm/core.wasm");
      await copyFile("bindings/robots-parser/commonjs.d.cts", "dist/robots-parser-commonjs.d.cts");
    },
  },
]);
