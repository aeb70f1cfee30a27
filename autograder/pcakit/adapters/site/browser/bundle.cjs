// Bundles the site's scripts and styles into the given folder, and prints each entry's file name.
const path = require("node:path");
const { buildSync } = require("esbuild");

const [, , site = "", tools = ""] = process.argv;
/** @satisfies {import("esbuild").BuildOptions} */
const common = {
  absWorkingDir: __dirname,
  bundle: true,
  format: "esm",
  external: ["node:*", "ws"], // Pyodide imports these only under Node.js
  nodePaths: [process.env.NODE_PATH ?? ""],
  logLevel: "error",
};

const { metafile } = buildSync({
  ...common,
  entryPoints: ["lesson.ts", "home.ts", "worker.ts", "site.css"],
  entryNames: "[name]-[hash]",
  loader: { ".woff2": "file" },
  metafile: true,
  minify: true,
  outdir: site,
  target: "es2022",
});
buildSync({
  ...common,
  entryPoints: ["trial.ts"],
  outfile: path.join(tools, "trial.mjs"),
  platform: "node",
});

const entries = Object.entries(metafile.outputs).flatMap(([file, { entryPoint }]) =>
  entryPoint ? [[entryPoint, path.basename(file)]] : [],
);
console.log(JSON.stringify(Object.fromEntries(entries)));
