import kubernetesSdk from "@pulumi/kubernetes/package.json";
import type { Sandbox } from "../../sandbox/sandbox";
import type { StackOptions } from "../../sandbox/stack";
import { kubernetesInGo } from "./toolchain";

const { provider, schema, sdkVersion } = kubernetesInGo();

/** Puts the real provider in the stand-in's place. With no kubeconfig in the sandbox's home, it looks for no cluster. */
export function stackOnRealProvider(sandbox: Sandbox, name: string, { settings }: StackOptions = {}) {
  // Each SDK asks for the provider of its own version.
  for (const version of [kubernetesSdk.version, sdkVersion]) {
    sandbox.installPlugin("resource", "kubernetes", version, [provider, version, schema]);
  }
  const config = { "kubernetes:renderYamlToDirectory": { value: sandbox.directory("manifests") } };
  return sandbox.stack(name, { settings: { ...settings, config } });
}
