import { launch } from "./engine/launch";
import { loadPolicySdk } from "./engine/sdk";

// Reading state takes longer than loading everything else, so it starts first.
const launched = launch();

export = import("./engine/adapter").then(({ adaptPolicies }) => {
  const { PolicyPack } = loadPolicySdk();
  return new PolicyPack("blindspot", { displayName: "Blindspot", policies: adaptPolicies(launched, false) });
});
