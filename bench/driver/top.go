package main

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
)

// Below this many bytes, a run is mostly the start of a process.
const leastLargeSize = 250_000

func succeeds(args []string) bool {
	return exec.Command(args[0], args[1:]...).Run() == nil
}

// topTimes are the medians for one file, in milliseconds.
type topTimes struct {
	ours    float64
	command float64 // go tool pprof
	tool    float64 // the program that it runs
}

func printTopMeans(label string, files []topTimes) {
	if len(files) == 0 {
		return
	}
	var command, tool float64
	for _, file := range files {
		command += math.Log(file.command/file.ours) / float64(len(files))
		tool += math.Log(file.tool/file.ours) / float64(len(files))
	}
	row(fmt.Sprintf("geometric mean, %d %s", len(files), label), "", "",
		ratioCell(math.Exp(command), 8), "", ratioCell(math.Exp(tool), 0))
}

// printTop times the table of all functions against `go tool pprof`, and against the program that
// this runs, which -peer names.
func printTop(paths []string) {
	var all, large []topTimes
	fmt.Printf("\nOne thread, one file a process, median of %d runs\n", *runs)
	row("TOP, ms (goal 8x)", "proflint", "go tool", "ratio", "bare pprof", "ratio", "MB", "pprof's MB")
	for _, path := range paths {
		options := []string{"-top", "-symbolize=none", "-nodefraction=0", path}
		ours := []string{*proflint, "show", "--view", "top", path}
		command := append([]string{"go", "tool", "pprof"}, options...)
		tool := append([]string{*peer}, options...)
		if !succeeds(tool) || !succeeds(ours) {
			continue
		}
		times := race(*runs, timed(ours...), timed(command...), timed(tool...))
		t := topTimes{times[0], times[1], times[2]}
		row(fmt.Sprintf("  %.32s", filepath.Base(path)), number(t.ours),
			number(t.command), ratioCell(t.command/t.ours, 8),
			number(t.tool), ratioCell(t.tool/t.ours, 0), number(peakMB(ours)), number(peakMB(tool)))

		all = append(all, t)
		if len(read(path)) >= leastLargeSize {
			large = append(large, t)
		}
	}
	printTopMeans("files", all)
	printTopMeans("large files", large)
}
