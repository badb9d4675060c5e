// Command nri holds the Go ends of ../nri.sh.
//
//	nri node CLAIM_UID    plays kubelet and runtime to fauxlet-cpu-driver, and fails at the first surprise
//	nri plugin            an NRI plugin for fauxlet's runtime
package main

import (
	"context"
	"log"
	"os"
	"time"
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	switch {
	case len(os.Args) == 3 && os.Args[1] == "node":
		playNode(ctx, os.Args[2])
	case len(os.Args) == 2 && os.Args[1] == "plugin":
		check(runPlugin(ctx))
	default:
		log.Fatal("usage: nri node CLAIM_UID | nri plugin")
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
