package runner

import "os"

// nativeProbes and nativeReaders are for Go, Python, Rust and C, and for the tools around any runner.
var nativeProbes = []probe{goProbe}

func nativeReaders() []reader {
	return []reader{&pytestReader{}, &unittestReader{}, &cargoReader{}, &toolReader{}}
}

func goProbe(s *scene) (func() tally, error) {
	s.env = append(s.env, verboseGo(append(os.Environ(), s.env...)))
	return nil, nil
}
