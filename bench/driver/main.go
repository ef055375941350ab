// Command driver times proflint and its peers as whole processes, and prints the comparison. The
// scripts of bench/ build and call it, and describe the method.
//
//	driver OPTION... goals [CORPUS_DIR]
//	driver OPTION... linear SHAPE[:SCALE]...
//	driver OPTION... delta HEAP_PROFILE
//	driver OPTION... top PROFILE...
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
)

var (
	proflint  = flag.String("proflint", "", "the program to measure")
	peer      = flag.String("peer", "", "the Go program to compare it with")
	generator = flag.String("generator", "", "the program that makes profiles")
	programs  = flag.String("programs", "", "the folder of the benchmark programs in C")
	chart     = flag.String("chart", "", "where to write the ratios to Go as SVG")
	work      = flag.String("work", "", "an empty folder for inputs and outputs")
	runs      = flag.Int("runs", 11, "timed runs behind each median")
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func read(path string) []byte {
	data, err := os.ReadFile(path)
	check(err)
	return data
}

func sizeOf(path string) float64 {
	info, err := os.Stat(path)
	check(err)
	return float64(info.Size())
}

// emptyFolder makes a folder under -work, or empties it.
func emptyFolder(name string) string {
	path := filepath.Join(*work, name)
	check(os.RemoveAll(path))
	check(os.Mkdir(path, 0o755))
	return path
}

// generate makes a profile under -work, and returns its path.
func generate(name string, args ...string) string {
	path := filepath.Join(*work, name)
	command := append(append([]string{*generator}, args...), path)
	run(command...)
	return path
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *work == "" || *runs < 1 {
		log.Fatal("driver needs -work, and at least one run")
	}
	switch flag.Arg(0) {
	case "goals":
		printGoals(flag.Arg(1))
	case "linear":
		printLinear(flag.Args()[1:])
	case "delta":
		printDelta(flag.Arg(1))
	case "top":
		printTop(flag.Args()[1:])
	default:
		log.Fatal("usage: driver OPTION... goals|linear|delta|top ARGUMENT...")
	}
}
