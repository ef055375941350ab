// Command generator writes a made-up profile, always the same for the same arguments. It is
// compressed if the name of the file ends in .gz.
//
//	generator [-scale N] [-earlier] SHAPE FILE
package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"log"
	"os"
	"strings"
)

var (
	scale   = flag.Int("scale", 1, "multiplies the samples, locations and functions")
	earlier = flag.Bool("earlier", false, "the snapshot of a minute before, with a third of the counts")
)

type shape struct {
	samples, locations, functions, mappings int

	depth     int    // of a stack, on average
	branching uint64 // the percentage of calls that do not go to the usual callee
	labels    int    // on each sample

	profiles int // only OTLP has any

	isHeap       bool
	isFaulty     bool // each sample has a frame that leads nowhere
	hasSparseIDs bool
}

func shapeOf(name string) shape {
	s := shape{samples: 41_000, locations: 13_000, functions: 3_500, mappings: 2, depth: 17, branching: 25, isHeap: true}
	switch name {
	// Like the real files of the benchmark.
	case "heap":
	case "cpu":
		s = shape{samples: 20_000, locations: 23_000, functions: 15_000, mappings: 4, depth: 14, branching: 70}
	case "pgo":
		s = shape{samples: 8_500, locations: 11_000, functions: 3_100, mappings: 1, depth: 11, branching: 40}
	case "small":
		s = shape{samples: 60, locations: 80, functions: 50, mappings: 1, depth: 10, branching: 40}
	case "empty":
		s = shape{}

	// Awkward ones.
	case "faulty":
		s.isFaulty = true
	case "sparse-ids":
		s.hasSparseIDs = true
	case "deep":
		s.samples, s.depth = 1, 1_000_000
	case "mappings":
		s.mappings, s.locations = 100_000, 100_000
	case "labels":
		s.samples, s.labels = 1, 200_000
	case "otlp":
		s.profiles = 1
	case "otlp-profiles":
		s.samples, s.profiles = 100_000, 100_000
	default:
		log.Fatalf("there is no shape %q", name)
	}
	s.samples *= *scale
	s.locations *= *scale
	s.functions *= *scale
	return s
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func compress(data []byte) []byte {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := writer.Write(data)
	check(err)
	check(writer.Close())
	return compressed.Bytes()
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 2 || *scale < 1 {
		log.Fatal("usage: generator [-scale N] [-earlier] SHAPE FILE")
	}
	p, path := newProgram(shapeOf(flag.Arg(0))), flag.Arg(1)
	var data []byte
	if p.profiles > 0 {
		data = p.otlp()
	} else {
		data = p.pprof()
	}
	if strings.HasSuffix(path, ".gz") {
		data = compress(data)
	}
	check(os.WriteFile(path, data, 0o644))
}
