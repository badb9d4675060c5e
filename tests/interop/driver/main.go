// The widget driver is a whole DRA driver for imaginary hardware, and the example of docs/drivers.md.
package main

import (
	"context"
	"errors"
	"log"
	"os/signal"
	"syscall"

	"fauxlet/tests/interop/driver/widget"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)

	node, err := widget.ThisNode()
	if err != nil {
		return err
	}
	helper, err := node.Serve(ctx, widget.Plugin{Node: node, Fatal: func(err error) { fail(fatalError{err}) }})
	if err != nil {
		return err
	}
	// Removes the sockets. Prepared claims stay as they are, for the next pod of the driver.
	defer helper.Stop()
	if err := helper.PublishResources(ctx, node.Resources()); err != nil {
		return err
	}

	<-ctx.Done()
	if cause := context.Cause(ctx); errors.As(cause, new(fatalError)) {
		return cause
	}
	return nil
}

// fatalError tells a failure from a signal.
type fatalError struct{ error }
