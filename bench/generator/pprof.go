package main

import "fmt"

const cpuPeriod = 10_000_000

// id spreads sparse ids so that they agree in all the bits that a weak hash would use.
func (p *program) id(row uint64) uint64 {
	if p.hasSparseIDs {
		return row << 32
	}
	return row
}

func (p *program) pprofHeader(m message) message {
	m = m.number(9, p.time())
	if !p.isHeap {
		cpu := p.valueType("cpu", "nanoseconds")
		return m.bytes(1, p.valueType("samples", "count")).bytes(1, cpu).
			number(10, uint64(p.samples+1)*1e9).bytes(11, cpu).number(12, cpuPeriod)
	}
	for _, kind := range []string{"alloc", "inuse"} {
		m = m.bytes(1, p.valueType(kind+"_objects", "count")).bytes(1, p.valueType(kind+"_space", "bytes"))
	}
	return m.bytes(11, p.valueType("space", "bytes")).number(12, 512<<10)
}

func (p *program) pprofSample(row int) (m message) {
	frames := p.nextStack()
	if p.isFaulty {
		frames[row%len(frames)] = uint64(p.locations + 1 + row)
	}
	for i, location := range frames {
		frames[i] = p.id(location)
	}
	m = m.packed(1, frames...)
	count := p.count()
	if p.isHeap {
		size, live := uint64(16)<<p.below(10), p.below(2)
		m = m.packed(2, count, count*size, live, live*size).bytes(3, numbers(p.text("bytes"), 0, size))
	} else {
		m = m.packed(2, count, count*cpuPeriod)
	}
	for i := range p.labels {
		m = m.bytes(3, numbers(p.text(fmt.Sprint("tag", i)), p.text(p.word())))
	}
	return m
}

func (p *program) pprof() (m message) {
	m = p.pprofHeader(m)
	for row := range p.samples {
		m = m.bytes(2, p.pprofSample(row))
	}
	for row := uint64(1); row <= uint64(p.mappings); row++ {
		start, limit, file := p.mapping(row)
		m = m.bytes(3, numbers(p.id(row), start, limit, 0, file, p.text(fmt.Sprintf("%040x", row)), 1))
	}
	for row := uint64(1); row <= uint64(p.locations); row++ {
		mapping, address, lines := p.location(row)
		location := numbers(p.id(row), p.id(mapping), address)
		for _, line := range lines {
			location = location.bytes(4, numbers(p.id(line[0]), line[1]))
		}
		m = m.bytes(4, location)
	}
	for row := uint64(1); row <= uint64(p.functions); row++ {
		name, file := p.function(row)
		m = m.bytes(5, numbers(p.id(row), name, name, file, 1+p.below(20)))
	}
	for _, text := range p.strings {
		m = m.bytes(6, []byte(text))
	}
	return m
}
