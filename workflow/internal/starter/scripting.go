package starter

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/runner"
)

func ruby(f folder) suite {
	// Tests deep down, with no sign of Ruby here, belong to something vendored.
	if !f.has("Gemfile", "*.gemspec", ".rspec", "[Rr]akefile{,.rb}", "*.rb", "lib/**/*.rb", "{test,tests,spec}/*.rb") {
		return suite{}
	}
	s := suite{kind: "ruby", artifacts: []string{"coverage"}}
	bundled := ""
	if f.has("Gemfile") {
		s.install, s.artifacts = "bundle install", append(s.artifacts, "Gemfile.lock")
		// Bundler always leaves a lock file, so a gem that has none is developed with the machine's own gems.
		if f.onDisk("Gemfile.lock") || !f.has("*.gemspec") {
			bundled = "bundle exec "
		}
	}
	const tests = "{test,tests}/**/{*_test,test_*}.rb"
	rakefile := f.read(f.first("[Rr]akefile{,.rb}"))
	if bundled == "" && needsGems(rakefile) {
		rakefile = ""
	}
	rails := usesRails(f)
	if rails {
		s.artifacts = append(s.artifacts, "log/test.log", "tmp/cache")
	}
	switch {
	case f.has(".rspec", "spec/**/*_spec.rb") && !f.mentions("minitest", "spec/*_helper.rb"):
		s.run = bundled + "rspec"
		if containsAny(rakefile, "RSpec::Core::RakeTask.new(:spec)", "RSpec::Core::RakeTask.new\n") && rakeFit(rakefile, "spec") {
			s.run = bundled + "rake spec"
		}
	case rails && f.has("bin/rails"):
		s.run = "bin/rails test"
	case rails && f.has(tests) && !f.has("*.gemspec"):
		s.run = bundled + "rails test"
	case containsAny(rakefile, "TestTask", "task :test", "task test:", "task(:test", "Hoe.spec") && rakeFit(rakefile, "test"):
		s.run = bundled + "rake test"
	case f.has(tests):
		s.run = bundled + `ruby -Ilib -Itest -e 'Dir["./` + tests + `"].sort.each { |file| require file }'`
	}
	return s
}

func usesRails(f folder) bool {
	return f.has("bin/rails", "config/application.rb") ||
		slices.ContainsFunc(runner.Commands(f.read("Gemfile")), func(words runner.Words) bool { return slices.Contains(words, "rails") })
}

// needsGems reports whether a Rakefile always loads more than rake and the test runner, which only Bundler is sure to provide.
func needsGems(rakefile string) bool {
	for line := range strings.Lines(rakefile) {
		if name, ok := strings.CutPrefix(line, "require "); ok {
			gem, _, _ := strings.Cut(strings.Trim(name, " \n\"'"), "/")
			if !oneOf(gem, "rake rspec minitest bundler rubygems rdoc fileutils .") {
				return true
			}
		}
	}
	return false
}

// rakeFit looks at what a task needs, and at the shell commands in its body.
func rakeFit(rakefile, name string) bool {
	for _, head := range []string{"task :" + name + " ", "task " + name + ": "} {
		if _, rest, found := strings.Cut(rakefile, head); found {
			body, _, _ := strings.Cut(rest, "\n")
			if strings.HasSuffix(body, "do") {
				body, _, _ = strings.Cut(rest, "\nend")
			}
			r := judge(strings.NewReplacer(":", " ", ",", " ", "[", " ", "]", " ").Replace(body))
			return !r.unfit && !r.lints
		}
	}
	return true
}

func php(f folder) suite {
	s := suite{kind: "php", artifacts: []string{".phpunit.result.cache", ".phpunit.cache"}}
	var manifest struct {
		Scripts struct{ Test json.RawMessage }
	}
	_ = json.Unmarshal([]byte(f.read("composer.json")), &manifest) // what does not parse has no scripts
	var script []string
	if json.Unmarshal(manifest.Scripts.Test, &script) != nil {
		script = []string{""}
		_ = json.Unmarshal(manifest.Scripts.Test, &script[0]) // a script is a list or a string
	}
	if f.has("composer.json") {
		s.install = "composer install"
	}
	switch r := judge(strings.Join(script, "\n")); {
	case r.usable() && !r.lints && (len(r.kinds) > 0 || !strings.Contains(string(manifest.Scripts.Test), `"@`)):
		s.run = "composer test"
	case f.mentions("pestphp/pest", "composer.json"):
		s.run = "vendor/bin/pest"
	case f.has("phpunit{,.dist}.xml{,.dist}"):
		s.run = phpunit(f)
	case f.has("tests/**/*Test.php"):
		s.run = phpunit(f) + " tests"
	}
	return s
}

func phpunit(f folder) string {
	if f.onDisk("vendor/bin/phpunit") || f.has("composer.json") && !f.onDisk("vendor") {
		return "vendor/bin/phpunit"
	}
	return "phpunit"
}

func perl(f folder) suite {
	switch {
	case !f.has("t/**/*.t"):
		return suite{}
	case f.has("Makefile.PL") && f.has("**/*.xs"):
		return suite{kind: "perl", run: "perl Makefile.PL && make test",
			artifacts: []string{"Makefile", "Makefile.old", "MYMETA.*", "blib", "pm_to_blib", "*.{bs,c}", "**/*.o"}}
	}
	return suite{kind: "perl", run: "prove -lr t"}
}

func bats(f folder) suite {
	var dirs []string
	// Not recursive: bats and its libraries are often kept inside the test folder, with tests of their own.
	for _, name := range f.find("*.bats", "{test,tests,spec}/*.bats", "{test,tests}/{unit,integration}/*.bats") {
		dirs = append(dirs, config.ShellWord(path.Dir(name)))
	}
	if slices.Sort(dirs); len(dirs) == 0 {
		return suite{}
	}
	program := "bats"
	for _, own := range []string{"test/bats/bin/bats", "tests/bats/bin/bats", "test/libs/bats/bin/bats"} {
		if f.onDisk(own) {
			program = own
		}
	}
	return suite{kind: "bats", run: program + " " + strings.Join(slices.Compact(dirs), " ")}
}
