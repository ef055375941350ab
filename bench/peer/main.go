// Command peer does proflint's benchmark jobs with the Go pprof library.
//
//	peer parse FILE...
//	peer compact OUT_DIR FILE...
//	peer delta BEFORE AFTER OUT
//	peer snapshots EVERY HEAP BEFORE AFTER
//	peer same FILE FILE
package main

import (
	"log"
	"os"
	"path/filepath"
	"strconv"

	"github.com/google/pprof/profile"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// parse unwraps, decodes and checks a profile: ParseData ends in CheckValid.
func parse(path string) *profile.Profile {
	data, err := os.ReadFile(path)
	check(err)
	parsed, err := profile.ParseData(data)
	check(err)
	return parsed
}

func write(made *profile.Profile, path string) {
	output, err := os.Create(path)
	check(err)
	check(made.Write(output))
	check(output.Close())
}

func main() {
	log.SetFlags(0)
	switch args := os.Args[1:]; {
	case len(args) >= 2 && args[0] == "parse":
		for _, path := range args[1:] {
			parse(path)
		}
	case len(args) >= 3 && args[0] == "compact":
		for _, path := range args[2:] {
			write(parse(path).Compact(), filepath.Join(args[1], filepath.Base(path)))
		}
	case len(args) == 4 && args[0] == "delta":
		write(subtract(parse(args[1]), parse(args[2])), args[3])
	case len(args) == 5 && args[0] == "snapshots":
		every, err := strconv.Atoi(args[1])
		check(err)
		snapshots(every, args[2], args[3], args[4])
	case len(args) == 3 && args[0] == "same":
		same(args[1], args[2])
	default:
		log.Fatal("usage: peer parse|compact|delta|snapshots|same ARGUMENT...")
	}
}
