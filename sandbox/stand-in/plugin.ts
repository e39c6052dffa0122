import { Server, ServerCredentials, type handleUnaryCall } from "@grpc/grpc-js";
import { PluginInfo } from "@pulumi/pulumi/proto/plugin_pb";
import { ResourceProviderService } from "@pulumi/pulumi/proto/provider_grpc_pb";
import * as proto from "@pulumi/pulumi/proto/provider_pb";
import { Empty } from "google-protobuf/google/protobuf/empty_pb";
import { Struct } from "google-protobuf/google/protobuf/struct_pb";
import type { Props } from "./behaviour";
import { Cloud } from "./cloud";
import { StandIn } from "./provider";

/** The stand-in as a provider plugin. Its arguments are the version that it poses as and the folder of the cloud. */
const [version = "", folder = ""] = process.argv.slice(2);
const cloud = new Cloud(folder);
let config: Props = {};

const { DIFF_NONE, DIFF_SOME } = proto.DiffResponse.DiffChanges;
const props = (struct: Struct | undefined): Props => struct?.toJavaScript() ?? {};
const struct = (value: Props): Struct => Struct.fromJavaScript(JSON.parse(JSON.stringify(value)) as Props);
const standIn = (request: { getUrn(): string }): StandIn => new StandIn(request.getUrn(), config, cloud);

const call =
  <Request>(handle: (request: Request) => unknown): handleUnaryCall<Request, unknown> =>
  ({ request }, reply) => {
    try {
      reply(null, handle(request));
    } catch (error) {
      reply(error as Error);
    }
  };

const server = new Server({ "grpc.max_receive_message_length": -1 });
server.addService(ResourceProviderService, {
  getPluginInfo: call(() => new PluginInfo().setVersion(version)),
  cancel: call(() => new Empty()),
  checkConfig: call((request: proto.CheckRequest) => new proto.CheckResponse().setInputs(request.getNews())),
  // It does not accept secrets, so the engine marks results again, a whole list at a time, as for real providers.
  configure: call((request: proto.ConfigureRequest) => {
    config = { ...props(request.getArgs()), version };
    return new proto.ConfigureResponse().setSupportspreview(true);
  }),
  check: call((request: proto.CheckRequest) =>
    new proto.CheckResponse().setInputs(
      struct(standIn(request).check(props(request.getOlds()), props(request.getNews()))),
    ),
  ),
  diff: call((request: proto.DiffRequest) => {
    const diff = standIn(request).diff(
      props(request.getOlds()),
      props(request.getOldInputs()),
      props(request.getNews()),
    );
    return new proto.DiffResponse()
      .setChanges(diff.changed.length > 0 ? DIFF_SOME : DIFF_NONE)
      .setDiffsList(diff.changed)
      .setReplacesList(diff.replaced)
      .setDeletebeforereplace(diff.deletesFirst);
  }),
  create: call((request: proto.CreateRequest) => {
    const inputs = props(request.getProperties());
    const { id, outputs } = request.getPreview()
      ? { id: "", outputs: standIn(request).planCreate(inputs) }
      : standIn(request).create(inputs);
    return new proto.CreateResponse().setId(id).setProperties(struct(outputs));
  }),
  update: call((request: proto.UpdateRequest) => {
    const step = request.getPreview() ? "planUpdate" : "update";
    const outputs = standIn(request)[step](request.getId(), props(request.getOlds()), props(request.getNews()));
    return new proto.UpdateResponse().setProperties(struct(outputs));
  }),
  read: call((request: proto.ReadRequest) => {
    const found = standIn(request).read(request.getId(), props(request.getProperties()));
    if (!found) return new proto.ReadResponse();
    const inputs = found.inputs ? struct(found.inputs) : request.getInputs();
    return new proto.ReadResponse().setId(request.getId()).setProperties(struct(found.outputs)).setInputs(inputs);
  }),
  delete: call((request: proto.DeleteRequest) => {
    standIn(request).delete(request.getId(), props(request.getProperties()));
    return new Empty();
  }),
});
server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  console.log(String(port));
});
