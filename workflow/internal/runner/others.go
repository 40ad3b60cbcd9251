package runner

// otherProbes and otherReaders are for the JVM, .NET, Ruby, PHP, Perl and the shell.
var otherProbes []probe

func otherReaders() []reader { return nil }
