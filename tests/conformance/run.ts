import execa from "execa";
import { ENGINE_VARIABLE, oldestEngine, ROOT } from "../../sandbox/setup";
import { currentEngine, installTypings, kubernetesInGo, node22, processTools, python, yamlHost } from "./toolchain";

interface Step {
  project: string;
  engine: () => string;
  /** Installed first, so that Jest's workers do not race to do it. */
  needs?: (() => unknown)[];
}

const STEPS: Record<string, Step> = {
  "oldest-engine": { project: "engine", engine: oldestEngine },
  "current-engine": { project: "engine", engine: currentEngine },
  conformance: {
    project: "conformance",
    engine: currentEngine,
    needs: [oldestEngine, kubernetesInGo, yamlHost, python, node22, processTools],
  },
  typings: { project: "typings", engine: oldestEngine, needs: [installTypings] },
};

function passes(name: string): boolean {
  const { project, engine, needs = [] } = STEPS[name];
  console.log(`\n${name}`);
  try {
    for (const install of needs) install();
    const env = { [ENGINE_VARIABLE]: engine() };
    execa.sync("jest", ["--ci", "--selectProjects", project], { cwd: ROOT, env, preferLocal: true, stdio: "inherit" });
    return true;
  } catch (error) {
    console.error((error as Error).message);
    return false;
  }
}

const all = Object.keys(STEPS);
const chosen = process.argv.slice(2);
if (chosen.some((name) => !all.includes(name))) {
  console.error(`Usage: npm run test:conformance -- [step ...]\nSteps: ${all.join(", ")}. With none, all of them run.`);
  process.exit(2);
}

const failed = (chosen.length > 0 ? chosen : all).filter((name) => !passes(name));
console.log(failed.length > 0 ? `\nFailed: ${failed.join(", ")}` : "\nEvery step passed.");
process.exitCode = failed.length > 0 ? 1 : 0;
