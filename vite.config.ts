import type { Rolldown } from "vite";
import { defineConfig } from "vitest/config";
import { hosting } from "./scripts/hosting-plugin.js";

/** Whether a page needs a module before it can start. */
function isNeededBy(page: string, id: string, graph: Rolldown.ChunkingContext): boolean {
  const reached = new Set([id]);
  for (const module of reached)
    for (const importer of graph.getModuleInfo(module)?.importers ?? []) reached.add(importer);
  reached.delete(id);
  return [...reached].some((module) => module.endsWith(`/www/${page}/main.tsx`));
}

/** The Exercises page uses the first page's modules in many combinations, each of which would otherwise be a file to fetch. */
function chunkOf(id: string, graph: Rolldown.ChunkingContext): string | null {
  if (id.includes("/www/offline/")) return "shared";
  if (!isNeededBy("sample", id, graph)) return null;
  return isNeededBy("train", id, graph) ? "shared" : "sample";
}

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [hosting()],
  worker: { format: "es" },
  build: {
    target: "es2022",
    // The policy allows fonts only as files.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: ["index.html", "train.html", "exercises.html"],
      output: {
        codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf, debugName: "first page" }] },
      },
    },
  },
  test: {
    include: ["tests/**/*.test.js"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000 } },
    // The package is tested as Node itself loads it.
    server: { deps: { external: [/\/lib\/(api|core)\//] } },
  },
});
