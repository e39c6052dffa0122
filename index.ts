import { launch } from "./engine/launch";

// Reading state takes about as long as loading everything else, so it starts first.
const launched = launch();

export = Promise.all([import("@pulumi/policy"), import("./engine/adapter")]).then(
  ([{ PolicyPack }, { adaptPolicies }]) =>
    new PolicyPack("blindspot", { displayName: "Blindspot", policies: adaptPolicies(launched, false) }),
);
