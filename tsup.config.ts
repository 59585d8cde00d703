import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { posix } from "node:path";
import { defineConfig, type Options } from "tsup";

export const subpaths = {
  index: "bindings/index.ts",
  reference: "bindings/reference/index.ts",
  directives: "bindings/addons/directives/index.ts",
  syntax: "bindings/addons/syntax/index.ts",
  cache: "bindings/addons/cache/index.ts",
  diff: "bindings/addons/diff/index.ts",
  archive: "bindings/addons/archive/index.ts",
  page: "bindings/addons/page/index.ts",
  crawlers: "bindings/addons/crawlers/index.ts",
  survey: "bindings/addons/survey/index.ts",
  gopher: "bindings/addons/gopher/index.ts",
  "robots-parser": "bindings/addons/robots-parser/index.ts",
};

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** Leaves an import for the runtime to resolve, under another name. */
function external(filter: RegExp, path: string): Plugin {
  return {
    name: `external ${path}`,
    setup(build) {
      build.onResolve({ filter }, () => ({ path, external: true }));
    },
  };
}

const ENGINE = /^\.\/shared\.js$/;

// htmlparser2's index re-exports whole namespaces, which would bring five more packages along.
const onlyTheHtmlTokenizer: Plugin = {
  name: "only-the-html-tokenizer",
  setup(build) {
    build.onLoad({ filter: /htmlparser2[\\/]dist[\\/]esm[\\/]index\.js$/ }, () => ({
      contents: 'export { default as Tokenizer } from "./Tokenizer.js";',
    }));
  },
};

const shared: Options = {
  // Each file costs time at start-up, so the one shared chunk is made by hand.
  splitting: false,
  // A bundle's constants become `var`s, which V8 does not fold. This writes their values in place.
  minifySyntax: true,
  esbuildPlugins: [external(ENGINE, "#engine"), onlyTheHtmlTokenizer],
  removeNodeProtocol: false,
  silent: true,
};

const LOADER_NOTICE =
  "/*! Includes part of @assemblyscript/loader, by the AssemblyScript authors, under Apache-2.0: see LICENSE.loader. */";

/**
 * On Node, `require` gives the engine's own file as the main entry, since a second file would add a tenth to
 * the time to a first answer. So what only the subpaths need of it must not be listed among its keys.
 */
const HIDE_PRIVATE_EXPORTS = `for (const name of ["DropInFile", "Engine", "FEATURES", "LineKind", "mayHaveKey", "tokenize"])
  Object.defineProperty(exports, name, { writable: true });`;

const PLAIN_FILE = "dist/wasm/plain.cjs";

const BUNDLED_IN_PAGE = ["htmlparser2", "entities", "structured-headers"];
const BUNDLED_IN_COMMAND = ["string-width", "get-east-asian-width", "strip-ansi", "ansi-regex"];

/** Gives a loader its builds as text. Where `require` can wait until it is needed, the plain one is a file apart. */
function embed(simd: string, encoding: "base64" | "hex"): Plugin {
  return {
    name: "embed-wasm",
    setup(build) {
      const { outExtension, outdir = "" } = build.initialOptions;
      const plainIsApart = encoding === "base64" && outExtension?.[".js"] === ".cjs";
      // In the source, esbuild would wrap this call in a way that hides it from the users' bundlers.
      const footer = `function requirePlain() { return require("./${posix.relative(outdir, PLAIN_FILE)}"); }`;
      if (plainIsApart) build.initialOptions.footer = { js: footer };
      build.onResolve({ filter: /^embedded:/ }, ({ path }) => ({
        path: path === "embedded:simd" ? simd : "plain",
        namespace: "wasm",
      }));
      build.onLoad({ filter: /./, namespace: "wasm" }, async ({ path }) => {
        const text =
          plainIsApart && path === "plain"
            ? "requirePlain()"
            : `"${await readFile(`build/${path}.wasm`, encoding)}"`;
        return { contents: `export default () => ${text};` };
      });
    },
  };
}

/** For one runtime: the engine with its loader, and the loader of the build that has the origin table. */
function forRuntime(
  runtime: string,
  loader: string,
  wasm: (build: string, shipped: string) => Plugin,
): Options[] {
  const source = `./bindings/engine/loaders/${loader}.ts`;
  const common: Options = {
    ...shared,
    outDir: "dist/wasm",
    format: loader === "edge" ? "esm" : ["esm", "cjs"],
  };
  return [
    {
      ...common,
      entry: { [runtime]: "bindings/engine/shared.ts" },
      esbuildPlugins: [wasm("core", "core")],
      esbuildOptions(options) {
        options.alias = { "#wasm": source };
      },
      // Rollup exports plain values, where esbuild would add a getter to every call.
      treeshake: true,
      banner: ({ format }) => ({
        js: format === "cjs" ? `${LOADER_NOTICE}\n${HIDE_PRIVATE_EXPORTS}` : LOADER_NOTICE,
      }),
    },
    {
      ...common,
      entry: { [`${runtime}-origins`]: source },
      esbuildPlugins: [wasm("simd", "origins")],
    },
  ];
}

export default defineConfig([
  {
    ...shared,
    entry: {
      ...subpaths,
      "gopher-portable": "bindings/addons/gopher/portable.ts",
    },
    format: ["esm", "cjs"],
    // This hands CommonJS to Rollup, which sets `module.exports` to a lone default export.
    treeshake: true,
    external: ["#origins-wasm", "#runtime"],
  },
  // To resolve "#engine" would take Node a seventh of the time to a first answer.
  {
    ...shared,
    entry: { "index-node": subpaths.index },
    format: "esm",
    treeshake: true,
    external: ["#origins-wasm"],
    esbuildPlugins: [external(ENGINE, "./wasm/node.js")],
  },
  ...forRuntime("node", "node", (build) => embed(build, "base64")),
  ...forRuntime("browser", "browser", (build) => embed(build, "hex")),
  ...forRuntime("workerd", "edge", (_, shipped) => external(/^compiled:/, `./${shipped}.wasm`)),
  ...forRuntime("edge-light", "edge", (_, shipped) =>
    external(/^compiled:/, `./${shipped}.wasm?module`),
  ),
  {
    ...shared,
    entry: ["bindings/addons/cache/runtime/{node,portable,workerd}.ts"],
    outDir: "dist/runtime",
    format: ["esm", "cjs"],
    external: ["cloudflare:workers"],
  },
  // The command holds its own copy of the add-ons, so what it needs of them need not be public.
  {
    ...shared,
    entry: { cli: "bindings/cli/main.ts" },
    format: "esm",
    external: ["#origins-wasm", "#runtime"],
    onSuccess: async () => {
      await mkdir("dist/wasm", { recursive: true });
      const plain = await readFile("build/plain.wasm", "base64");
      await writeFile(PLAIN_FILE, `module.exports = "${plain}";\n`);
      await copyFile("build/core.wasm", "dist/wasm/core.wasm");
      await copyFile("build/simd.wasm", "dist/wasm/origins.wasm");
      await copyFile("node_modules/assemblyscript/LICENSE", "dist/LICENSE.loader");
      await copyFile(
        "node_modules/fastest-levenshtein/LICENSE.md",
        "dist/LICENSE.fastest-levenshtein",
      );
      for (const name of BUNDLED_IN_PAGE)
        await copyFile(`node_modules/${name}/LICENSE`, `dist/LICENSE.${name}`);
      for (const name of BUNDLED_IN_COMMAND)
        await copyFile(`node_modules/${name}/license`, `dist/LICENSE.${name}`);
    },
  },
]);
