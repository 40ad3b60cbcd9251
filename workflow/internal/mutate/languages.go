package mutate

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// language is all that tells one from another. Lists are of words, parted by spaces.
type language struct {
	extensions string
	// comment and text are patterns for a comment and for a string. patterns is set if /…/ is one too.
	comment, text string
	patterns      bool
	// literal is a pattern for a text that starts like an operator.
	literal pattern
	// unchecked are the lines that keep a type checker and a linter from reading a file.
	unchecked string
	// heredoc is a pattern for the start of a text that runs until the word in its group.
	heredoc string
	// spliced is a pattern for code within a text, in its group.
	spliced pattern
	// prologue comes before any code.
	prologue string
	// opening is a pattern for a function's header, with the name in a group. opened are the tokens that end it.
	opening pattern
	opened  string
	// nameless is a pattern for the last line of the header of a function with no name, where a result has a type.
	nameless pattern
	// quiet is a pattern for further statements that are left alone.
	quiet pattern
	// types is a pattern for the start of a statement that is all about types, and typeSpan for a type within a line.
	types, typeSpan pattern
	// aridBlock is a pattern for the header of an arid block, and aridSpan has arid code in its groups.
	aridBlock, aridSpan pattern
	// styles are patterns for a way to write some tokens, with spaces between them, each with another way that means the same.
	styles [][2]string
	// relay is a pattern for three lines: the one before an if, the if, and its last statement, which passes an error on.
	relay pattern
	// unset is a pattern for a declaration with no value, with the name in its group.
	unset pattern
	// not, never and always are formats for a condition, and drop for a statement.
	not, never, always, drop string
	// then ends a condition that has no brackets of its own.
	then string
	// nothing is a format for a result of any type, and nothingBefore for the start of one that goes on in the next line.
	nothing, nothingBefore string
	// throw is the word that raises an error, where leave is a statement that ends any function without one.
	throw, leave string
	// results are formats for a result, by a pattern for the header of its function. $1 is its group.
	// atOnce are the same for the brace that opens the function.
	results, atOnce [][2]string
	// field is a format for the value of a field in a literal, where there is no nothing.
	field string
	// swaps are pairs, as old>new or as both<>ways. A later one wins, and old>old is none.
	swaps string
	// steps are the methods that a chain of calls still builds without, and tidies those that it often does the same without.
	steps, tidies string
	// semicolons is set if each statement ends in one, and declares if an assignment makes a variable.
	semicolons, declares bool
	// characters is set if single quotes hold a character, and words if a line is a command, with no arithmetic.
	characters, words bool
	// bare is set if a call needs no brackets and an if may follow its statement, and tails if a last expression with no semicolon is the result.
	bare, tails bool
}

const (
	slashes      = `//.*|/\*(?s:.*?)\*/`
	doubleQuoted = `"(?:\\(?s:.)|[^"\\\n])*"`
	singleQuoted = `'(?:\\(?s:.)|[^'\\\n])*'`
	longQuoted   = `"(?:\\(?s:.)|[^"\\])*"|'(?:\\(?s:.)|[^'\\])*'`
	slashed      = `/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^*/\\\n])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])*/`
	// braced is code within a text, which may have texts of its own.
	braced       = `\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})*\}`
	tripleQuoted = `"""(?s:.*?)"""`
	character    = `'(?:\\.[^'\n]*|[^'\\\n])'`
	typedHeader  = `^(?:[\w:<>\[\],.?*&]+ +)+[*&]*(?:\w+::)*(\w+) *\([^;]*(?:\{.*|=>.*|[),(])$`
	numberTypes  = `(?:u?int\d*(?:_t)?|[iuf](?:8|16|32|64|128|size)|float\d*|double|long|size_t|Int|Long|Double)`
	nullPointer  = "0"
	declaration  = `^(?:\w+ )*[\w.]+(?:<.*>)?(?:\[\])*\?? +(\w+);$`
	// hasDefault is a Rust result of a type that has one, and defaultInResult such a type in a Result.
	hasDefault      = `-> (?:String|&(?:'\w+ )?(?:str|\[)|(?:Option|Vec|\w+Map|\w+Set)<)`
	defaultInResult = `-> (?:\w+::)?Result<(?:\(\)|String|bool|[iuf]\d+|usize|(?:Option|Vec|\w+Map|\w+Set)<)`
	operators       = `==<>!= ===<>!== &&<>|| +=<>-= *=<>/= +<>- *<>/ %>* true<>false min<>max Min<>Max floor<>ceil `
)

