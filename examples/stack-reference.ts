import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { Example } from "./example";

const platform = (): pulumi.StackReference => new pulumi.StackReference("organization/platform/prod");

const hostFromMap = (): pulumi.Output<string> => platform().outputs.apply((outputs) => String(outputs.dbHost));

function web(image: string, host: pulumi.Input<string>): void {
  const labels = { app: "web" };
  new k8s.apps.v1.Deployment("web", {
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: [{ name: "web", image, env: [{ name: "DB_HOST", value: host }] }] },
      },
    },
  });
}

export const stackReference: Example = {
  title: "A stack reference turns a plain value secret, and hides the diff",
  policy: "stack-output-tainted",
  platform: () => ({ dbHost: "db.internal.example.com", dbPassword: pulumi.secret("correct-horse-battery-staple") }),
  deployed() {
    web("web:1.0", hostFromMap());
  },
  edit: "Change the image of a Deployment whose DB_HOST comes from the `outputs` map of another stack.",
  edited() {
    web("web:2.0", hostFromMap());
  },
  fix: "Read the output by name.",
  fixed() {
    web("web:2.0", platform().getOutput("dbHost"));
  },
};
