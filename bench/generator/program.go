package main

import (
	"fmt"
	"math/rand"
)

const (
	takenAt    = 1_750_000_000e9
	codeStart  = 0x400000
	mappingGap = 1 << 26
)

// program is the made-up code that a profile is of. Its rows count from 1.
type program struct {
	shape
	random  *rand.Rand
	strings []string
	indices map[string]uint64
	stack   []uint64 // the latest, from its root
}

func newProgram(s shape) *program {
	p := &program{shape: s, random: rand.New(rand.NewSource(1)), indices: map[string]uint64{}}
	p.text("")
	return p
}

func (p *program) text(value string) uint64 {
	index, isKnown := p.indices[value]
	if !isKnown {
		index = uint64(len(p.strings))
		p.indices[value] = index
		p.strings = append(p.strings, value)
	}
	return index
}

func (p *program) valueType(name, unit string) message {
	return numbers(p.text(name), p.text(unit))
}

func (p *program) below(limit int) uint64 {
	return uint64(p.random.Intn(limit))
}

func (p *program) word() string {
	words := []string{"Read", "Write", "Block", "Series", "Index", "Merge", "Query", "Chunk", "Cache",
		"Label", "Store", "Batch", "Flush", "Parse", "Table", "Stream"}
	return words[p.below(len(words))]
}

// function returns the strings of a function's name and file.
func (p *program) function(row uint64) (name, file uint64) {
	folder := fmt.Sprintf("example.com/shop/internal/part%d", row/60)
	return p.text(fmt.Sprintf("%s.(*%s%s).%s%d", folder, p.word(), p.word(), p.word(), row)),
		p.text(fmt.Sprintf("/src/%s/file%d.go", folder, row/6))
}

// mapping returns the range of a mapping, and the string of its file.
func (p *program) mapping(row uint64) (start, limit, file uint64) {
	start = codeStart + (row-1)*mappingGap
	return start, start + mappingGap, p.text(fmt.Sprintf("/opt/shop/lib/libpart%d.so", row))
}

// location returns a location's mapping, its address, and its lines, of which some are inlined.
func (p *program) location(row uint64) (mapping, address uint64, lines [][2]uint64) {
	mapping = (row-1)%uint64(p.mappings) + 1
	address = codeStart + (mapping-1)*mappingGap + row*16 + p.below(16)
	function := (row-1)*uint64(p.functions)/uint64(p.locations) + 1
	lines = [][2]uint64{{function, 20 + p.below(900)}}
	for p.below(4) == 0 {
		lines = append(lines, [2]uint64{1 + p.below(p.functions), 20 + p.below(900)})
	}
	return mapping, address, lines
}

// nextStack returns locations, leaf first. A stack shares its root with the one before. From there,
// each call goes to one of a few callees, and the first of them most often.
func (p *program) nextStack() []uint64 {
	depth := p.depth*3/4 + int(p.below(p.depth/2+1))
	if p.samples == 1 {
		depth = p.depth
	}
	p.stack = p.stack[:min(int(p.below(len(p.stack)+1)), depth-1)]
	for len(p.stack) < depth {
		caller := uint64(0)
		if len(p.stack) > 0 {
			caller = p.stack[len(p.stack)-1]
		}
		choice := uint64(0)
		if len(p.stack) == depth-1 || p.below(100) < p.branching {
			choice = 1 + p.below(8)
		}
		callee := (caller*9 + choice + 1) * 0x9e3779b97f4a7c15 >> 32
		p.stack = append(p.stack, callee%uint64(p.locations)+1)
	}
	frames := make([]uint64, depth)
	for i, location := range p.stack {
		frames[depth-1-i] = location
	}
	return frames
}

// count returns how often something has happened so far.
func (p *program) count() uint64 {
	count := 1 + p.below(1<<p.below(10))
	if *earlier {
		return count
	}
	return 3 * count
}

func (p *program) time() uint64 {
	if *earlier {
		return takenAt - 60e9
	}
	return takenAt
}
