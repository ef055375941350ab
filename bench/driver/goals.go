package main

import (
	"bytes"
	"fmt"
	"log"
	"path/filepath"
	"slices"
)

// Comparisons that leave Go out are quick, and get this many times the rounds.
const quickFactor = 5

// results gathers what the measurements find.
type results struct {
	inputs
	goals   table
	details []*table
	bars    []bar
}

func (r *results) judge(job, goal, measured string, isMet bool) {
	verdict := "MISSED"
	if isMet {
		verdict = "met"
	}
	r.goals.add(job, goal, measured, verdict)
}

func (r *results) detail(heading ...string) *table {
	r.details = append(r.details, figures(heading...))
	return r.details[len(r.details)-1]
}

func validation(paths ...string) []string {
	return append([]string{*proflint, "validate", "-j", "1"}, paths...)
}

func parsing(paths ...string) []string {
	return append([]string{*peer, "parse"}, paths...)
}

// compare races two sides on each profile, and returns the mean ratio of the second's time to the
// first's.
func (r *results) compare(title, first, second string, rounds int,
	sides func(profile) (first, second func() float64)) float64 {
	detail := r.detail(title+", ms a file", first, second, "ratio")
	var ratios []float64
	for _, p := range r.profiles {
		a, b := sides(p)
		times := race(rounds, a, b)
		ratios = append(ratios, times[1]/times[0])
		detail.add(p.name, fine(times[0]/copies), fine(times[1]/copies), fine(times[1]/times[0]))
	}
	return geometricMean(ratios)
}

func (r *results) validateAgainstGo(form string, goal float64, paths func(profile) []string) {
	job := "`validate`, " + form
	ratio := r.compare(job, "proflint", "Go", *runs, func(p profile) (_, _ func() float64) {
		return timed(validation(paths(p)...)...), timed(parsing(paths(p)...)...)
	})
	r.judge(job, fmt.Sprintf("%g times as fast as `ParseData`", goal), number(ratio), ratio >= goal)
	r.bars = append(r.bars, bar{"validate, " + form, ratio})
}

func (r *results) validateAgainstInflating() {
	const job = "`validate`, gzip"
	ratio := r.compare(job, "inflating", "proflint", *runs*quickFactor, func(p profile) (_, _ func() float64) {
		return timed(append([]string{program("inflate")}, p.gzip...)...), timed(validation(p.gzip...)...)
	})
	r.judge(job, "at most 1.8 times libdeflate's time to inflate", fine(ratio), ratio <= 1.8)
}

func (r *results) allTargets() {
	const job = "`validate --target all`"
	ratio := r.compare(job, "default", "all", *runs*quickFactor, func(p profile) (_, _ func() float64) {
		all := append(validation(p.gzip...), "--target", "all")
		return timed(validation(p.gzip...)...), func() float64 { return execute(1, all...).wallMs }
	})
	r.judge(job, "at most 1.3 times the default's time", fine(ratio), ratio <= 1.3)
}

// firstOutput returns a file of a side's folder, which must have one for each input.
func firstOutput(side string) string {
	paths, err := filepath.Glob(filepath.Join(*work, side, "*"))
	check(err)
	if len(paths) != copies {
		log.Fatalf("%d files in %s/ for %d inputs", len(paths), side, copies)
	}
	return paths[0]
}

// A file with nothing to compact is copied, where Go writes it anew. That would flatter both
// figures, so they leave it out.
func (r *results) repair() {
	const job = "`repair --compact`"
	detail := r.detail(job+", ms a file", "proflint", "Go", "ratio", "bytes", "Go's bytes")
	var all, rewritten, sizes []float64
	for _, p := range r.profiles {
		times := race(*runs, func() float64 {
			command := []string{*proflint, "repair", "-j", "1", "--compact", "--out-dir", emptyFolder("ours")}
			return run(append(command, p.gzip...)...)
		}, func() float64 {
			return run(append([]string{*peer, "compact", emptyFolder("go")}, p.gzip...)...)
		})
		ours, gos := firstOutput("ours"), firstOutput("go")
		run(parsing(ours)...)

		name, ratio := p.name, times[1]/times[0]
		all = append(all, ratio)
		if bytes.Equal(read(ours), read(p.gzip[0])) {
			name += " (copied)"
		} else {
			rewritten = append(rewritten, ratio)
			sizes = append(sizes, 100*(sizeOf(ours)/sizeOf(gos)-1))
		}
		detail.add(name, fine(times[0]/copies), fine(times[1]/copies), fine(ratio),
			whole(sizeOf(ours)), whole(sizeOf(gos)))
	}
	ratio := geometricMean(rewritten)
	measured := number(ratio)
	if len(rewritten) < len(all) {
		measured += "; " + number(geometricMean(all)) + " with what is only copied"
	}
	r.judge(job, "10 times as fast as parse, `Compact` and `Write`", measured, ratio >= 10)
	r.judge(job, "output at most 10% larger than Go's",
		fmt.Sprintf("%+.1f%% at most", slices.Max(sizes)), slices.Max(sizes) <= 10)
	r.bars = append(r.bars, bar{"repair --compact", ratio})
}

