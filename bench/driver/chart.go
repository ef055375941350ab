package main

import (
	"fmt"
	"os"
	"strings"
)

// bar is how many times as fast as Go a job is.
type bar struct {
	label string
	ratio float64
}

// An image cannot know the theme of the page that shows it, so these colours suit light and dark.
const (
	inkColour = "#768390"
	barColour = "#3b82f6"
)

const (
	chartWidth = 600
	barsLeft   = 140
	barsTop    = 36
	longestBar = 400
	barPitch   = 30
)

func writeChart(path string, bars []bar) {
	const title = "Times as fast as the Go pprof library, on one thread"
	bars = append(bars, bar{"Go", 1})
	var most float64
	for _, b := range bars {
		most = max(most, b.ratio)
	}

	var svg strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d"`,
		chartWidth, barsTop+barPitch*len(bars))
	line(`     role="img" font-family="system-ui, sans-serif" font-size="14" fill="%s">`, inkColour)
	line(`  <title>%s</title>`, title)
	line(`  <text x="%d" y="20" font-weight="600">%s</text>`, barsLeft, title)
	for i, b := range bars {
		top, length, colour := barsTop+barPitch*i, longestBar*b.ratio/most, barColour
		if i == len(bars)-1 {
			colour = inkColour
		}
		line(`  <text x="%d" y="%d" text-anchor="end">%s</text>`, barsLeft-10, top+15, b.label)
		line(`  <rect x="%d" y="%d" width="%.0f" height="20" rx="3" fill="%s"/>`, barsLeft, top, length, colour)
		line(`  <text x="%.0f" y="%d" font-weight="600">%s×</text>`, barsLeft+length+8, top+15,
			strings.TrimSuffix(number(b.ratio), ".0"))
	}
	line(`</svg>`)
	check(os.WriteFile(path, []byte(svg.String()), 0o644))
}
