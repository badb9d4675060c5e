// Command timers checks that Go's timers and deadlines keep their meaning on fauxlet's virtual clock.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

func expect(what string, length time.Duration, wait func()) {
	began := time.Now()
	wait()
	if took := time.Since(began); took < length || took > length+50*time.Millisecond {
		log.Fatalf("%s took %v, not %v", what, took, length)
	}
}

// work keeps a processor busy for some tens of real milliseconds.
func work() {
	var sum [sha256.Size]byte
	for range 400_000 {
		sum = sha256.Sum256(sum[:])
	}
}

func fetch(url string, limit time.Duration) error {
	response, err := (&http.Client{Timeout: limit}).Get(url)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	return errors.Join(err, response.Body.Close())
}

func replies() {
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		work()
		delay, _ := time.ParseDuration(request.URL.RawQuery)
		time.Sleep(delay)
		_, _ = writer.Write(make([]byte, 4<<20))
	}))
	defer server.Close()
	for delay, limit := range map[string]time.Duration{"0s": 5 * time.Millisecond, "29.99s": 30 * time.Second} {
		if err := fetch(server.URL+"?"+delay, limit); err != nil {
			log.Fatalf("a reply after %s was overtaken: %v", delay, err)
		}
	}
	expect("a reply that comes too late", 30*time.Second, func() {
		if fetch(server.URL+"?31s", 30*time.Second) == nil {
			log.Fatal("a deadline did not end its request")
		}
	})
}

func main() {
	expect("a sleep", time.Hour, func() { time.Sleep(time.Hour) })
	expect("a context", time.Minute, func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		<-ctx.Done()
	})
	expect("a ticker", 200*time.Second, func() {
		ticker := time.NewTicker(2 * time.Second)
		defer ticker.Stop()
		for range 100 {
			<-ticker.C
		}
	})
	expect("many sleepers", 10*time.Second, func() {
		var all sync.WaitGroup
		for index := range 100 {
			length := time.Duration(index+1) * 100 * time.Millisecond
			all.Go(func() { expect("one of many sleeps", length, func() { time.Sleep(length) }) })
		}
		all.Wait()
	})
	replies()

	// The only processor is held by a blocking call here, and only the runtime's monitor can free it.
	runtime.GOMAXPROCS(1)
	var ran atomic.Bool
	time.AfterFunc(time.Second, func() { ran.Store(true) })
	expect("a child", time.Minute, func() { _ = exec.Command("sleep", "60").Run() })
	if !ran.Load() {
		log.Fatal("a timer did not fire beside a blocking call")
	}
	fmt.Println("every timer kept its time")
}
