//go:build unix && runners

package runner

import "testing"

// The project names the plug-ins and libraries that Debian has, so that nothing is downloaded.
func TestMavenNames(t *testing.T) {
	if !exists("/usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin/2.22.3") {
		t.Skip("Debian's Surefire 2.22.3 is not installed")
	}
	playStory(t, "maven", "mvn")
}

func TestGradleNames(t *testing.T) {
	if !exists("/usr/share/java/junit4.jar") {
		t.Skip("Debian's JUnit 4 is not installed")
	}
	t.Setenv("GRADLE_USER_HOME", t.TempDir())
	playStory(t, "gradle", "gradle")
}

// The project is its own test adapter, so that it needs no package.
func TestDotnetNames(t *testing.T) {
	t.Setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
	t.Setenv("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1")
	t.Setenv("MSBUILDDISABLENODEREUSE", "1")
	playStory(t, "dotnet", "dotnet")
}
