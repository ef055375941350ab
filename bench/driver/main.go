// Command driver times proflint against the peer as whole processes and prints the comparison.
// bench/run builds and calls it.
package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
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

// One input shows what a user waits for. With many, starting the process no longer counts.
const manyCopies = 10

var (
	proflint = flag.String("proflint", "", "the program to measure")
	peer     = flag.String("peer", "", "the Go program to compare it with")
	work     = flag.String("work", "", "an empty folder for inputs and outputs")
	runs     = flag.Int("runs", 11, "timed runs behind each median")
	delta    = flag.Bool("delta", false, "time only delta, on the one heap profile")
	top      = flag.Bool("top", false, "time only the view top, with the pprof tool as the peer")
)

type job struct {
	name    string
	goal    float64 // the least ratio of Go's time to proflint's
	plain   bool    // the input is not compressed
	repairs bool
}

var (
	validateGzip  = job{name: "validate, gzip", goal: 5}
	validatePlain = job{name: "validate, plain", goal: 10, plain: true}
	repairCompact = job{name: "repair --compact", goal: 6, repairs: true}
)

type profile struct {
	name        string
	gzip, plain []byte
	// What repairCompact writes.
	ourSize, goSize int
	copied          bool
}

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

// emptyFolder makes a folder under -work, or empties it.
func emptyFolder(name string) string {
	path := filepath.Join(*work, name)
	check(os.RemoveAll(path))
	check(os.Mkdir(path, 0o755))
	return path
}

// stage writes the job's inputs and returns their paths.
func (j job) stage(p *profile, copies int) (paths []string) {
	folder, data, suffix := emptyFolder("in"), p.gzip, ".pb.gz"
	if j.plain {
		data, suffix = p.plain, ".pb"
	}
	for i := 0; i < copies; i++ {
		paths = append(paths, filepath.Join(folder, strconv.Itoa(i)+suffix))
		check(os.WriteFile(paths[i], data, 0o644))
	}
	return paths
}

// commands returns both sides' command lines, having emptied the folders that they write to.
func (j job) commands(inputs []string) (ours, gos []string) {
	ours, gos = []string{*proflint, "validate", "-j", "1"}, []string{*peer, "parse"}
	if j.repairs {
		ours = []string{*proflint, "repair", "-j", "1", "--compact", "--out-dir", emptyFolder("ours")}
		gos = []string{*peer, "compact", emptyFolder("go")}
	}
	return append(ours, inputs...), append(gos, inputs...)
}

// outputs returns the files in a side's folder, of which there must be one for each input.
func outputs(side string, inputs int) []string {
	paths, err := filepath.Glob(filepath.Join(*work, side, "*"))
	check(err)
	if len(paths) != inputs {
		log.Fatalf("%d files in %s/ for %d inputs", len(paths), side, inputs)
	}
	return paths
}

// run returns the wall time of a command, in milliseconds. It must succeed, and on one core.
func run(args ...string) float64 {
	var output bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Env = append(os.Environ(), "GOMAXPROCS=1")
	command.Stdout, command.Stderr = &output, &output
	start := time.Now()
	err := command.Run()
	wall := time.Since(start)
	if err != nil {
		log.Fatalf("%s%s: %v", &output, strings.Join(args, " "), err)
	}
	busy := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	if busy > wall*5/4 {
		log.Fatalf("%s: used more than one core (%v in %v)", strings.Join(args, " "), busy, wall)
	}
	return wall.Seconds() * 1000
}

// peakMB returns the peak resident memory of a command. It asks GNU time, because the figure for a
// child of this process would be no less than this process's own.
func peakMB(args []string) float64 {
	report := filepath.Join(*work, "peak")
	run(append([]string{"time", "-f", "%M", "-o", report}, args...)...)
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(read(report))), 64)
	check(err)
	return kib * 1024 / 1e6
}

func load(path string) *profile {
	p := &profile{name: filepath.Base(path), gzip: read(path)}
	reader, err := gzip.NewReader(bytes.NewReader(p.gzip))
	check(err)
	p.plain, err = io.ReadAll(reader)
	check(err)

	ours, gos := repairCompact.commands(repairCompact.stage(p, 1))
	run(ours...)
	run(gos...)
	repaired := outputs("ours", 1)[0]
	run(*peer, "parse", repaired)
	p.ourSize, p.goSize = len(read(repaired)), len(read(outputs("go", 1)[0]))
	p.copied = bytes.Equal(read(repaired), p.gzip)
	return p
}

