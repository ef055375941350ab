package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

const (
	usualShape = "heap"
	mostCost   = 2.0 // times the usual time for a byte
)

// specimen is a generated profile and an earlier snapshot of it.
type specimen struct {
	earlier, path string
	isOTLP        bool
}

func makeSpecimen(name, shape, scale string) specimen {
	return specimen{
		generate(name+".earlier.pb", "-earlier", "-scale", scale, shape),
		generate(name+".pb", "-scale", scale, shape),
		strings.HasPrefix(shape, "otlp"),
	}
}

var linearJobs = []string{"validate", "repair", "convert", "delta", "show"}

func (s specimen) command(job string) []string {
	command := []string{*proflint, job, "--max-size", "2G"}
	if job != "validate" {
		command = append(command, "--lossy", "--max-loss", "100", "-o", filepath.Join(*work, "result"))
	}
	if job == "convert" || job == "delta" {
		command = append(command, "--compress", "none")
	}
	switch job {
	case "repair":
		command = append(command, "--compact")
	case "convert":
		if s.isOTLP {
			command = append(command, "--to", "pprof", "--value", "alloc_space")
		} else {
			command = append(command, "--to", "otlp")
		}
	case "delta":
		command = append(command, "--gauges", "subtract", s.earlier)
	}
	return append(command, s.path)
}

// nanoseconds returns the CPU time of one run for each byte of the profile. Only validate may
// fail, since a job that gives up would seem quick.
func (s specimen) nanoseconds(job string) func() float64 {
	worst := 0
	if job == "validate" {
		worst = 1
	}
	return func() float64 {
		return execute(worst, s.command(job)...).cpuMs * 1e6 / sizeOf(s.path)
	}
}

// printLinear prints what a byte of each shape costs, against a byte of the usual file.
func printLinear(shapes []string) {
	usual := makeSpecimen("usual", usualShape, "1")
	costs := figures(append([]string{"profile", "MB"}, linearJobs...)...)
	cells := []string{"usual, ns a byte", number(sizeOf(usual.path) / 1e6)}
	for _, job := range linearJobs {
		cells = append(cells, number(race(*runs, usual.nanoseconds(job))[0]))
	}
	costs.add(cells...)

	for _, name := range shapes {
		shape, scale, isScaled := strings.Cut(name, ":")
		if !isScaled {
			scale = "1"
		}
		s, rounds := makeSpecimen("other", shape, scale), *runs
		if sizeOf(s.path) > 100e6 {
			rounds = 1
		}
		cells := []string{name, number(sizeOf(s.path) / 1e6)}
		for _, job := range linearJobs {
			times := race(rounds, usual.nanoseconds(job), s.nanoseconds(job))
			cell := number(times[1] / times[0])
			if times[1]/times[0] > mostCost {
				cell = "MISSED " + cell
			}
			cells = append(cells, cell)
		}
		costs.add(cells...)
	}
	fmt.Printf("\nCPU time for a byte, as a multiple of the usual file's (goal: at most %g)\n", mostCost)
	costs.print()
}
