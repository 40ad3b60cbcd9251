// Package mutate plants faults in the lines that a change adds. It works on tokens, and reads and runs nothing.
//
// Each line gets one fault before any gets a second, taking turns among the files and their functions. A line, or a
// table of literals, gets no more once one is missed, and a block that no test needs counts as one gap. The order
// depends on the diff alone.
//
// Faults have three ranks, by how often a miss is worth a test. Direct ones come first, then indirect ones, which an
// ordinary search only falls back on (see direct.go), and then arid ones, which only a proof or a thorough search plants.
//
// A fault that adds a case, or moves a number by one, is often harmless, and so arid. So is any fault in code that a
// test may fairly miss: an error that is only passed on, a text that is only handed on, a way that is not meant to be
// taken or is for another system, tuning, locking, releasing and hashing, a first value or one beside an error, a cache,
// a fast path, the undoing of a rewrite, and what its author has marked as not covered. Nor is an early return switched
// off, once a fault in it has been caught. A boundary is not moved where both branches agree at it.
//
// Comments, imports, types, logging, messages, tests, examples, lines that only moved, and generated and vendored
// files get no fault. Nor does a function that deletes a folder with its contents, since a mutant runs with the
// user's rights.
package mutate
