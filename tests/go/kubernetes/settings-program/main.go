// A Pulumi program that puts another stack's plain output in a ConfigMap. Its argument says how it reads the output.
package main

import (
	"os"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

var ways = map[string]func(*pulumi.StackReference) pulumi.Output{
	"whole-map": fromWholeMap,
	"by-name": func(platform *pulumi.StackReference) pulumi.Output {
		return platform.GetOutput(pulumi.String("host"))
	},
	"unsecret": func(platform *pulumi.StackReference) pulumi.Output {
		return pulumi.Unsecret(fromWholeMap(platform))
	},
}

func fromWholeMap(platform *pulumi.StackReference) pulumi.Output {
	return platform.Outputs.MapIndex(pulumi.String("host"))
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		platform, err := pulumi.NewStackReference(ctx, "organization/platform/prod", nil)
		if err != nil {
			return err
		}
		host := ways[os.Args[1]](platform).ApplyT(func(value any) string { return value.(string) })
		_, err = corev1.NewConfigMap(ctx, "settings", &corev1.ConfigMapArgs{
			Data: pulumi.StringMap{"host": host.(pulumi.StringOutput)},
		})
		return err
	})
}