func median(values []float64) float64 {
	sort.Float64s(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// measure returns each side's median time for one file. The sides take turns, so that a change in
// the machine's load hits both, after a round that warms the caches.
func (j job) measure(p *profile, copies int) (ourMs, goMs float64) {
	inputs := j.stage(p, copies)
	var ourTimes, goTimes []float64
	for i := 0; i <= *runs; i++ {
		ours, gos := j.commands(inputs)
		ourTimes = append(ourTimes, run(ours...))
		goTimes = append(goTimes, run(gos...))
		if j.repairs {
			outputs("ours", copies)
			outputs("go", copies)
		}
	}
	return median(ourTimes[1:]) / float64(copies), median(goTimes[1:]) / float64(copies)
}

func row(label string, cells ...string) {
	line := fmt.Sprintf("%-34s", label)
	for _, cell := range cells {
		line += fmt.Sprintf("%11s", cell)
	}
	fmt.Println(strings.TrimRight(line, " "))
}

func number(value float64) string {
	return fmt.Sprintf("%.1f", value)
}

func marked(cell string, missed bool) string {
	if missed {
		return "MISS " + cell
	}
	return cell
}

func (j job) ratio(value float64) string {
	return marked(number(value)+"x", value < j.goal)
}

// meanRow prints the geometric means of ratios for one copy and for many.
func (j job) meanRow(label string, ratios [][2]float64) {
	var cells []string
	for column := 0; column < 2; column++ {
		product := 1.0
		for _, ratio := range ratios {
			product *= ratio[column]
		}
		cells = append(cells, "", "", j.ratio(math.Pow(product, 1/float64(len(ratios)))))
	}
	row(label, cells...)
}

func (p *profile) label(j job) string {
	if j.repairs && p.copied {
		return "  " + p.name + " *"
	}
	return "  " + p.name
}

func (j job) printTimes(profiles []*profile) {
	row(fmt.Sprintf("%s (goal %gx)", j.name, j.goal))
	var all, rewritten [][2]float64
	for _, p := range profiles {
		var cells []string
		var ratios [2]float64
		for column, copies := range [2]int{1, manyCopies} {
			ourMs, goMs := j.measure(p, copies)
			ratios[column] = goMs / ourMs
			cells = append(cells, number(ourMs), number(goMs), j.ratio(ratios[column]))
		}
		row(p.label(j), cells...)
		all = append(all, ratios)
		if !p.copied {
			rewritten = append(rewritten, ratios)
		}
	}
	j.meanRow("  geometric mean", all)
	if j.repairs && len(rewritten) > 0 && len(rewritten) < len(all) {
		j.meanRow("  geometric mean without *", rewritten)
	}
}

func (j job) printMemory(profiles []*profile) {
	row(j.name + " (goal 4 x plain + 8)")
	for _, p := range profiles {
		ours, gos := j.commands(j.stage(p, 1))
		peak, goal := peakMB(ours), 4*float64(len(p.plain))/1e6+8
		row(p.label(j), marked(number(peak), peak > goal), number(peakMB(gos)), number(goal))
	}
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *work == "" || *runs < 1 || flag.NArg() == 0 {
		log.Fatal("usage: driver -proflint PROGRAM -peer PROGRAM -work DIR [-runs N] [-delta|-top] PROFILE...")
	}
	if *delta {
		printDelta(flag.Arg(0))
		return
	}
	if *top {
		printTop(flag.Args())
		return
	}
	var profiles []*profile
	copied := false
	for i, path := range flag.Args() {
		profiles = append(profiles, load(path))
		copied = copied || profiles[i].copied
	}

	fmt.Printf("\n%-34s%33s%33s\n", fmt.Sprintf("One thread, median of %d runs", *runs),
		"one file a process", fmt.Sprintf("%d copies a process", manyCopies))
	row("TIME, ms a file", "proflint", "Go", "ratio", "proflint", "Go", "ratio")
	for _, j := range []job{validateGzip, validatePlain, repairCompact} {
		j.printTimes(profiles)
	}

	fmt.Println()
	row("PEAK MEMORY, MB", "proflint", "Go", "goal")
	validateGzip.printMemory(profiles)
	repairCompact.printMemory(profiles)

	fmt.Println()
	row("OUTPUT SIZE, bytes", "proflint", "Go", "of Go's", "input")
	for _, p := range profiles {
		row(p.label(repairCompact), strconv.Itoa(p.ourSize), strconv.Itoa(p.goSize),
			number(100*float64(p.ourSize)/float64(p.goSize))+"%", strconv.Itoa(len(p.gzip)))
	}
	if copied {
		fmt.Println("\n* proflint found nothing to compact and copied the input byte for byte;",
			"Go encoded and compressed it anew.")
	}
}
