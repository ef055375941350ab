package main

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// table is Markdown that also lines up in a terminal. Its first row is the heading.
type table struct {
	rows      [][]string
	isNumeric bool // all columns but the first are set to the right
}

func figures(heading ...string) *table {
	return &table{rows: [][]string{heading}, isNumeric: true}
}

func (t *table) add(cells ...string) {
	t.rows = append(t.rows, cells)
}

func (t *table) print() {
	lines := make([]string, len(t.rows))
	rule := ""
	for column := range t.rows[0] {
		width := 3
		for _, cells := range t.rows {
			width = max(width, utf8.RuneCountInString(cells[column]))
		}
		format, end := "| %-*s ", "-"
		if t.isNumeric && column > 0 {
			format, end = "| %*s ", ":"
		}
		rule += "|" + strings.Repeat("-", width+1) + end
		for i, cells := range t.rows {
			lines[i] += fmt.Sprintf(format, width, cells[column])
		}
	}
	fmt.Printf("\n%s|\n%s|\n%s|\n", lines[0], rule, strings.Join(lines[1:], "|\n"))
}

// row prints a line of a plain table at once, for the runs that take long.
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

func fine(value float64) string {
	return fmt.Sprintf("%.2f", value)
}

func whole(value float64) string {
	return fmt.Sprintf("%.0f", value)
}

func ratioCell(ratio, least float64) string {
	if ratio < least {
		return "MISS " + number(ratio) + "x"
	}
	return number(ratio) + "x"
}
