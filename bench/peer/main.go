// Command peer does proflint's benchmark jobs with the Go pprof library.
//
//	peer parse FILE...
//	peer compact OUT_DIR FILE...
package main

import (
	"log"
	"os"
	"path/filepath"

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

func compact(path, folder string) {
	compacted := parse(path).Compact()
	output, err := os.Create(filepath.Join(folder, filepath.Base(path)))
	check(err)
	check(compacted.Write(output))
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
			compact(path, args[1])
		}
	default:
		log.Fatal("usage: peer parse FILE... | peer compact OUT_DIR FILE...")
	}
}
