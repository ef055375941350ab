package main

import "fmt"

// otlp writes layout 1.10. Each profile has a resource of its own, so that a delta can pair them.
func (p *program) otlp() (m message) {
	sampleType, periodType := p.valueType("alloc_space", "bytes"), p.valueType("space", "bytes")
	stack := uint64(0)
	for resource := range p.profiles {
		profile := message{}.bytes(1, sampleType)
		for range p.samples / p.profiles {
			stack++
			profile = profile.bytes(2, numbers(stack).packed(4, 64*p.count()))
		}
		scope := message{}.bytes(2, profile.fixed(3, p.time()).bytes(5, periodType).number(6, 512<<10))
		name := message{}.bytes(1, []byte(fmt.Sprint("shop-", resource)))
		service := message{}.bytes(1, []byte("service.name")).bytes(2, name)
		m = m.bytes(1, message{}.bytes(1, message{}.bytes(1, service)).bytes(2, scope))
	}
	return m.bytes(2, p.dictionary())
}

func (p *program) dictionary() (m message) {
	for _, table := range []int{1, 2, 3, 4, 6, 7} {
		m = m.bytes(table, nil)
	}
	for row := uint64(1); row <= uint64(p.mappings); row++ {
		start, limit, file := p.mapping(row)
		m = m.bytes(1, numbers(start, limit, 0, file))
	}
	for row := uint64(1); row <= uint64(p.locations); row++ {
		mapping, address, lines := p.location(row)
		location := numbers(mapping, address)
		for _, line := range lines {
			location = location.bytes(3, numbers(line[0], line[1]))
		}
		m = m.bytes(2, location)
	}
	for row := uint64(1); row <= uint64(p.functions); row++ {
		name, file := p.function(row)
		m = m.bytes(3, numbers(name, name, file, 1+p.below(20)))
	}
	for _, text := range p.strings {
		m = m.bytes(5, []byte(text))
	}
	for range p.samples {
		m = m.bytes(7, message{}.packed(1, p.nextStack()...))
	}
	return m
}
