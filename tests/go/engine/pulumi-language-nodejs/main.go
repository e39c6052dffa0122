// A stand-in for Pulumi's Node.js language host, which the CLI needs to install and start a policy pack.
// It runs no programs: tests run theirs inline.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	"github.com/pulumi/pulumi/sdk/v3/go/common/version"
	"github.com/pulumi/pulumi/sdk/v3/nodejs/npm"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

type host struct {
	rpc.UnimplementedLanguageRuntimeServer
}

func (host) Handshake(context.Context, *rpc.LanguageHandshakeRequest) (*rpc.LanguageHandshakeResponse, error) {
	return &rpc.LanguageHandshakeResponse{}, nil
}

func (host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: version.Version}, nil
}

func (host) InstallDependencies(request *rpc.InstallDependenciesRequest, stream rpc.LanguageRuntime_InstallDependenciesServer) error {
	streams, stdout, stderr, err := rpcutil.MakeInstallDependenciesStreams(stream, request.IsTerminal)
	if err != nil {
		return err
	}
	defer streams.Close()

	production := request.Info.Options.GetFields()["production"].GetBoolValue()
	_, err = npm.Install(stream.Context(), npm.AutoPackageManager, request.Info.ProgramDirectory, production, stdout, stderr)
	return err
}

// RunPlugin starts a pack behind the SDK's proxy, which learns the stack from the engine first.
func (host) RunPlugin(request *rpc.RunPluginRequest, stream rpc.LanguageRuntime_RunPluginServer) error {
	ctx, folder := stream.Context(), request.Info.ProgramDirectory
	streams, stdout, stderr, err := rpcutil.MakeRunPluginStreams(stream, false)
	if err != nil {
		return err
	}
	defer streams.Close()

	launcher, err := findLauncher(ctx, folder)
	if err != nil {
		return err
	}
	proxy, packStdout, err := sdk.NewPolicyProxy(ctx, stdout)
	if err != nil {
		return err
	}
	stack, err := proxy.AwaitConfiguration(ctx)
	if err != nil {
		return err
	}

	pack := exec.CommandContext(ctx, "node", launcher)
	pack.Args = append(append(pack.Args, request.Args...), folder)
	pack.Env = append(request.Env, variablesOf(stack)...)
	pack.Dir, pack.Stdout, pack.Stderr = folder, packStdout, stderr
	if err := pack.Start(); err != nil {
		proxy.Abort(err)
		return err
	}
	return proxy.Attach(ctx, pack)
}

func findLauncher(ctx context.Context, folder string) (string, error) {
	node := exec.CommandContext(ctx, "node", "-e", `process.stdout.write(require.resolve("@pulumi/pulumi/cmd/run-policy-pack"))`)
	node.Dir = folder
	output, err := node.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("finding @pulumi/pulumi from %s: %w\n%s", folder, err, output)
	}
	return string(output), nil
}

// variablesOf gives all that the real host tells a pack about its stack. Publishing has no stack.
func variablesOf(stack *rpc.AnalyzerStackConfigureRequest) (variables []string) {
	if stack == nil {
		return nil
	}
	values := map[string]string{
		"PULUMI_NODEJS_ORGANIZATION": stack.Organization,
		"PULUMI_NODEJS_PROJECT":      stack.Project,
		"PULUMI_NODEJS_STACK":        stack.Stack,
		"PULUMI_NODEJS_DRY_RUN":      strconv.FormatBool(stack.DryRun),
	}
	if stack.Config != nil {
		config, _ := json.Marshal(stack.Config) // A map of strings always encodes.
		values["PULUMI_CONFIG"] = string(config)
	}
	for name, value := range values {
		if value != "" {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

func main() {
	server, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{
		Init: func(server *grpc.Server) error {
			rpc.RegisterLanguageRuntimeServer(server, host{})
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Port)
	if err := <-server.Done; err != nil {
		log.Fatal(err)
	}
}
