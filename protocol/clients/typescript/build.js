// Builds one thing: `node build.js schema`, `package`, `page FOLDER` or `tests FOLDER`.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const run = (program, ...words) => execFileSync(program, words, { cwd: here, stdio: "inherit" });

function filesUnder(folder, ending) {
  const paths = fs.readdirSync(folder).map((name) => join(folder, name));
  return paths.sort().flatMap((path) => {
    if (fs.statSync(path).isDirectory()) return filesUnder(path, ending);
    return path.endsWith(ending) ? [path] : [];
  });
}

// Each release of flatc writes its imports differently, and 2.0.8 repeats them, so its files are
// joined into one that needs none.
function schema() {
  const scratch = fs.mkdtempSync(join(tmpdir(), "cindertide-schema-"));
  try {
    const schemas = filesUnder(join(here, "../../schema"), ".fbs");
    run(process.env.FLATC ?? "flatc", "--ts", "--gen-object-api", "-o", scratch, ...schemas);
    const parts = filesUnder(join(scratch, "cindertide/fb"), ".ts").map((path) =>
      fs.readFileSync(path, "utf8").replace(/^import .*$/gm, ""),
    );
    const path = join(here, "src/wire/schema.generated.ts");
    // Another build may be reading it.
    const draft = `${path}.${process.pid}`;
    fs.writeFileSync(draft, ['import * as flatbuffers from "flatbuffers";', ...parts].join("\n"));
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

const bundling = {
  absWorkingDir: here,
  bundle: true,
  format: "esm",
  tsconfig: "tsconfig.json",
  // The page and the tests lie outside this folder, and use its packages.
  nodePaths: [join(here, "node_modules")],
};

const steps = {
  schema() {},
  package() {
    fs.rmSync(join(here, "dist"), { recursive: true, force: true });
    run(process.execPath, "node_modules/typescript/bin/tsc", "-p", "tsconfig.package.json");
  },
  page(folder) {
    buildSync({
      ...bundling,
      entryPoints: ["index.html", "icon.svg", "page.css", "page.ts", "mesh/worker.ts"].map(
        (name) => `../page/${name}`,
      ),
      entryNames: "[name]",
      loader: { ".html": "copy", ".svg": "copy", ".glsl": "text" },
      minify: true,
      target: "es2022",
      outdir: resolve(folder),
    });
  },
  tests(folder) {
    const tests = join(here, "../../../tests/protocol/clients/typescript");
    // Playwright reads its own files, so it cannot be bundled.
    fs.mkdirSync(folder, { recursive: true });
    fs.rmSync(join(folder, "node_modules"), { force: true });
    fs.symlinkSync(join(here, "node_modules"), join(folder, "node_modules"));
    buildSync({
      ...bundling,
      entryPoints: filesUnder(tests, ".test.ts"),
      platform: "node",
      external: ["playwright-core", "ws", "esbuild"],
      sourcemap: "inline",
      outExtension: { ".js": ".mjs" },
      outdir: resolve(folder),
    });
  },
};

const [step, ...folders] = process.argv.slice(2);
if (!Object.hasOwn(steps, step) || folders.length !== steps[step].length) {
  process.stderr.write("usage: node build.js schema | package | page FOLDER | tests FOLDER\n");
  process.exit(2);
}
schema();
steps[step](...folders);
