package runner

import (
	"slices"
	"strings"
	"unicode"
)

// stack is an exception of the JVM or of .NET, followed by its causes.
type stack struct {
	// class is the test's.
	class  string
	thrown []thrown
}

type thrown struct {
	// head is the type and the message. frames are qualified methods, the innermost first.
	head   string
	frames []string
}

func stackOf(text, class string) stack {
	s := stack{class: class, thrown: []thrown{{}}}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if hasPrefix(line, "Caused by: ") {
			s.thrown = append(s.thrown, thrown{})
		}
		current := &s.thrown[len(s.thrown)-1]
		if method, _, called := strings.Cut(line, "("); called && hasPrefix(line, "at ") {
			current.frames = append(current.frames, method[max(strings.LastIndexByte(method, '/')+1, len("at ")):])
		} else if len(current.frames) == 0 && len(current.head) < maxLine {
			current.head += line + "\n"
		}
	}
	return s
}

// unable reports whether the test stopped for a reason that says nothing of behaviour.
func (s stack) unable(test string) bool {
	return s.inHook(test) || slices.ContainsFunc(s.thrown, s.absent)
}

func (s stack) absent(t thrown) bool {
	switch {
	case containsAny(t.head, "NoClassDefFoundError", "ClassNotFoundException", "UnsatisfiedLinkError", "Unresolved compilation problem",
		"TypeLoadException", "DllNotFoundException", "Could not load file or assembly",
		"TestTimedOutException", "ThreadTimeoutException", ") timed out after "):
		return true
	case containsAny(t.head, "FileNotFoundException", "NoSuchFileException", "DirectoryNotFoundException"):
		// The code under test may be handed a fixture's path.
		return s.fromTest(t) || containsAny(strings.ToLower(t.head), "src/test/", "fixtures/", "testdata/", "class path resource")
	case containsAny(t.head, "NoSuchMethod", "NoSuchField", "MissingMethodException", "MissingFieldException", "MissingPropertyException"):
		return s.fromTest(t)
	case strings.Contains(t.head, "NullPointerException"): // a resource that is absent comes back as null
		return containsAny(t.head, ".getResource", `invoke "java.io.InputStream.`, `invoke "java.net.URL.`) && s.fromTest(t)
	}
	return false
}

// fromTest goes by the innermost frame that is not the platform's. With none, nothing speaks for a bug.
func (s stack) fromTest(t thrown) bool {
	i := slices.IndexFunc(t.frames, func(frame string) bool {
		return !hasPrefix(frame, "java.", "javax.", "jdk.", "sun.", "kotlin.", "scala.", "groovy.", "org.codehaus.groovy.",
			"org.junit.", "org.apache.commons.io.", "com.fasterxml.", "System.", "Microsoft.", "Interop.")
	})
	return i < 0 || s.owns(t.frames[i]) || containsAny(t.frames[i], "Test", "Fixture")
}

func (s stack) owns(frame string) bool {
	return s.class != "" && hasPrefix(frame, s.class+".", s.class+"$")
}

func (s stack) inHook(test string) bool {
	first := s.thrown[0]
	has := func(parts ...string) bool {
		return slices.ContainsFunc(first.frames, func(frame string) bool { return containsAny(frame, parts...) })
	}
	if hasPrefix(first.head, "OneTimeSetUp: ", "SetUp : ", "TearDown : ", "Initialization method ", "Class Initialization method ") ||
		has(".invokeBeforeEach", ".invokeBeforeAll", ".invokeAfterEach", ".invokeAfterAll") {
		return true
	}
	// Surefire trims a stack to the test's class, where a hook shows only as some other method.
	method, _, _ := strings.Cut(strings.ReplaceAll(test, "[", "("), "(")
	plain := method != "" && !strings.ContainsFunc(method, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return plain && slices.ContainsFunc(first.frames, s.owns) && !has("."+method, "$"+method, "<"+method+">") &&
		!strings.Contains(first.head, "StackOverflow")
}