// commonStyles take out a last semicolon or comma, doubled brackets, the braces of a block and the choice of quotes.
var commonStyles = [][2]string{
	{` ;$|( )(?:; )|, ([)\]}])`, "$1$2"}, {`\( \( ((?:[^()]|\([^()]*\))*) \) \)`, "( $1 )"}, {`\) \{ ([^{}]*) \}$`, ") $1"},
	{`(^| )'([^'"$\\\x60#]*)'( |$)`, `$1"$2"$3`},
}

// enclosed makes a pattern for what stands between any of some pairs of signs. Brackets may be nested.
func enclosed(pairs ...string) string {
	var each []string
	for _, pair := range pairs {
		opener, closer := `\`+pair[:1], `\`+pair[1:]
		plain := `\\(?s:.)|[^\\` + opener + closer + `]`
		whole := opener + `(?:` + plain + `)*` + closer
		for depth := 0; opener != closer && depth < 3; depth++ {
			whole = opener + `(?:` + plain + `|` + whole + `)*` + closer
		}
		each = append(each, whole)
	}
	return strings.Join(each, "|")
}

// typed is for languages in which a type comes before the function's name.
func typed(extensions, text, swaps, no string) language {
	return language{
		extensions: extensions, comment: slashes + `|#if (?:0|false)\b(?s:.*?)#e(?:ndif|lse)`, text: text + doubleQuoted + `|` + character, opening: typedHeader, opened: "{ =>",
		nameless: `(?:->|=>|\]\(.*\)) \{$`,
		quiet:    `^(?:#|\[\w|@\w|using |typedef |template|extern |namespace )`, semicolons: true, characters: true, swaps: operators + swaps,
		not: "!(%s)", never: no + " && (%s)", always: "!" + no + " || (%s)", drop: "if (" + no + ") { %s }",
		results: [][2]string{{`\bbool(?:ean)? \S+ *\(`, "!(%s)"}, {`\b` + numberTypes + ` [\w:]+ *\(`, "(%s) + 1"}, {`\b[sS]tring [\w:]+ *\(`, `(%s) + "x"`}},
	}
}

// native is for C and C++.
func native(extensions, text, no string) language {
	l := typed(extensions, text, "", no)
	l.results = append([][2]string{{`^[^(]*\*\)? *[\w:]+ *\(`, nullPointer}}, l.results...)
	l.relay = `(?:alloc\w*\(.*\n)if ?\((?:![\w>.-]+|\S+ == (?:NULL|nullptr))\)|\nif ?\((?:rc|ret|err|status)(?: != 0| < 0)?\).*\s(?:return (?:rc|ret|err|status)|goto \w+);$`
	return l
}

// managed is for Java and C#.
func managed(extensions, text, swaps string) language {
	l := typed(extensions, text, swaps, "false")
	l.aridBlock, l.unset = `\bint (?:hashCode|GetHashCode)\(\)`, declaration
	l.steps = "filter sorted distinct Where Distinct"
	return l
}

