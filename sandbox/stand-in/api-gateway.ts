import { load } from "js-yaml";
import { documentOf, flat, type Behaviour, type Props, type Subject } from "./behaviour";
import type { Cloud } from "./cloud";

const METHODS: Readonly<Record<string, string>> = {
  get: "GET",
  post: "POST",
  put: "PUT",
  delete: "DELETE",
  "x-amazon-apigateway-any-method": "ANY",
};

/** An import in overwrite mode clears the whole API first, its policy included. */
function importBody(cloud: Cloud, { address, props }: Subject): void {
  if (props.putRestApiMode !== "merge")
    for (const part of ["policy", "routes", "children"]) cloud.remove(`${address}/${part}`);
  const document = load(String(props.body), { json: true }) as Props;
  for (const [path, item] of Object.entries((document.paths ?? {}) as Record<string, Props>)) {
    const methods = Object.keys(item).flatMap((key) => METHODS[key] ?? []);
    for (const method of methods) cloud.put(`${address}/routes/${method} ${path}`, true);
  }
  const policy: unknown = document["x-amazon-apigateway-policy"];
  if (policy) cloud.put(`${address}/policy`, JSON.stringify(policy));
}

const api: Behaviour = {
  address: (_, id) => `api/${id}`,
  autoName: "name",
  sticky: ["policy"],
  outputs: (id) => ({ rootResourceId: `${id}-root`, executionArn: `arn:aws:execute-api:us-east-1:111111111111:${id}` }),
  write(cloud, subject, before) {
    const { address, props } = subject;
    cloud.put(address, true);
    const changed = (input: string): boolean => JSON.stringify(props[input]) !== JSON.stringify(before?.[input]);
    if (props.body && (changed("body") || changed("parameters"))) importBody(cloud, subject);
    // Only a policy among the API's own inputs is put back.
    if (props.policy) cloud.put(`${address}/policy`, props.policy);
  },
};

const child = (parent: string, ...key: string[]): Behaviour => ({
  address: (props) => `api/${String(props[parent])}/children/${flat(...key.map((input): unknown => props[input]))}`,
  forceNew: [parent, ...key],
});

const contentOf = (cloud: Cloud, id: unknown): Props => ({
  routes: cloud.list(`api/${String(id)}/routes/`).map((address) => address.replace(/^.*?\/routes\//, "")),
  policy: cloud.get(`api/${String(id)}/policy`),
});

export const apiGateway: Readonly<Record<string, Behaviour>> = {
  "apigateway/restApi:RestApi": { ...api, defaults: { putRestApiMode: "overwrite" } },
  "apigateway/restApiPolicy:RestApiPolicy": documentOf("api", "restApiId", "policy", "policy", {
    read: (cloud, { address }) => ({ policy: cloud.get(address) ?? "" }),
  }),
  "apigateway/resource:Resource": child("restApi", "pathPart"),
  "apigateway/method:Method": child("restApi", "httpMethod", "authorization"),
  "apigateway/integration:Integration": child("restApi", "httpMethod", "type"),
  "apigateway/response:Response": child("restApiId", "responseType"),
  "apigateway/deployment:Deployment": {
    address: (_, id) => `deployment/${id}`,
    forceNew: ["restApi", "triggers"],
    write(cloud, { address, props }, before) {
      if (!before) cloud.put(address, contentOf(cloud, props.restApi));
    },
  },
  "apigateway/stage:Stage": {
    address: (props) => `api/${String(props.restApi)}/stages/${String(props.stageName)}`,
    forceNew: ["restApi", "stageName"],
    write(cloud, { address, props }) {
      cloud.put(address, cloud.get(`deployment/${String(props.deployment)}`));
    },
  },
  "apigatewayv2/api:Api": api,
  "apigatewayv2/route:Route": child("apiId", "routeKey"),
  "apigatewayv2/integration:Integration": child("apiId", "integrationType"),
};
