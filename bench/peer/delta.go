package main

import (
	"log"
	"time"

	"github.com/google/pprof/profile"
)

// subtract does what net/http/pprof does for ?seconds=.
func subtract(before, after *profile.Profile) *profile.Profile {
	before.Scale(-1)
	difference, err := profile.Merge([]*profile.Profile{before, after})
	check(err)
	difference.TimeNanos = after.TimeNanos
	difference.DurationNanos = after.TimeNanos - before.TimeNanos
	return difference
}

// snapshots writes a heap profile as a snapshot, and as it might have been a minute earlier. One
// sample in `every` had a third of its values then, and a fifth of those did not exist yet.
func snapshots(every int, path, beforePath, afterPath string) {
	after := parse(path)
	after.DurationNanos = 0
	write(after, afterPath)

	before := after.Copy()
	before.TimeNanos -= int64(time.Minute)
	for i := 0; i < len(before.Sample); i += every {
		for column := range before.Sample[i].Value {
			before.Sample[i].Value[column] /= 3
			if i%(5*every) == 0 {
				before.Sample[i].Value[column] = 0
			}
		}
	}
	write(before.Compact(), beforePath)
}

// same fails unless two profiles have the same stacks and values, and some.
func same(first, second string) {
	ours := parse(first)
	samples := len(ours.Sample)
	if left := len(subtract(ours, parse(second)).Sample); left > 0 || samples == 0 {
		log.Fatalf("%s has %d samples, and differs from %s in %d", first, samples, second, left)
	}
}