// scripted is for JavaScript and TypeScript.
func scripted(extensions string) language {
	return language{
		extensions: extensions, comment: slashes + `|#!.*`, text: "`(?:\\\\(?s:.)|\\$\\{[^{}`]*`[^`]*`[^{}`]*\\}|[^`\\\\])*`|" + doubleQuoted + `|` + singleQuoted, patterns: true, literal: `^` + slashed,
		opening: `^(?:export (default) |(?:[\w$]+\.)*([\w$]+)(?: =|:) )(?:async )?(?:function\*? *\(.*|\(.*=> |\w+ => )\{$|^(?:[\w$]+\.)*[\w$]+(?: =|:) (?:async )?function\*? (\w+).*\{$|` +
			`^(?:export |default |async |static |public |private |protected |get |set )*` +
			`(?:function\*? *(\w*)|(?:const|let|var) (\w+)\b[^=]*= *(?:async )?(?:function|\(.*=>|\w+ =>|\($)|(\w+)(?:<.*>)?\([^"'()]*\)[^=;]*\{$)`,
		opened: "{ =>", quiet: `^(?:(?:export )?(?:type|interface|declare) |export [{*]|@\w|['"]use |module\.exports = \{|.*\brequire\()`,
		types: `^(?:export )?(?:type \w|interface \w|declare \w)`, typeSpan: `\b[A-Z]\w*<[^()=]*>|\bas [A-Z]\w*\[[^\]]*\]|^\): .*;$`,
		aridBlock: `(?:^|\.)inspect(?:\.custom['")\]]*| = function ?)?\([\w, ]*\) \{$`,
		// To read past the end gives undefined, which most loops pass over.
		aridSpan: `^(?:for|while) ?\((?:[^;]*; *)?\w+ (<) (?:[\w.]+\.length|len\w*|n) *[;)&]|\bnew Array\(([^,()]+)\)|\b(?:configurable|writable): (\w+)`,
		styles:   [][2]string{{`\b(?:var|let)\b`, "const"}, {`\b(const \w+) : [^=]+ =`, "$1 ="}, {`\( (\w+) \) =>`, "$1 =>"}},
		relay:    `\nif \((?:err|error)\).*\s(?:return )?(?:throw |\w+\()(?:err|error)\)?;?\s*$`,
		not:      "!(%s)", never: "false && (%s)", always: "true || (%s)", drop: ";", nothing: "null", nothingBefore: "null && %s", throw: "throw", leave: "return",
		steps: "filter sort toSorted reverse toReversed", tidies: "slice substring substr trim toLowerCase toUpperCase replace", spliced: `\$\{([^{}]+)\}`, unchecked: "/* eslint-disable */\n",
		swaps: operators + "??>&& some<>every startsWith<>endsWith toLowerCase<>toUpperCase trimStart<>trimEnd trim>trimEnd push<>unshift",
	}
}

// typeScript keeps the code that a fault switches off, behind a value that the compiler does not take for fixed.
// Its names are then still used, and its types still narrowed.
func typeScript() language {
	l := scripted(".ts .tsx .mts .cts")
	l.never, l.always, l.drop = "(false as boolean) && (%s)", "(true as boolean) || (%s)", "if (false as boolean) { %s }"
	l.nothing, l.nothingBefore, l.leave = "(false as any) && (%s)", "(false as any) && %s", "return null as any"
	l.unset, l.unchecked = `^let (\w+):[^=]*$`, l.unchecked+"// @ts-nocheck\n"
	return l
}

