package main

import (
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"sort"
	"strconv"
	"strings"
	"time"
)

// outcome is how a process ended.
type outcome struct {
	wallMs, cpuMs float64
	status        int
}

// lastOutput holds what the latest process printed. A pipe would cost more than a short run does.
func lastOutput() string {
	return filepath.Join(*work, "output")
}

// execute runs a command, which must end with a status of at most worst, and on one core.
func execute(worst int, args ...string) outcome {
	output, err := os.Create(lastOutput())
	check(err)
	defer output.Close()
	command := exec.Command(args[0], args[1:]...)
	command.Env = append(os.Environ(), "GOMAXPROCS=1")
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, output, output
	start := time.Now()
	err = command.Run()
	wall := time.Since(start)
	status := command.ProcessState.ExitCode()
	if status < 0 || status > worst {
		log.Fatalf("%s%s: %v", read(lastOutput()), strings.Join(args, " "), err)
	}
	busy := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	if busy > wall*5/4+time.Millisecond {
		log.Fatalf("%s: used more than one core (%v in %v)", strings.Join(args, " "), busy, wall)
	}
	return outcome{wall.Seconds() * 1000, busy.Seconds() * 1000, status}
}

// run returns the wall time of a command that must succeed, in milliseconds.
func run(args ...string) float64 {
	return execute(0, args...).wallMs
}

func timed(args ...string) func() float64 {
	return func() float64 { return run(args...) }
}

// race returns the median of each side. They take turns, so that a change in the machine's load
// falls on all.
func race(rounds int, sides ...func() float64) (medians []float64) {
	times := make([][]float64, len(sides))
	for range rounds {
		for i, side := range sides {
			times[i] = append(times[i], side())
		}
	}
	for _, values := range times {
		sort.Float64s(values)
		medians = append(medians, (values[(rounds-1)/2]+values[rounds/2])/2)
	}
	return medians
}

func geometricMean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}

func parseNumber(text string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	check(err)
	return value
}

// peakMB returns the peak resident memory of a command. It asks GNU time, because the figure for a
// child of this process would be no less than this process's own.
func peakMB(args []string) float64 {
	report := filepath.Join(*work, "peak")
	run(append([]string{"time", "-f", "%M", "-o", report}, args...)...)
	return parseNumber(string(read(report))) * 1024 / 1e6
}

// program is the path of a benchmark program in C.
func program(name string) string {
	return filepath.Join(*programs, "proflint_bench_"+name)
}

// inProcess runs a program that does its own timing, and returns the fields of each line.
func inProcess(name string, rounds int, paths []string) (lines [][]string) {
	run(append([]string{program(name), strconv.Itoa(rounds)}, paths...)...)
	for _, line := range strings.Split(strings.TrimSpace(string(read(lastOutput()))), "\n") {
		lines = append(lines, strings.Split(line, "\t"))
	}
	return lines
}
