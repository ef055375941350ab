package main

import (
	"fmt"
	"path/filepath"
	"strconv"
)

// printDelta times the difference between a heap profile and an earlier snapshot of it.
func printDelta(heap string) {
	folder := emptyFolder("delta")
	before, after := filepath.Join(folder, "before.pb.gz"), filepath.Join(folder, "after.pb.gz")
	ourOutput, goOutput := filepath.Join(folder, "ours.pb.gz"), filepath.Join(folder, "go.pb.gz")

	fmt.Printf("\nOne thread, one pair a process, median of %d runs\n", *runs)
	row("DELTA, ms (goal 8x)", "proflint", "Go", "ratio", "MB", "Go's MB", "bytes", "Go's bytes")
	for _, every := range []int{1, 10} {
		run(*peer, "snapshots", strconv.Itoa(every), heap, before, after)
		ours := []string{*proflint, "delta", "--gauges", "subtract", before, after, "-o", ourOutput}
		gos := []string{*peer, "delta", before, after, goOutput}
		times := race(*runs, timed(ours...), timed(gos...))
		run(*peer, "same", ourOutput, goOutput)

		ourMs, goMs := times[0], times[1]
		row(fmt.Sprintf("  %d%% of the stacks change", 100/every),
			number(ourMs), number(goMs), ratioCell(goMs/ourMs, 8),
			number(peakMB(ours)), number(peakMB(gos)),
			strconv.Itoa(len(read(ourOutput))), strconv.Itoa(len(read(goOutput))))
	}
}
