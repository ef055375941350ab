package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

// With this many inputs, starting the process no longer counts.
const copies = 10

// profile is a benchmark file, with paths to its copies.
type profile struct {
	name        string
	gzip, plain []string
}

type inputs struct {
	profiles []profile
	paths    []string // of the profiles
	uploads  []string
	payloads []string // OTLP as its producers wrote it
}

func stage(name string, data []byte) (paths []string) {
	folder := emptyFolder(name + ".copies")
	for i := range copies {
		paths = append(paths, filepath.Join(folder, strconv.Itoa(i)+"."+name))
		check(os.WriteFile(paths[i], data, 0o644))
	}
	return paths
}

func load(path string) profile {
	name, data := filepath.Base(path), read(path)
	reader, err := gzip.NewReader(bytes.NewReader(data))
	check(err)
	plain, err := io.ReadAll(reader)
	check(err)
	return profile{name, stage(name, data), stage(name+".pb", plain)}
}

// findInputs takes real files from the corpus, or generates their like if it is "".
func findInputs(corpus string) (in inputs) {
	if corpus == "" {
		for _, shape := range []string{"cpu", "heap", "pgo"} {
			in.paths = append(in.paths, generate(shape+".pb.gz", shape))
		}
		in.uploads = []string{generate("small.pb.gz", "small")}
	} else {
		for _, name := range []string{"large.cpu.pb.gz", "heap_go_truncated_3.pb.gz", "default.pgo"} {
			in.paths = append(in.paths, filepath.Join(corpus, "pprof", name))
		}
		for _, name := range []string{"node-heap-pyroscope", "bazel-starlark-cpu", "rust-jemalloc-heap"} {
			in.uploads = append(in.uploads, filepath.Join(corpus, "pprof", name+".pb.gz"))
		}
		for _, pattern := range []string{"*.pb", "*.json*"} {
			paths, err := filepath.Glob(filepath.Join(corpus, "otlp", pattern))
			check(err)
			in.payloads = append(in.payloads, paths...)
		}
	}
	for _, path := range in.paths {
		in.profiles = append(in.profiles, load(path))
	}
	return in
}
