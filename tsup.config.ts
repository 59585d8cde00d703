import { copyFile } from "node:fs/promises";
import { defineConfig, type Options } from "tsup";

const subpaths = {
  index: "bindings/index.ts",
  reference: "bindings/reference/index.ts",
  directives: "bindings/directives/index.ts",
  syntax: "bindings/syntax/index.ts",
  cache: "bindings/cache/index.ts",
  gopher: "bindings/gopher/index.ts",
  "robots-parser": "bindings/robots-parser/index.ts",
};

const shared: Options = {
  // Each file costs about a millisecond at start-up, so the one shared chunk is made by hand.
  splitting: false,
  esbuildPlugins: [
    {
      name: "share-the-engine",
      setup(build) {
        const path = `./engine${build.initialOptions.outExtension?.[".js"]}`;
        build.onResolve({ filter: /\.\/engine\/index\.js$/ }, ({ kind }) =>
          kind === "entry-point" ? undefined : { path, external: true },
        );
      },
    },
  ],
  removeNodeProtocol: false,
  silent: true,
};

const LOADER_NOTICE =
  "/*! Includes part of @assemblyscript/loader, by the AssemblyScript authors, under Apache-2.0: see LICENSE.loader. */";

export default defineConfig([
  {
    ...shared,
    entry: {
      ...subpaths,
      "gopher-portable": "bindings/gopher/portable.ts",
      "wasm/browser": "bindings/wasm/browser.ts",
      "wasm/node": "bindings/wasm/node.ts",
    },
    format: ["esm", "cjs"],
    dts: { entry: subpaths },
    // This hands CommonJS to Rollup, which sets `module.exports` to a lone default export.
    treeshake: true,
    loader: { ".wasm": "base64" },
  },
  {
    ...shared,
    entry: { engine: "bindings/engine/index.ts" },
    format: ["esm", "cjs"],
    external: ["#wasm"],
    banner: { js: LOADER_NOTICE },
  },
  { ...shared, entry: { cli: "bindings/cli/main.ts" }, format: "esm" },
  {
    entry: ["bindings/wasm/workerd.ts", "bindings/wasm/edge-light.ts"],
    outDir: "dist/wasm",
    format: "esm",
    bundle: false,
    silent: true,
    onSuccess: async () => {
      await copyFile("build/simd.wasm", "dist/wasm/core.wasm");
      await copyFile("bindings/robots-parser/commonjs.d.cts", "dist/robots-parser-commonjs.d.cts");
      await copyFile("node_modules/assemblyscript/LICENSE", "dist/LICENSE.loader");
    },
  },
]);