// languages are put together once, when the first file is read.
var languages = sync.OnceValue(func() []language {
	return []language{
		{
			extensions: ".go", comment: slashes, text: "`[^`]*`|" + doubleQuoted + `|` + character, characters: true,
			opening: `^func (?:\([^)]*\) *)?(\w+)`, opened: "{", nameless: `\bfunc\(.*\{$|^\) .*\{$`, quiet: `^(?:type |defer |var _ )`, then: "{",
			not: "!(%s)", never: "false && (%s)", always: "true || (%s)", drop: "if false { %s }",
			relay: `\n(?:\} else )?if (?:.*; )?\w*[eE]rr\w* != nil \{\n(?:return(?:$|.*(?:\b(?:err\w*|[a-z]\w*Err)\b|\($))|.*Fatal|continue$)|\npanic\(.*$|\.\([\w.*]+\)\nif !ok \{\nreturn .*(?:Err|err)`,
			aridSpan: `^return (err)$|\b(?:Parse|Format)Float\(.*?(-1, )?(\d+)\)|\b(?:Replace|SplitN|FindAll\w*)\(.*, (-1)\)|'[efg]', (-1)\b|` +
				`^return (?:\w+, )*?(-?\d+|""|true|false), (?:[\w.]+, )*(?:err\w*$|Err[A-Z]\w*$|errors\.New\(|fmt\.Errorf\(|&?\w+Error[{(])`,
			aridBlock: `^func \(.*\) (?:Error|GoString)\(\) string`, styles: [][2]string{{`\binterface \{ \}`, "any"}, {`\bioutil \.`, "os ."}},
			swaps: operators + "HasPrefix<>HasSuffix TrimPrefix<>TrimSuffix TrimLeft<>TrimRight ToLower<>ToUpper Index<>LastIndex Before<>After",
			results: [][2]string{
				{`\) bool \{`, "!(%s)"}, {`\) ` + numberTypes + ` \{`, "%s + 1"}, {`\) string \{`, `%s + "x"`},
				{`\) (?:error|(?:\*|\[\]|map\[)\S+) \{`, "nil; return %s"}, {`\) \((?:\*|\[\]|map\[)\S+, error\) \{`, "nil, nil; return %s"},
				{`\) \(` + numberTypes + `, error\) \{`, "1, nil; return %s"}, {`\) \(string, error\) \{`, `"x", nil; return %s`},
				{`\) \(bool, error\) \{`, "true, nil; return %s"},
				{`\) ([\w.\[\]]+) \{`, "*new($1); return %s"}, {`\) \(([^,() ]+), error\) \{`, "*new($1), nil; return %s"},
				{`\) \(([^,() ]+), bool\) \{`, "*new($1), true; return %s"},
			},
		},
		{
			extensions: ".py", comment: `#.*`, text: tripleQuoted + `|'''(?s:.*?)'''|` + doubleQuoted + `|` + singleQuoted, declares: true,
			opening: `^(?:async )?def (\w+)`, opened: ":", quiet: `^(?:@|class |__\w+__ *=|if (?:\w+\.)?TYPE_CHECKING|if __name__|\w+ = (?:\w+\.)?TypeVar)`, then: ":",
			types: `^if (?:\w+\.)?TYPE_CHECKING|^\w+: (?:\w+\.)?TypeAlias\b|^type \w+`, typeSpan: `\b(?:Literal|Optional|Union|Callable|Type)\[[^=]*\]|\bcast\(["'][^,]*`,
			aridBlock: `^if __name__|^def __(?:hash|repr)__\(|^except \(?(?:Import|ModuleNotFound|Assertion)Error\b`,
			styles:    [][2]string{{`^([\w. ]+) : [^=]+ =`, "$1 ="}, {`(^| )u (["'])`, "$1$2"}, {`\b(if|elif|while) \( ([^(),]*) \) (else|:)`, "$1 $2 $3"}, {`\bsuper \( \w+ , self \)`, "super ( )"}},
			not:       "not (%s)", never: "False and (%s)", always: "True or (%s)", drop: "pass", nothing: "None", nothingBefore: "None and %s", throw: "raise", leave: "return", tidies: "strip lower upper replace copy",
			swaps: operators + "True<>False and<>or any<>all //>* startswith<>endswith lower<>upper lstrip<>rstrip strip>lstrip",
		},
		scripted(".js .jsx .mjs .cjs"),
		typeScript(),
		{
			extensions: ".rs", comment: `//.*|/\*(?s:/\*.*?\*/|.)*?\*/`, text: `r##"(?s:.*?)"##|r#"(?s:.*?)"#|r"[^"]*"|"(?:\\(?s:.)|[^"\\])*"|` + character, characters: true, semicolons: true, tails: true,
			opening: `^(?:pub\S* |const |async |unsafe )*fn (\w+)`, opened: "{", nameless: `\|(?: -> .*)? \{$`, quiet: `^(?:#|(?:pub\S* )?(?:use|type|struct|enum) |extern )`, types: `^where\b`, then: "{",
			not: "!(%s)", never: "false && (%s)", always: "true || (%s)", drop: "if false { %s }",
			aridSpan: `^Err\(\w+\) => (?:return )?(Err\(.*)`, unset: `^let (?:mut )?(\w+)(?::[^=]*)?;$`,
			steps: "filter rev", field: "if false { %s } else { Default::default() }", aridBlock: `^impl\b.*\bDebug for `,
			swaps: operators + "any<>all is_some<>is_none is_ok<>is_err starts_with<>ends_with first<>last to_lowercase<>to_uppercase trim>trim_end",
			results: [][2]string{
				{`-> bool (?:\{|where)`, "!(%s)"}, {`-> [iu](?:\d+|size) (?:\{|where)`, "(%s) + 1"}, {`-> f\d+ (?:\{|where)`, "(%s) + 1.0"},
				{defaultInResult, "if false { %s } else { Ok(Default::default()) }"}, {hasDefault, "if false { %s } else { Default::default() }"},
			},
			atOnce: [][2]string{
				{defaultInResult, "{ if true { return Ok(Default::default()); }"},
				{hasDefault + `|-> (?:bool|[iuf]\d+|[iu]size) (?:\{|where)`, "{ if true { return Default::default(); }"},
			},
		},
		native(".c .h", "", "0"),
		native(".cc .cpp .cxx .hh .hpp", `R"\((?s:.*?)\)"|`, "false"),
		managed(".java", tripleQuoted+`|`, "startsWith<>endsWith toLowerCase<>toUpperCase anyMatch<>allMatch"),
		managed(".cs", tripleQuoted+`|@"(?:""|[^"])*"|\$"(?:\\.|\{\{|`+braced+`|[^"\\\n])*"|`, "StartsWith<>EndsWith ToLower<>ToUpper First<>Last"),
		{
			extensions: ".kt", comment: slashes, text: tripleQuoted + `|"(?:\\.|\$` + braced + `|[^"\\\n])*"|` + character, characters: true,
			opening: `^(?:\w+ )*fun .*?(\w+)\(`, opened: "{ =", quiet: `^(?:@\w|typealias )`,
			not: "!(%s)", never: "false && (%s)", always: "true || (%s)", drop: "if (false) { %s }",
			// A test for null or for a class settles a type in the lines under it.
			typeSpan:  `\bif \(.*(?:[!=]= null| !?is ).*?\)|^.*(?:[!=]= null| !?is ).* ->`,
			aridBlock: `\bfun hashCode\(\)`, unset: `^va[lr] (\w+):[^=]*$`,
			steps: "filter sorted distinct reversed", spliced: `\$\{([^{}]+)\}`,
			swaps:   operators + "any<>all first<>last startsWith<>endsWith lowercase<>uppercase minOf<>maxOf",
			results: [][2]string{{`\): Boolean [{=]`, "!(%s)"}, {`\): ` + numberTypes + ` [{=]`, "(%s) + 1"}, {`\): String [{=]`, `(%s) + "x"`}},
		},
		{
			extensions: ".rb", comment: `#.*|(?m:^=begin(?s:.*?)^=end)|(?m:^__END__(?s:.*))`, patterns: true, declares: true, bare: true,
			text:    `"(?:\\(?s:.)|#` + braced + `|[^"\\])*"|` + longQuoted + "|`[^`\\n]*`",
			literal: pattern(`^(?:/(?:\\.|#` + braced + `|[^/\\\n])*/|/(?:\\(?s:.)|[^/\\])*/[imonu]*x[imonu]*\b|\?(?:\\.|[^\w\s])|%[wWiIrqQx]?(?:` + enclosed("()", "[]", "{}", "<>", "||", "!!", "//", "%%", `""`, "''") + `))`),
			heredoc: `<<[~-]?['"]?([A-Za-z_]\w*)['"]?`, opening: `^def (?:self\.)?([^ (]+)`, opened: "= ;", aridBlock: `^def (?:hash|inspect)$`,
			quiet: `^(?:class |module |attr_|alias|include |extend |private|protected|autoload|pp?[ (][^=+*/<|-]|.* if [\w@$.]*(?i:debug)\??$)`, drop: "nil", nothing: "nil", nothingBefore: "nil && %s", throw: "raise", leave: "return",
			never: "false && (%s)", always: "true || (%s)", steps: "compact uniq sort reverse", spliced: `#\{([^{}]+)\}`,
			swaps: operators + "===>=== if<>unless and<>or any?<>all? select<>reject first<>last start_with?<>end_with? downcase<>upcase",
		},
		{
			extensions: ".php", prologue: "<?php", comment: slashes + `|#.*|<\?php|\?>(?s:.*?)(?:<\?php|\z)`, text: longQuoted, heredoc: `<<<['"]?(\w+)['"]?`, semicolons: true, declares: true,
			opening: `^(?:\w+ )*function &?(\w+)`, opened: "{", quiet: `^(?:namespace |declare|include)`,
			not: "!(%s)", never: "false && (%s)", always: "true || (%s)", drop: ";", nothing: "null", nothingBefore: "null && %s",
			swaps: operators + "strtolower<>strtoupper str_starts_with<>str_ends_with trim>rtrim",
		},
		{
			extensions: ".sh .bash", comment: `(?m:(?:^|[ \t])#.*)`, text: `"(?:\\(?s:.)|\$\((?:[^()\n]|\([^()\n]*\))*\)|\$` + braced + `|[^"\\])*"|\$` + singleQuoted + `|'[^']*'`, heredoc: `<<-? *['"\\]?([A-Za-z_]\w*)['"]?`, words: true, declares: true,
			opening: `^(?:function (\w+)|(\w+) *\(\))`, opened: "{", quiet: `^(?:set |\. |source |trap |cd |.*>&2)`, then: ";", not: "! %s", drop: ":",
			styles: [][2]string{{`(^| )"([\w./-]+)"( |$)`, "$1$2$3"}, {`\$\{(\w+)\}(\W|$)`, "$$$1$2"}},
			swaps:  "-eq<>-ne -z<>-n ==<>!= =>!= &&<>|| +<>- true<>false",
		},
	}
})

// languageOf goes by a file's extension, or by its first line.
func languageOf(file string, src string) (language, bool) {
	extension := strings.ToLower(path.Ext(file))
	if first, _, _ := strings.Cut(src, "\n"); extension == "" && strings.HasPrefix(first, "#!") {
		for program, as := range map[string]string{"/sh": ".sh", "bash": ".sh", "python": ".py", "node": ".js", "ruby": ".rb"} {
			if strings.Contains(first, program) {
				extension = max(extension, as)
			}
		}
	}
	for _, l := range languages() {
		if among(extension, l.extensions) {
			return l, true
		}
	}
	return language{}, false
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// swapsOf reads a language's pairs.
func swapsOf(l language) map[string]string {
	swaps := map[string]string{}
	for pair := range strings.FieldsSeq(l.swaps) {
		if a, b, both := strings.Cut(pair, "<>"); both {
			swaps[a], swaps[b] = b, a
		} else if a, b, ok := strings.Cut(pair, ">"); ok {
			swaps[a] = b
		}
	}
	return swaps
}
