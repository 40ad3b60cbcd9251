package runner

const (
	goFormat       = "go test"
	pytestFormat   = "pytest"
	unittestFormat = "unittest"
	cargoFormat    = "cargo test"
	nextestFormat  = "cargo nextest"
	ctestFormat    = "ctest"
)

// nativeProbes, nativeHosts and nativeReaders are for Go, Python, Rust and C, and for the tools around any runner.
var nativeProbes = []probe{goProbe, gotestsumProbe, pythonProbe, cargoProbe, ctestProbe}

func nativeHosts(plan goPlan, lacks func(string) bool) []host {
	return []host{newGoReader(plan, lacks), &cargoReader{lacks: lacks}, &nextestReader{lacks: lacks}, &ctestReader{}}
}

func nativeReaders(a *absence) []reader {
	return []reader{&pytestReader{errors: pythonErrors{run: a}}, &unittestReader{errors: pythonErrors{run: a}}}
}