func (r *results) otlp() {
	detail := r.detail("OTLP `validate`", "layout", "kB", "ms", "MB/s", "upb, ms", "ratio")
	var ratios []float64
	for _, line := range inProcess("otlp", 2**runs+1, slices.Concat(r.paths, r.payloads)) {
		name, layout := line[0], line[1]
		size, ours, upb := parseNumber(line[2]), parseNumber(line[3]), parseNumber(line[4])
		if upb == 0 {
			detail.add(name, "JSON "+layout, whole(size/1e3), fine(ours), whole(size/1e3/ours), "", "")
			continue
		}
		detail.add(name, layout, whole(size/1e3), fine(ours), whole(size/1e3/ours), fine(upb), fine(upb/ours))
		if layout == "1.10" && slices.ContainsFunc(r.profiles, func(p profile) bool { return p.name == name }) {
			ratios = append(ratios, upb/ours)
		}
	}
	ratio := geometricMean(ratios)
	r.judge("OTLP `validate`", "2 times as fast as `upb_Decode`", number(ratio), ratio >= 2)
}

func (r *results) upload() {
	const job = "a 3 KB upload"
	detail := r.detail(job+", µs", "bytes", "inflating", "beyond: `proflint_validate`", "as a request",
		"allocations")
	var direct, request, allocations float64
	for _, line := range inProcess("upload", *runs*quickFactor, r.uploads) {
		inflating, calls := parseNumber(line[2]), parseNumber(line[5])
		a, b := parseNumber(line[3])-inflating, parseNumber(line[4])-inflating
		detail.add(line[0], line[1], number(inflating), number(a), number(b), fmt.Sprint(calls))
		direct, request, allocations = max(direct, a), max(request, b), max(allocations, calls)
	}
	r.judge(job, "under 50 µs beyond inflating",
		fmt.Sprintf("%.0f µs at most; %.0f as a request", direct, request), max(direct, request) < 50)
	r.judge(job, "no allocation once warm", fmt.Sprint(allocations), allocations == 0)
}

func (r *results) startUp() {
	empty := generate("empty.pb", "empty")
	times := race(*runs*60, timed("/bin/true"), timed(*proflint, "validate", empty))
	ratio := times[1] / times[0]
	r.detail("start-up, ms", "`/bin/true`", "proflint", "ratio").
		add("an empty profile", fine(times[0]), fine(times[1]), fine(ratio))
	r.judge("start-up", "at most 3 times `/bin/true`", fine(ratio), ratio <= 3)
}

func (r *results) memory() {
	const job = "peak memory of `validate`"
	detail := r.detail(job+", MB", "gzip", "plain", "allowed", "Go, gzip")
	var worst, itsLimit float64 = 0, 1
	for _, p := range r.profiles {
		gzip, plain := peakMB(validation(p.gzip[0])), peakMB(validation(p.plain[0]))
		limit := 3*sizeOf(p.plain[0])/1e6 + 4
		detail.add(p.name, number(gzip), number(plain), number(limit), number(peakMB(parsing(p.gzip[0]))))
		if peak := max(gzip, plain); peak/limit > worst/itsLimit {
			worst, itsLimit = peak, limit
		}
	}
	r.judge(job, "3 times the plain size plus 4 MB",
		fmt.Sprintf("%.1f MB of %.1f at worst", worst, itsLimit), worst <= itsLimit)
}

// printGoals prints the table of goals, and below it the figures for each file.
func printGoals(corpus string) {
	r := results{inputs: findInputs(corpus)}
	r.goals.add("job", "goal", "measured", "result")
	r.validateAgainstGo("gzip", 8, func(p profile) []string { return p.gzip })
	r.validateAgainstInflating()
	r.validateAgainstGo("plain", 20, func(p profile) []string { return p.plain })
	r.repair()
	r.allTargets()
	r.otlp()
	r.upload()
	r.startUp()
	r.memory()

	r.goals.print()
	sizes := r.detail("profile, MB", "gzip", "plain")
	for _, p := range r.profiles {
		sizes.add(p.name, fine(sizeOf(p.gzip[0])/1e6), fine(sizeOf(p.plain[0])/1e6))
	}
	for _, detail := range r.details {
		detail.print()
	}
	if *chart != "" {
		writeChart(*chart, r.bars)
	}
}
