// The real Kubernetes provider. Its own main embeds generated files that its Go module lacks, so this one takes
// the version to report and the path of the schema as its first two arguments.
package main

import (
	"log"
	"os"
	"slices"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
)

func main() {
	version := os.Args[1]
	schema, err := os.ReadFile(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	os.Args = slices.Delete(os.Args, 1, 3)
	provider.Serve("kubernetes", version, schema, nil)
}
