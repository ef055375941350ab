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

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}

// printTop times the table of all functions against the pprof tool, which -peer names.
func printTop(paths []string) {
	goal := job{goal: 8}
	var all, large []float64
	var ourSum, goSum float64

	fmt.Printf("\nOne thread, one file a process, median of %d runs\n", *runs)
	row("TOP, ms (goal 8x)", "proflint", "Go", "ratio", "MB", "Go's MB")
	for _, path := range paths {
		ours := []string{*proflint, "show", "--view", "top", path}
		gos := []string{*peer, "-top", "-symbolize=none", "-nodefraction=0", path}
		if !succeeds(gos) || !succeeds(ours) {
			continue
		}
		var ourTimes, goTimes []float64
		for i := 0; i < *runs; i++ {
			ourTimes = append(ourTimes, run(ours...))
			goTimes = append(goTimes, run(gos...))
		}
		ourMs, goMs := median(ourTimes), median(goTimes)
		row(fmt.Sprintf("  %.32s", filepath.Base(path)), number(ourMs), number(goMs),
			goal.ratio(goMs/ourMs), number(peakMB(ours)), number(peakMB(gos)))

		ourSum, goSum = ourSum+ourMs, goSum+goMs
		all = append(all, goMs/ourMs)
		if len(read(path)) >= leastLargeSize {
			large = append(large, goMs/ourMs)
		}
	}
	row(fmt.Sprintf("all %d files", len(all)), number(ourSum), number(goSum), goal.ratio(goSum/ourSum))
	row("geometric mean", "", "", goal.ratio(geometricMean(all)))
	if len(large) > 0 {
		row(fmt.Sprintf("the same for the %d large files", len(large)), "", "",
			goal.ratio(geometricMean(large)))
	}
}
